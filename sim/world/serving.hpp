#pragma once

// Ids for acts, which are the same on the server and in its recording, and never the same for two acts.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// Adds the table and the command that the two functions below need.
void register_serving(Registry& registry);

// A process that begins to serve sends this with a random number. Ticks that are made a second time, as after a
// crash or a restart from the scenario, then give their acts other ids.
Command serving_command(uint64_t term);

// Of world.acts()[index]. Empty in a world that no game's host has served.
std::string act_id(const World& world, size_t index);

}  // namespace borough
