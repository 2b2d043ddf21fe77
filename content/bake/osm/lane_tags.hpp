#pragma once

// The lanes that cars have on a way, and how fast they may go.

#include "content/bake/osm/extract.hpp"

namespace borough::bake {

// The lanes that lead one way.
struct CarLanes {
    int count = 0;
    std::vector<Arrows> arrows;
    bool arrows_misfit = false;            // there are some, but not one for each lane
    bool has_bus_lane = false;             // at the kerb, beside these
    std::vector<std::string_view> limits;  // of each lane, if they have their own
};

bool has_readable_oneway(const Tags& tags);

// Along the way's nodes, and against them. Both counts are 0 if it is closed to cars.
std::array<CarLanes, 2> read_car_lanes(const Tags& tags, Rank rank, Side drive_on);

// `direction` is ":forward" or ":backward". Nothing if the tags leave it to the kind of street.
std::optional<double> read_speed_limit(const Tags& tags, std::string_view direction, const CarLanes& lanes, Rank rank);
// Of one value, or the lowest of a list.
std::optional<double> speed_limit_kmh(std::string_view value);

}  // namespace borough::bake
