#pragma once

// Places that a game asks for: on the roads, at doors, and wherever one can walk. For serial code.

#include "sim/mechanics/placing.hpp"

namespace borough {

// Each gives nothing if there is none within 500 m.
// On the centre line of a street's lane, facing the way of its traffic.
std::optional<Place> nearest_lane(const World& world, const Place& from);
// Just off the carriageway, facing the way of the traffic beside it.
std::optional<Place> nearest_kerb(const World& world, const Place& from);
// Outside it, facing away from its building.
std::optional<Place> nearest_door(const World& world, const Place& from);

// Of the shortest lawful drive between the streets that are nearest to the two. Nothing if there is none on the map.
std::optional<Metres> road_distance(const World& world, const Place& from, const Place& to);

// Off the carriageway, between the two distances as the crow flies, and joined to `from` by a walk.
std::optional<Place> random_place(const World& world, const Place& from, Metres nearest, Metres furthest,
                                  Random& random);

}  // namespace borough
