#include "sim/mechanics/ballistics.hpp"

#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {
namespace {

// The share of its speed that a bounce leaves, both off the surface and along it.
constexpr Ratio liveliness = 0.35_x;
// One that meets a surface more gently than this rolls on it.
constexpr Speed softest_bounce = 1_mps;
// So it rests on a grade of up to 15%, and rolls down a steeper one.
constexpr Ratio rolling_friction = 0.15_x;
// Rays are rounded to a millimetre, so it keeps several from any surface.
constexpr Metres tumbling_skin = 0.005_m;
// In a longer step, one that lies still would gain the speed of a bounce.
constexpr uint32_t fewest_steps_a_second = 30;
constexpr int touches_in_a_step = 3;
constexpr Seconds longest_lob = 5_s;
constexpr Speed fastest_flight = 100_mps;

Velocity3 within_speed_limit(Velocity3 velocity) {
    return {clamp_length(velocity.across, fastest_flight - 0.01_mps),
            clamp(velocity.up, -fastest_flight, fastest_flight)};
}

Velocity3 after_touching(Velocity3 velocity, Direction3 normal) {
    const Speed closing = -dot(velocity, normal);
    if (closing <= 0_mps) return velocity;
    const Velocity3 sliding = velocity + normal * closing;
    if (closing > softest_bounce) return (sliding + normal * closing) * liveliness;
    const Speed speed = length(sliding);
    const Speed lost = closing * rolling_friction;
    return speed > lost ? sliding * ((speed - lost) / speed) : Velocity3{};
}

bool take_tumbling_step(const World& world, Flight& flight, Seconds dt) {
    const Barriers barriers(world);
    const Flight unhindered = after_free_fall(flight, dt);
    flight.velocity = unhindered.velocity;
    Point3 goal = unhindered.place;
    for (int touches = 0; touches < touches_in_a_step; ++touches) {
        const Point inside = world.map().bounds().nearest(goal.at);
        if (inside != goal.at) flight.velocity.across = {};
        goal.at = inside;
        const std::optional<RayHit> hit = barriers.cast(flight.place, goal);
        if (!hit) {
            flight.place = goal;
            return touches > 0;
        }
        dt = dt * min(distance(hit->point, goal) / distance(flight.place, goal), 1_x);
        const Impact impact{hit->point.at, true, {}, hit->point.elevation, hit->normal};
        flight.place = short_of(world, impact, flight.place, tumbling_skin);
        flight.velocity = within_speed_limit(after_touching(flight.velocity, direction_of(hit->normal)));
        goal = flight.place + flight.velocity * dt;
    }
    return true;
}

}  // namespace

Velocity3 lob_velocity(const Point3& from, const Point3& landing, Speed speed, bool bounces) {
    // Each bounce lasts and goes `liveliness` as long and as fast as the one before. This is the sum of that series.
    constexpr Ratio bounced_share = liveliness * liveliness / (1_x - liveliness * liveliness);
    const Offset3 way = landing - from;
    const Seconds fall = sqrt(abs(way.up) * 2 / gravity);
    // It is never hurled downward, and it comes down on a higher floor from well above.
    const Seconds least = max(way.up > 0_m ? fall * 2 : fall, 0.25_s);
    const Seconds flight = min(max(length(way.across) / speed, least), longest_lob);
    const Speed climb = way.up / flight + gravity * flight / 2;
    const Speed descent = max(gravity * flight - climb, 0_mps);
    const Seconds bouncing = bounces ? descent * 2 / gravity * bounced_share : 0_s;
    return within_speed_limit({way.across / (flight + bouncing), climb});
}

Flight after_free_fall(const Flight& flight, Seconds dt) {
    const Velocity3 later = within_speed_limit({flight.velocity.across, flight.velocity.up - gravity * dt});
    // The mean of the climb before and after makes the arc the same at any tick rate.
    const Velocity3 mean{later.across, (flight.velocity.up + later.up) / 2};
    return {inside_the_world(flight.place + mean * dt), later};
}

bool tumble(const World& world, Flight& flight) {
    const auto steps = static_cast<int32_t>((fewest_steps_a_second + world.tick_rate() - 1) / world.tick_rate());
    bool has_touched = false;
    for (int32_t step = 0; step < steps; ++step) {
        if (take_tumbling_step(world, flight, world.dt() / steps)) has_touched = true;
    }
    return has_touched;
}

Velocity3 rebound_from_body(Velocity3 velocity) { return {velocity.across * -0.05_x, velocity.up * liveliness}; }

}  // namespace borough
