#pragma once

namespace borough {

// In order of bit.
inline constexpr auto built_in_buttons =
    names("jump", "fire", "brake", "enter", "ride", "talk", "knock_out", "search", "wake", "pull_out", "handbrake");
static_assert(button_handbrake == 1U << (built_in_buttons.size() - 1));

class World;

// The `players` system: turns each player's input into an intent or a car's controls, attacks and interactions.
void apply_player_inputs(World& world);

}  // namespace borough
