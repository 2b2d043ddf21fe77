#pragma once

#include "protocol/recording/playback.hpp"
#include "server/app/loaded_world.hpp"

namespace borough {

// The world at the recording's last tick. A fault's message says how to get an earlier one.
Replayed<LoadedWorld> resume_world(const Registry& registry, const std::string& path, uint32_t threads);

}  // namespace borough
