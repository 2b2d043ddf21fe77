#pragma once

#include "tools/cli/options.hpp"

namespace borough::cli {

// Whether a command goes without this option of its own, because the game has one of that name. Any option that is
// newer than release 0.1 gives way, as it would otherwise take what was meant for a game that is older than it.
bool gives_way(std::string_view command, const Option& own, const Options& global);

}  // namespace borough::cli
