#pragma once

// Towns on the balcony level.

#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/ramps.hpp"
#include "tests/sim/city/obstacles.hpp"
#include "tests/support/levels.hpp"

namespace borough::test {

inline Metres metres_of(double length) { return at(length, 0).x; }

// A point of the body, so far above its feet.
inline Point3 point_of_body(Town& town, std::string_view name, double above = 0) {
    const Body body = town.get<Body>(name);
    const Metres ground = elevation_at(town.world().map(), body.position, body.level);
    return {body.position, ground + body.height + metres_of(above)};
}

inline double feet_of(Town& town, std::string_view name) { return real(point_of_body(town, name).elevation); }

inline void send_to_floor(Town& town, std::string_view name, double x, double y, double elevation,
                          bool urgent = false) {
    town.order("move_to",
               {{"entity", name}, {"to", at(x, y)}, {"elevation", metres_of(elevation)}, {"urgent", urgent}});
}

// Where the middle line of the stairs, at y = 9, first changes level.
inline double stair_seam_x() {
    const Map& map = *balcony_map();
    std::optional<Point> seam;
    follow_ramps(map, at(-9, 9), at(5, 9), ground_nearest(map, {at(-9, 9), 0_m}).value().level,
                 [&](Point, Point to, Level) { seam = seam.value_or(to); });
    REQUIRE(real(seam.value().x) < 5);
    return real(seam.value().x);
}

// Keys for an entity on that line.
inline std::string on_stairs(double x) {
    return "elevation = " + std::to_string(std::clamp((x + 6) * 4 / 6, 0.0, 4.0)) + ";";
}

}  // namespace borough::test
