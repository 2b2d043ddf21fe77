#pragma once

namespace borough {

class World;

// The `players` system: turns each player's input into an intent or a car's controls, attacks and interactions.
void apply_player_inputs(World& world);

}  // namespace borough
