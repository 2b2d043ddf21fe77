#pragma once

#include "sim/core/function_ref.hpp"
#include "sim/world/world.hpp"

namespace borough {

class Registry;

// Bodies, characters, neighbours and players: what moves things, with no city on top.
// Minds go in the middle: after what overrules them, and before the navigation that serves them.
void register_mechanics(Registry& registry, FunctionRef<void(Registry&)> register_minds = {});

// `place` and `push`.
void register_body_commands(Registry& registry);

// The `bodies` system: moves every outdoor body that is not driven.
void move_bodies(World& world);

}  // namespace borough
