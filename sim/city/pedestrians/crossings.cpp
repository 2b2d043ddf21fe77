#include "sim/city/pedestrians/crossings.hpp"

#include "sim/city/pedestrians/walker.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/mechanics/lights.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres traffic_view = 45_m;
constexpr Metres turning_traffic_view = 14_m;
constexpr Seconds long_wait = 10_s;
constexpr Seconds too_long_a_wait = 15_s;
constexpr Metres furthest_kerb = 14_m;  // from a lane
constexpr Seconds driver_reaction = 0.6_s;
constexpr Metres car_reach = 2.5_m;

bool could_not_stop(const Neighbour& car, const Crossing& crossing, Acceleration braking) {
    const Speed speed = length(car.velocity);
    if (speed < 1_mps) return false;
    const Direction heading = direction_of(car.velocity, speed);
    const Point nearest = nearest_on_segment(car.position, crossing.from, crossing.to);
    const Metres ahead = dot(nearest - car.position, heading);
    const Metres clear_of_it = crossing.half_width + car_reach;
    // The further off a car is, the more it may yet turn toward us.
    const bool coming_here =
        ahead > -clear_of_it && abs(cross(heading, nearest - car.position)) < car_reach + abs(ahead) / 2;
    return coming_here && ahead - clear_of_it < speed * driver_reaction + speed * speed / (braking * 2);
}

// A bridge or a tunnel may begin just before the crossing.
bool will_be_on_its_level(const Map& map, const Neighbour& car, const Crossing& crossing) {
    if (car.level == crossing.level) return true;
    const Point nearest = nearest_on_segment(car.position, crossing.from, crossing.to);
    return level_after(map, car.position, nearest, car.level) == crossing.level;
}

// Whether those who are crossing have held it up for long enough that it is its turn.
bool has_its_turn(const World& world, const Neighbour& car, const Crossing& crossing) {
    if (!within(car.position, nearest_on_segment(car.position, crossing.from, crossing.to), 8_m)) return false;
    const Columns<const Driver> drivers = world.table<Driver>();
    const uint32_t row = drivers.row_of(car.slot);
    return row != no_row && drivers[&Driver::blocked][row] > 4_s;
}

bool passes_over(const Map& map, const Lane& turn, const Crossing& crossing) {
    const std::span<const LanePoint> points = map.lane_points[turn.points];
    for (size_t i = 1; i < points.size(); ++i) {
        if (segments_cross(points[i - 1].at, points[i].at, crossing.from, crossing.to)) return true;
    }
    return false;
}

}  // namespace

bool may_cross(const World& world, const Neighbours& neighbours, const Crossing& crossing, Tick waited_ticks) {
    const bool signalled = static_cast<bool>(crossing.signal);
    if (signalled && light_of(world, crossing.signal).light != Light::green) return false;
    const bool is_patient = !signalled && waited_ticks <= world.ticks(long_wait);
    const Acceleration braking = is_patient ? 1.8_mps2 : 3.5_mps2;
    bool clear = true;
    const Box view = Box::spanning(crossing.from, crossing.to, signalled ? turning_traffic_view : traffic_view);
    neighbours.for_each_vehicle_awake(view, [&](const Neighbour& car) {
        if (!clear) return;
        const bool goes_first =
            could_not_stop(car, crossing, braking) || (is_patient && has_its_turn(world, car, crossing));
        clear = !(goes_first && will_be_on_its_level(world.map(), car, crossing));
    });
    return clear;
}

bool is_set_on_crossing(const World& world, Slot slot) {
    const Columns<const Walker> walkers = world.table<Walker>();
    const uint32_t row = walkers.row_of(slot);
    if (row == no_row || !world.map().walkways.has(walkers[&Walker::way][row])) return false;
    return walkers[&Walker::cleared_to_cross][row] || world.map().walkways[walkers[&Walker::way][row]].crossing;
}

bool car_stands_near(const Neighbours& neighbours, Point at, Level level) {
    bool found = false;
    neighbours.for_each_vehicle(Box::around(at, 4_m), level, [&](const Neighbour& car) {
        found = found || length_squared(car.velocity) < squared(0.5_mps);
    });
    return found;
}

bool somebody_is_owed_a_gap(const World& world, const Neighbours& neighbours, const Lane& turn) {
    const Map& map = world.map();
    const Columns<const Walker> walkers = world.table<Walker>();
    const std::span<const LanePoint> points = map.lane_points[turn.points];
    const Tick too_long = world.ticks(too_long_a_wait);
    bool owed = false;
    const Box area = Box::spanning(points.front().at, points.back().at, furthest_kerb);
    neighbours.for_each_awake(area, [&](const Neighbour& other) {
        if (other.level != points[0].level) return;
        const uint32_t row = length_squared(other.velocity) < squared(0.5_mps) ? walkers.row_of(other.slot) : no_row;
        if (owed || row == no_row || world.tick() - walkers[&Walker::moved_at][row] <= too_long) return;
        const Index<Walkway> next = walkers[&Walker::next][row];
        if (!walkers[&Walker::way][row] || !map.walkways.has(next) || !map.walkways[next].crossing) return;
        const Crossing& crossing = map.crossings[map.walkways[next].crossing];
        owed = !crossing.signal && passes_over(map, turn, crossing);
    });
    return owed;
}

}  // namespace borough
