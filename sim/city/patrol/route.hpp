#pragma once

// Routes: named lists of points for patrollers to share.

#include "sim/city/flags.hpp"

namespace borough {

inline constexpr uint32_t max_routes = 1U << 19;
inline constexpr uint32_t max_points_of_route = 1024;
inline constexpr uint32_t max_route_points = 1U << 21;
inline constexpr Seconds forever = 16000_s;
// The routes of `population.patrollers` are named with this and a number.
inline constexpr std::string_view generated_route_prefix = "generated ";

struct RoutePoint {
    Point at;
    Metres height;
    Level level = 0;
    EntityId anchor;  // the point moves with it, and stays where it was last if it goes
    bool has_facing = false;
    Angle facing;
    Seconds wait;
    Metres radius = 0.5_m;
    Index<Flag> stop_if;
    Ratio stop_chance = 1_x;
    EntityId occupant;  // ask occupant_of(), which knows whether it is still there
    EntityId next_in_line;
    EntityId reported_by;  // as out of reach, and not reached by that patroller since

    static constexpr std::string_view label = "route_points";
    static constexpr auto fields() {
        using T = RoutePoint;
        return field_list(field("at", &T::at), field("height", &T::height), field("level", &T::level),
                          field("anchor", &T::anchor), field("has_facing", &T::has_facing), field("facing", &T::facing),
                          field("wait", &T::wait).not_negative(), field("radius", &T::radius).range(0_m, 1000_m),
                          field("stop_if", &T::stop_if), field("stop_chance", &T::stop_chance),
                          field("occupant", &T::occupant), field("next_in_line", &T::next_in_line),
                          field("reported_by", &T::reported_by));
    }
};

enum class RouteMode : uint8_t { sequential, reverse, ping_pong, random };
constexpr auto choices(RouteMode) { return names("sequential", "reverse", "ping_pong", "random"); }

struct Route {
    Name name;
    RouteMode mode = RouteMode::sequential;
    bool loop = true;
    bool shuffle = false;
    bool spline = false;
    Seconds wait;  // this and the radius are defaults for its points
    Metres radius = 0.5_m;
    Text<24> colour;  // this and `draw` are for editors
    bool draw = true;
    Slice<RoutePoint> points;

    static constexpr std::string_view label = "route";
    static constexpr RowKey row_key{"name"};
    static constexpr auto fields() {
        using T = Route;
        return field_list(field("name", &T::name).required(), field("mode", &T::mode), field("loop", &T::loop),
                          field("shuffle", &T::shuffle), field("spline", &T::spline),
                          field("wait", &T::wait).range(0_s, forever).highest_means("forever"),
                          field("radius", &T::radius).range(0.05_m, 1000_m), field("colour", &T::colour),
                          field("draw", &T::draw), field("points", &T::points).working());
    }
};

// How far through a route's order a patroller is.
struct RouteCursor {
    uint32_t point = 0;
    bool backward = false;   // in ping_pong
    uint32_t lap_first = 0;  // of a shuffled lap
    uint32_t seed = 0;       // of its draws, so that the next point can be known ahead of time
};

// Where the route starts, for a patroller with that seed.
RouteCursor start_of(const Route& route, uint32_t seed);
// Nothing when the route is complete. With one point and a loop, the same point again.
std::optional<RouteCursor> next_after(const Route& route, RouteCursor cursor);

Result<Index<Route>> find_route(const World& world, std::string_view name);
// One with no points if there is no such route.
Route route_at(const World& world, Index<Route> route);
Slice<RoutePoint> points_of(const World& world, Index<Route> route);
// With its anchor's position, if it has one. The index must be below the route's count.
RoutePoint point_of(const World& world, const Route& route, uint32_t index);

// The Hermite curve from `from` to `to` with those tangents.
Point on_route_curve(Point from, Offset leaving, Point to, Offset arriving, Ratio t);

struct RouteStop {
    Index<Route> route;
    uint32_t point = 0;
};
// The closest point of any route, or no route. A metre of elevation counts as several, since it needs stairs.
RouteStop nearest_route_point(const World& world, Point at, Level level);

}  // namespace borough
