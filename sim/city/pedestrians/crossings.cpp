#include "sim/city/pedestrians/crossings.hpp"

namespace borough {
namespace {

constexpr Metres traffic_view = 45_m;
constexpr Metres turning_traffic_view = 14_m;
constexpr Seconds long_wait = 10_s;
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

}  // namespace

bool may_cross(const World& world, const Neighbours& neighbours, const Crossing& crossing, Tick waited_ticks) {
    const bool signalled = static_cast<bool>(crossing.signal);
    if (signalled &&
        signal_state(world.map().signals[crossing.signal], world.tick(), world.tick_rate()).light != Light::green) {
        return false;
    }
    const Acceleration braking = signalled || waited_ticks > world.ticks(long_wait) ? 3.5_mps2 : 1.8_mps2;
    bool clear = true;
    const Box view = Box::spanning(crossing.from, crossing.to, signalled ? turning_traffic_view : traffic_view);
    neighbours.for_each_vehicle(
        view, crossing.level, [&](const Neighbour& car) { clear = clear && !could_not_stop(car, crossing, braking); });
    return clear;
}

}  // namespace borough
