#include "sim/city/traffic/swinging.hpp"

#include "sim/city/traffic/swept_path.hpp"

namespace borough {
namespace {

constexpr Metres swing_step = 0.7_m;
constexpr uint32_t most_swing_steps = 24;
// It does not steer quite as it reckons, so near a wall it goes too slowly to crash.
constexpr Metres wall_margin = 0.35_m;
constexpr Speed grazing_speed = 1.8_mps;
constexpr Speed creeping_speed = 0.35_mps;

// Off its course, the way that it is really steered may lead to a wall that the course clears.
Acceleration mind_wall_ahead(const Car& car, Ratio steering, const Streets& streets) {
    const Metres furthest = braking_distance(car.speed, car.chassis.brakes) + car.speed * 0.2_s + swing_step;
    Body box = streets.bodies.get(car.id.slot);
    box.radius += 0.08_m;
    for (Metres run = swing_step; run <= min(furthest, 4_m); run += swing_step) {
        roll(box, car.chassis, steering, swing_step);
        if (touches_wall(box, streets.map)) return (grazing_speed - car.speed) * 5_hz;
    }
    return unhindered;
}

}  // namespace

Hazard mind_swing(const Car& car, const Course& course, Ratio steering, const Streets& streets) {
    const Metres furthest = braking_distance(car.speed, car.tuning.braking) + car.speed * 0.3_s + 2_m;
    const Metres lead = steering_lead(car.chassis.half_length);
    const uint32_t steps = std::min<uint32_t>(furthest.raw / swing_step.raw, most_swing_steps);
    std::array<Body, most_swing_steps + 1> boxes;
    boxes[0] = streets.bodies.get(car.id.slot);
    TrailingBox box(boxes[0]);
    bool turns = false;
    for (uint32_t i = 1; i <= steps; ++i) {
        const Metres ahead = swing_step * static_cast<int32_t>(i) + lead;
        box.draw_to(course.point_at(ahead, course.side_at(ahead)));
        boxes[i] = box.body();
        turns = turns || abs(cross(direction_of(boxes[i].facing), direction_of(boxes[0].facing))) > 0.03_x;
    }
    Hazard worst;
    // A van goes wherever a car does, and need only mind people.
    const bool is_long = car.fit != nullptr;
    for (uint32_t i = 2; is_long && i <= steps; i += 2) {
        Body with_margin = boxes[i];
        with_margin.radius += turns ? wall_margin : 0.08_m;
        if (!touches_wall(with_margin, streets.map)) continue;
        worst.allowed = approach(car.speed, grazing_speed, swing_step * static_cast<int32_t>(i - 2), car.tuning);
        break;
    }
    if (is_long) worst.allowed = min(worst.allowed, mind_wall_ahead(car, steering, streets));
    if (!turns) return worst;
    const bool has_run_out_of_patience = car.driver.blocked > car.tuning.patience / 2;
    const Box area = Box::spanning(boxes[0].position, boxes[steps].position, car.chassis.half_length + 4_m);
    streets.for_each_reaching(area, car.place.level, [&](const Neighbour& other) {
        if (!is_long && !other.is_character) return;
        const bool is_traffic = streets.is_in_traffic(other.slot);
        if (other.slot == car.id.slot || (is_traffic && car.driver.may_ignore(Hold::car))) return;
        const Body now = streets.bodies.get(other.slot);
        const Metres gap_now = gap_between(boxes[0], now);
        const Metres margin = min(other.is_character ? 0.5_m : 0.15_m, gap_now - 0.01_m);
        Body later = now;
        for (uint32_t i = 1; i <= steps && gap_now < furthest + 3_m; ++i) {
            const Metres run = swing_step * static_cast<int32_t>(i);
            const Seconds time = min(run / max(car.speed, 1_mps), 1.5_s);
            later.position = world_box.nearest(now.position + now.velocity * time);
            const bool meets =
                gap_between(boxes[i], later) < margin || (other.is_character && gap_between(boxes[i], now) < margin);
            if (!meets) continue;
            // People give way to a vehicle that creeps.
            const bool creeps = other.is_character && (has_run_out_of_patience || is_at_rest(other.velocity));
            const Acceleration allowed =
                approach(car.speed, creeps ? creeping_speed : 0_mps, run - swing_step * 2, car.tuning);
            const Hold kind = other.is_character ? Hold::person : (is_traffic ? Hold::car : Hold::obstacle);
            if (allowed < worst.allowed)
                worst = {allowed, kind, other.slot, run, {run + car.chassis.half_length, 0_m, course.direction_now()}};
            return;
        }
    });
    return worst;
}

}  // namespace borough
