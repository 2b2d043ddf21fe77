#pragma once

#include "server/http/server.hpp"
#include "tools/cli/options.hpp"

namespace borough::cli {

struct HttpOptions {
    std::string address;  // empty for the default
    std::string secret_file;

    // --http and --http-secret-file.
    void declare(Options& options);

    // Null for `--http off`. With no --http it takes 127.0.0.1:7780, or a free port if that is in use or `any_port`
    // is set, so that servers can run side by side. Throws BadInput.
    std::unique_ptr<http::Server> listen(bool any_port = false) const;

    // What to open in a browser.
    std::string url(const http::Server& server) const;
};

}  // namespace borough::cli
