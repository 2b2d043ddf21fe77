#pragma once

// What `serve`, `replica`, `view` and `edit` share.

#include "server/app/credentials.hpp"
#include "server/http/listen.hpp"
#include "server/replication/evidence.hpp"
#include "tools/cli/subcommand.hpp"

namespace borough::cli {

// --key-file and --token-file.
void declare_credentials(Options& options, ClientCredentials& credentials);

// --http and --http-secret-file.
void declare_http(Options& options, http::HttpOptions& http);

// Keeps the evidence under `parent` and prints its report. With `is_first` it also sets `mismatch` in the JSON.
void report_mismatch(Context& context, const Executor& executor, const Evidence& evidence, const std::string& parent,
                     bool is_first);

}  // namespace borough::cli
