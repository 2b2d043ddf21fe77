#pragma once

// Putting cars on the streets, and keeping their number.

#include "sim/city/traffic/berths.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/world/blueprint.hpp"

namespace borough {

// The spawn hook of Vehicle: one with no place of its own gets a free spot on a lane, if the map has lanes.
Status place_vehicle(Spawning& spawning);

// The spawn hook of Driver, which runs after that: it joins the lane that the car is on.
Status start_driver(Spawning& spawning);

RoadAccess access_of(const World& world, const Blueprint& blueprint);
Result<EntityId> add_car(World& world, Blueprint blueprint, Arrival arrival);
// Makes the driver one of the crowd, with a pace of its own.
void enlist(Driver& driver, const World& world, EntityId car);

Status has_room_for_cars(const World& world, uint32_t count);

// The first cars, and the `fleet` system, which lets cars of the crowd leave at the map's edge and keeps their number
// and their mix.
void register_fleet(Registry& registry);

// Those who ride in `but_from` do not count.
bool player_could_see_car(const World& world, Point at, Level level, EntityId but_from = {});

}  // namespace borough
