#pragma once

// What `run`, `serve` and `replica` share to write recordings, and `replay`, `bisect` and `serve` to read them.

#include "protocol/recording/playback.hpp"
#include "protocol/recording/recorder.hpp"
#include "tools/cli/subcommand.hpp"

namespace borough::cli {

// --record, --force, --checkpoint-every and --rotate-every.
void declare_recording(Options& options, RecordOptions& recording);

// Null if there is no --record. Failures that come later are logged.
std::unique_ptr<Recorder> start_recording(Context& context, RecordOptions options, const World& world,
                                          const Setup& setup);

// Ends the recording, if there is one, and sets `recorded` in the report. False if it could not be completed.
bool finish_recording(Context& context, Recorder* recorder, const World& world);

// The recording, if --record asks for one, of a process in real time that may have one world after another.
class Chronicle {
public:
    // Throws if the file could not be written, but does not make it yet.
    Chronicle(Context& context, RecordOptions options);

    // Each does nothing if that is the state already. After an end, a beginning is in the next file.
    void begin(const World& world, const Setup& setup);
    void end(const World& world);
    void add(const World& world, const TickInputs& inputs, uint64_t hash);

private:
    Context& context_;
    RecordOptions options_;
    std::unique_ptr<Recorder> recorder_;
    bool is_open_ = false;
};

// Ends the command with the status that the fault stands for.
[[noreturn]] void fail_with(const Fault& fault);

template <class T>
T or_fail(Replayed<T> result) {
    if (!result) fail_with(result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace borough::cli
