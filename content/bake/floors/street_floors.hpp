#pragma once

// Which of the floors that lie over each other a street or a footpath is laid on.

#include "content/bake/floors/floor_polygon.hpp"
#include "content/bake/layout.hpp"

namespace borough::bake {

struct StreetFloors {
    std::vector<uint32_t> all;
    std::vector<uint32_t> over_land;  // those with land beneath them
};

// Whether a street or a footpath enters the bounds of a model.
bool has_street_over_a_model(const Layout& layout);

// A street that comes from the land keeps to the floor that it arrives by: up a ramp, but under a canopy. One that is
// on meshes all the way takes the lowest of their floors in the group that ranks first.
Result<StreetFloors> find_street_floors(const FloorPolygons& polygons, const Ranking& ranking, const Layout& layout);

}  // namespace borough::bake
