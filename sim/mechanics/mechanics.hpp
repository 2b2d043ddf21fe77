#pragma once

namespace borough {

class Registry;

// Bodies, characters, neighbours and players: what moves things, with no city on top.
void register_mechanics(Registry& registry);

}  // namespace borough
