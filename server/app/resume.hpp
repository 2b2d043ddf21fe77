#pragma once

#include "protocol/recording/playback.hpp"
#include "server/app/loaded_world.hpp"

namespace borough {

struct ResumeOptions {
    const Registry& registry;
    uint32_t threads = 0;
    std::optional<GivenScenario> scenario;
    std::string data_dir;                     // empty without one
    std::vector<std::string> runner_options;  // those of every command, such as a game's own
};

// The world at the recording's last tick, upgraded if need be, for --resume and for a data folder alike. A fault's
// message says how to get an earlier one.
Replayed<LoadedWorld> resume_world(Recording& recording, const std::string& path, const ResumeOptions& options);

// For --resume. The first file of a rotated recording stands for all of it.
Replayed<LoadedWorld> resume_series(const std::string& path, const ResumeOptions& options);

// Nothing, with a warning, for a file whose writer did not get as far as its first checkpoint.
Replayed<std::optional<Recording>> open_unless_half_begun(const std::string& path);

}  // namespace borough
