#pragma once

#include "sim/core/function_ref.hpp"

namespace borough {

class Registry;

// Bodies, characters, neighbours and players: what moves things, with no city on top.
// Minds go in the middle: after what overrules them, and before the navigation that serves them.
void register_mechanics(Registry& registry, FunctionRef<void(Registry&)> register_minds = {});

}  // namespace borough
