#pragma once

#include "protocol/recording/recorder.hpp"

namespace borough {

// The recording, if one is asked for, of a process that may have one world after another. Failures are logged.
class RecordingWriter {
public:
    // Throws if the file could not be written, but does not make it yet.
    explicit RecordingWriter(RecordOptions options);

    // Each does nothing if that is the state already. After an end, a beginning is in the next file.
    void begin(const World& world, const Setup& setup);
    void end(const World& world);

    void add(const World& world, const TickInputs& inputs, uint64_t hash);

    // As Recorder's. With no recording yet it calls `done` at once, with nothing.
    void sync(std::function<void(const Result<std::optional<Tick>>&)> done);
    void wait();

    // Null until it has begun.
    const Recorder* recorder() const { return recorder_.get(); }
    // Whether every file was completed. Nothing until one has ended.
    std::optional<bool> is_whole() const { return is_whole_; }

private:
    RecordOptions options_;
    std::unique_ptr<Recorder> recorder_;
    bool is_open_ = false;
    std::optional<bool> is_whole_;
};

inline RecordOptions in_real_time(RecordOptions options) {
    options.real_time = true;
    return options;
}

}  // namespace borough
