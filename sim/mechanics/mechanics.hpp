#pragma once

namespace borough {

class Registry;

// Bodies, characters, neighbours and players: what moves things, with no city on top.
// Minds go in the middle: after what overrules them, and before the navigation that serves them.
void register_mechanics(Registry& registry, void (*register_minds)(Registry&) = nullptr);

}  // namespace borough
