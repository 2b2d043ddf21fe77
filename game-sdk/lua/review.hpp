#pragma once

#include "game-sdk/lua/machine.hpp"

namespace borough::lua {

// The unknown names in scripts that have loaded, which would be errors when their lines came to run.
std::vector<std::string> review_names(Machine& machine, const Registry& registry);

// The same for prefabs and the keys of commands, which only a world knows. It gives the first.
Status review_content(const Machine& machine, World& world);

}  // namespace borough::lua
