#pragma once

// Putting cars on the streets, and keeping their number.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// The spawn hook of Vehicle: one with no place of its own gets a free spot on a lane, if the map has lanes.
Status place_vehicle(Spawning& spawning);

// The spawn hook of Driver, which runs after that: it joins the lane that the car is on.
Status start_driver(Spawning& spawning);

// Spreads population.cars evenly over the streets.
Status add_first_cars(World& world);

// The `fleet` system, which lets cars of the crowd leave at the map's edge, and replaces those that have gone.
void keep_fleet(World& world);

// Those who ride in `but_from` do not count.
bool player_could_see_car(const World& world, Point at, Level level, EntityId but_from = {});

}  // namespace borough
