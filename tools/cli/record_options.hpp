#pragma once

// What `run`, `serve` and `replica` share to write recordings, and `replay`, `bisect` and `serve` to read them.

#include "protocol/recording/playback.hpp"
#include "server/app/recording_writer.hpp"
#include "tools/cli/subcommand.hpp"

namespace borough::cli {

// --record, --force, --checkpoint-every and --rotate-every.
void declare_recording(Options& options, RecordOptions& recording);

// Sets standard output aside if the recording goes there.
void reserve_output(Context& context, const RecordOptions& recording);

// Sets `recorded`, if there was a recording.
void report_recording(Context& context, const RecordingWriter& writer);

// Ends the command with the status that the fault stands for.
[[noreturn]] void fail_with(const Fault& fault);

template <class T>
T or_fail(Replayed<T> result) {
    if (!result) fail_with(result.error());
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace borough::cli
