#pragma once

// What OpenStreetMap's tags mean for a map. Nothing here has points yet.

#include "content/bake/osm/extract.hpp"

namespace borough::bake {

// A way with a `highway` tag is a street, a footpath, or left out for a reason. A street has a footpath too if
// people may walk it, in case it turns out to be of no use to cars.
struct Highway {
    std::optional<Street> street;
    bool reversed = false;  // is one-way against the order of its nodes
    std::optional<Footpath> footpath;
    std::string_view no_street;  // why not, if it is of a kind for cars
    std::string_view no_footpath;
    bool offside_pavement_guessed = false;  // no tag gives one on the side of oncoming traffic
    bool arrows_misfit = false;
};

Highway read_highway(const Tags& tags, Side drive_on = Side::right);
// Of a closed way or a multipolygon.
std::optional<Cover> cover_of(const Tags& tags);
bool is_open_car_park(const Tags& tags);
// Whether it is not at ground level, or is only a roof.
bool is_out_of_reach(const Tags& tags);
double building_height(const Tags& tags);
// Nothing if the way is no barrier to people.
std::optional<double> barrier_height(const Tags& tags);
// Empty if the node is no prop.
std::string_view prop_kind_of(const Tags& tags);
// Nothing unless it is water that is mapped as a line.
std::optional<double> waterway_width(const Tags& tags);
// A pier, a breakwater or the like.
bool is_built_into_water(const Tags& tags);
// Heights, widths and speed limits.
int count_unreadable_values(const Tags& tags);

}  // namespace borough::bake
