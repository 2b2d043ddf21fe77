#include "tools/cli/record_options.hpp"

#include <cstdio>
#include <filesystem>
#include <utility>

#include "server/ops/log.hpp"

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

std::unique_ptr<Recorder> start_recording(Context& context, RecordOptions options, const World& world,
                                          const Setup& setup) {
    if (options.path.empty() && options.rotate_seconds != 0) throw BadInput("--rotate-every needs --record");
    if (options.path.empty()) return nullptr;
    if (options.path == "-" && context.json) throw BadInput("--record - and --json cannot share standard output");
    if (options.path == "-") context.output_taken = true;
    options.on_failure = [](const std::string& message) { log_error(message, "; the world goes on"); };
    return Recorder::start(std::move(options), world, setup).or_throw();
}

bool finish_recording(Context& context, Recorder* recorder, const World& world) {
    if (recorder == nullptr) return true;
    const bool whole = static_cast<bool>(recorder->finish(world));
    context.report.set("recorded", whole);
    return whole;
}

Chronicle::Chronicle(Context& context, RecordOptions options) : context_(context), options_(std::move(options)) {
    options_.real_time = true;
    const std::string& path = options_.path;
    if (path.empty() || path == "-") return;
    std::error_code unknown;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, unknown);
    const bool is_new = !std::filesystem::exists(status);
    // Neither a pipe nor a file that may be replaced can be tried without harm.
    if (!is_new && (options_.force || !std::filesystem::is_regular_file(status))) return;
    OpenFile::create(path, false).or_throw();
    if (is_new) std::remove(path.c_str());
}

void Chronicle::begin(const World& world, const Setup& setup) {
    if (std::exchange(is_open_, true)) return;
    if (recorder_ != nullptr) return recorder_->start_again(world, setup);
    recorder_ = start_recording(context_, options_, world, setup);
}

void Chronicle::end(const World& world) {
    if (std::exchange(is_open_, false)) finish_recording(context_, recorder_.get(), world);
}

void Chronicle::add(const World& world, const TickInputs& inputs, uint64_t hash) {
    if (recorder_ != nullptr) recorder_->add(world, inputs, hash);
}

void fail_with(const Fault& fault) {
    if (fault.kind == Fault::Kind::unusable) throw BadInput(fault.message);
    throw Verdict(fault.kind == Fault::Kind::other_rules ? ExitStatus::other_rules : ExitStatus::failed, fault.message);
}

}  // namespace borough::cli
