#include "tools/cli/network_options.hpp"

#include "protocol/io/log.hpp"
#include "sim/state/digest.hpp"
#include "tools/bisect/evidence_report.hpp"
#include "tools/bisect/worker_protocol.hpp"

namespace borough::cli {

void declare_credentials(Options& options, ClientCredentials& credentials) {
    options.text("--key-file FILE", credentials.key_file, "The server's key, if it has one");
    options.text("--token-file FILE", credentials.token_file,
                 "A connect token, for a machine that should not have the key");
}

void declare_http(Options& options, http::HttpOptions& http) {
    options.text("--http HOST:PORT", http.address, "127.0.0.1:7780 by default, or a free port if that is in use");
    options.text("--http-secret-file FILE", http.secret_file,
                 "Holds the secret that HTTP needs anywhere but on loopback");
}

void report_mismatch(Context& context, const Executor& executor, const Evidence& evidence, const std::string& parent,
                     bool is_first) {
    const KeptEvidence kept =
        keep_evidence(evidence, parent, {context.registry, executor}, process_simulators(context.shared_options, 1));
    if (kept.report) context.say(*kept.report);
    if (kept.folder) log_error("the evidence for tick ", evidence.tick, " is in ", in_quotes(*kept.folder));
    if (!is_first) return;
    JsonObject mismatch;
    mismatch.set("tick", evidence.tick).set("evidence", kept.folder);
    mismatch.set("wrong", evidence.result ? evidence.result->wrong() : std::nullopt);
    mismatch.set("server_hash", hash_text(evidence.server_hash)).set("replica_hash", hash_text(evidence.replica_hash));
    context.report.set("mismatch", mismatch);
}

}  // namespace borough::cli
