#include "server/app/recording_writer.hpp"

#include <filesystem>

#include "protocol/io/log.hpp"

namespace borough {

RecordingWriter::RecordingWriter(RecordOptions options) : options_(std::move(options)) {
    options_.on_failure = [](const std::string& message) { log_error(message, "; the world goes on"); };
    options_.on_restart = [](Tick tick) { log_info("recording again from tick ", tick); };
    if (options_.store != nullptr) return;
    const std::string& path = options_.path;
    if (path.empty() && options_.rotate_seconds != 0) throw BadInput("--rotate-every needs --record or --data-dir");
    if (path.empty() || path == "-") return;
    std::error_code unknown;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, unknown);
    const bool is_new = !std::filesystem::exists(status);
    // Neither a pipe nor a file that may be replaced can be tried without harm.
    if (!is_new && (options_.force || !std::filesystem::is_regular_file(status))) return;
    OpenFile::create(path, false).or_throw();
    if (is_new) std::remove(path.c_str());
}

void RecordingWriter::begin(const World& world, const Setup& setup) {
    if (is_open_ || (options_.path.empty() && options_.store == nullptr)) return;
    is_open_ = true;
    if (recorder_ != nullptr) return recorder_->start_again(world, setup);
    recorder_ = Recorder::start(options_, world, setup).or_throw();
}

void RecordingWriter::end(const World& world) {
    if (!is_open_) return;
    is_open_ = false;
    is_whole_ = static_cast<bool>(recorder_->finish(world));
}

void RecordingWriter::add(const World& world, const TickInputs& inputs, uint64_t hash) {
    if (recorder_ != nullptr) recorder_->add(world, inputs, hash);
}

void RecordingWriter::sync(std::function<void(const Result<std::optional<Tick>>&)> done) {
    if (recorder_ == nullptr) return done(std::optional<Tick>());
    recorder_->sync([done = std::move(done)](const Result<Tick>& synced) {
        if (!synced) return done(synced.error());
        done(std::optional(*synced));
    });
}

void RecordingWriter::wait() {
    if (recorder_ != nullptr) recorder_->wait();
}

}  // namespace borough
