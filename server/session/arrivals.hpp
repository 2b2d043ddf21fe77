#pragma once

#include "sim/world/inputs.hpp"

namespace borough {

// What has come from outside for the next tick. The server and a game's sandbox both order it here.
struct Arrivals {
    std::vector<Command> commands;  // of operators and of the host
    std::vector<uint32_t> leavers;
    std::vector<Command> joins;
    std::vector<PlayerInput> players;

    // `data` is what the host loaded for the player.
    void add_join(Command join, std::vector<Argument> data);

    // Replaces `inputs`, and is left empty. The scenario's events come first, then commands, leaves and joins.
    void move_into(TickInputs& inputs, const Setup& setup, Tick tick);
};

}  // namespace borough
