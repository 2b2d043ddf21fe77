#include "tools/cli/record_options.hpp"

namespace borough::cli {

void declare_recording(Options& options, RecordOptions& recording) {
    constexpr uint64_t year_seconds = uint64_t{366} * 24 * 3600;
    options.text("--record FILE", recording.path,
                 "Write a recording, which holds all that is needed to replay the run");
    options.flag("--force", recording.force, "Let --record overwrite a file");
    options.whole("--checkpoint-every SECONDS", recording.checkpoint_seconds, 1, year_seconds,
                  "The world's time between checkpoints (60)");
    options.whole("--rotate-every SECONDS", recording.rotate_seconds, 1, year_seconds,
                  "Go on in a new recording this often: FILE, then NAME.0002.EXT and so on");
}

void reserve_output(Context& context, const RecordOptions& recording) {
    if (recording.path != "-") return;
    if (context.json) throw BadInput("--record - and --json cannot share standard output");
    context.output_taken = true;
}

void report_recording(Context& context, const RecordingWriter& writer) {
    if (const std::optional<bool> whole = writer.is_whole()) context.report.set("recorded", *whole);
}

void fail_with(const Fault& fault) {
    if (fault.kind == Fault::Kind::unusable) throw BadInput(fault.message);
    throw CommandFailure(fault.kind == Fault::Kind::other_rules ? ExitStatus::other_rules : ExitStatus::failed,
                         fault.message);
}

}  // namespace borough::cli
