#pragma once

#include "tools/cli/world_options.hpp"

namespace borough::cli {

// The world at the recording's last tick. Of the scenario and --set, only [net] applies.
OpenedWorld resume_world(Context& context, const std::string& path, const WorldOptions& options,
                         const std::vector<std::string>& outputs);

}  // namespace borough::cli
