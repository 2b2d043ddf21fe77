#pragma once

// How high the ground is. These only read the map, so any thread may call them.

#include "sim/core/function_ref.hpp"
#include "sim/map/map.hpp"

namespace borough {

// The level of a body that is over no floor, as on a steep roof. Its ground is the bottom of the map.
inline constexpr Level no_floor = INT8_MIN;

// What a character steps over, and the headroom that it needs.
inline constexpr Metres step_height = 0.4_m;
inline constexpr Metres standing_height = 1.8_m;
// Voxels leave a gap between the top of a ledge and the floor at its foot.
inline constexpr Metres widest_floor_gap = 0.3_m;

// The ground of one level at or near a place.
struct Footing {
    Level level = 0;
    Metres elevation;
    Point at;  // the nearest point of that ground
};

// Of the level's ground there, or of the nearest within 2 m, or else of the bottom of the map. 0 on a flat map.
Metres elevation_at(const Map& map, Point at, Level level);

// Whether the level has ground at that very place.
bool has_ground(const Map& map, Point at, Level level);

// Calls visit(footing) for each level that has ground within `reach`, from the lowest number up.
void for_each_footing(const Map& map, Point at, Metres reach, FunctionRef<void(const Footing&)> visit);

// The ground there that is nearest to an elevation, which is how a user names a floor. None on a flat map, and where
// there is no ground within a metre.
std::optional<Footing> ground_nearest(const Map& map, const Point3& place);

// The ground that feet there would stand or land on. `level` is kept where two levels share their ground, as at the end
// of a bridge. None where there is no floor beneath, or within `reach` to one side.
std::optional<Footing> ground_beneath(const Map& map, const Point3& feet, Level level, Metres reach = widest_floor_gap);

// Rise over run: that of the land at the place, or else from `reach` behind it to as far ahead.
Ratio grade_at(const Map& map, Point at, Level level, Direction ahead, Metres reach);

struct Tilt {
    Angle pitch;  // nose up
    Angle roll;   // right side down
};

// Of a box that rests on the ground. `half_size` is along and across its facing.
Tilt tilt_at(const Map& map, Point at, Level level, Angle facing, Offset half_size);

}  // namespace borough
