#include "tools/bisect/evidence_report.hpp"

#include <cstdlib>

#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "tools/bisect/bisect.hpp"

namespace borough {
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

KeptEvidence keep_evidence(const Evidence& evidence, const std::string& parent, const Playback& playback,
                           const Simulators& simulators) {
    KeptEvidence kept{save_evidence(evidence, parent)};
    try {
        Recording server = Recording::from_bytes(evidence.server).or_throw();
        Recording replica = Recording::from_bytes(evidence.replica).or_throw();
        const auto in_time = [&](SimulatorOptions options) {
            options.keep_waiting = for_at_most(diagnosis_time);
            return simulators(options);
        };
        kept.report = report_text(bisect_evidence(server, replica, playback, in_time));
        if (kept.folder) write_whole_file(*kept.folder + "/report.txt", *kept.report + '\n');
    } catch (const BadInput& error) {
        log_error("no report: ", error.what());
    }
    return kept;
}

}  // namespace borough
