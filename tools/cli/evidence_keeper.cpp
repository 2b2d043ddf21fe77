#include "tools/cli/evidence_keeper.hpp"

#include <cstdlib>

#include "server/ops/log.hpp"
#include "sim/state/digest.hpp"
#include "tools/bisect/bisect.hpp"
#include "tools/output/output_file.hpp"

namespace borough::cli {
namespace {

// Evidence cannot be had again, so a folder that cannot be written is not the end of it.
std::optional<std::string> save_evidence(const Evidence& evidence, const std::string& wanted) {
    const char* temporary = std::getenv("TMPDIR");
    for (const std::string& parent : {wanted, joined(temporary != nullptr ? temporary : "/tmp", "/borough-evidence")}) {
        const Result<std::string> folder = write_evidence(evidence, parent);
        if (folder) return *folder;
        log_error(folder.error().message);
    }
    return std::nullopt;
}

}  // namespace

void keep_evidence(Context& context, const Executor& executor, const Evidence& evidence, const std::string& parent,
                   bool is_first) {
    const std::optional<std::string> folder = save_evidence(evidence, parent);
    if (is_first) {
        JsonObject mismatch;
        mismatch.set("tick", evidence.tick).set("evidence", folder);
        mismatch.set("wrong", evidence.ruling ? evidence.ruling->wrong() : std::nullopt);
        mismatch.set("server_hash", hash_text(evidence.server_hash))
            .set("replica_hash", hash_text(evidence.replica_hash));
        context.report.set("mismatch", mismatch);
    }
    try {
        Recording server = sound(Recording::from_bytes(evidence.server));
        Recording replica = sound(Recording::from_bytes(evidence.replica));
        const std::string report = report_text(bisect_evidence(server, replica, {context.registry, executor}));
        context.say(report);
        if (folder) write_whole_file(*folder + "/report.txt", report + '\n');
    } catch (const BadInput& error) {
        log_error("no report: ", error.what());
    }
    if (folder) log_error("the evidence for tick ", evidence.tick, " is in ", in_quotes(*folder));
}

}  // namespace borough::cli
