#include "sim/city/traffic/swept_path.hpp"

#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres sweep_step = 0.2_m;
constexpr uint32_t most_sweep_steps = 24;

Metres extent_along(const Body& box, Direction axis) {
    const Direction ahead = direction_of(box.facing);
    return box.half_length * abs(dot(ahead, axis)) + box.radius * abs(cross(ahead, axis));
}

// The car's box at each step along an arc, cut short by whatever it is shown.
class Sweep {
public:
    Sweep(const Car& car, Arc arc, Metres furthest, const Streets& streets)
        : car_(car), streets_(streets), free_(std::min<uint32_t>(furthest.raw / sweep_step.raw, most_sweep_steps)) {
        boxes_[0] = streets.bodies.get(car.id.slot);
        for (uint32_t i = 1; i <= free_; ++i) {
            boxes_[i] = boxes_[i - 1];
            roll(boxes_[i], car.chassis, arc.steering, sweep_step * static_cast<int32_t>(arc.gear));
        }
    }

    template <class F>
    void for_each_near(Metres margin, F visit) const {
        const Box area = Box::around(car_.place.at, car_.length() + room() + margin);
        streets_.for_each_reaching(area, car_.place.level, [&](const Neighbour& other) {
            if (other.slot != car_.id.slot) visit(other, streets_.bodies.get(other.slot));
        });
    }

    // The first step that comes within `margin` of the body, or one past the last.
    uint32_t first_near(const Body& body, Metres margin, bool may_stay_as_near) const {
        const Metres reach = car_.length() + room() + max(body.half_length, body.radius) * 2 + margin;
        if (!within(car_.place.at, body.position, reach)) return free_ + 1;
        if (may_stay_as_near) margin = min(margin, gap_between(boxes_[0], body) - 0.002_m);
        uint32_t step = 1;
        while (step <= free_ && gap_between(boxes_[step], body) >= margin) ++step;
        return step;
    }

    void stop_before(uint32_t step, const Neighbour& other) {
        if (step > free_) return;
        free_ = step - 1;
        run_.hold =
            other.is_character ? Hold::person : (streets_.is_in_traffic(other.slot) ? Hold::car : Hold::obstacle);
        run_.by = streets_.world.id_of(other.slot);
    }

    void mind_bodies() {
        for_each_near(6_m, [&](const Neighbour& other, Body body) {
            const Metres margin = other.is_character || streets_.is_in_traffic(other.slot) ? 0.25_m : 0.1_m;
            run_.passes_people = run_.passes_people || (other.is_character && first_near(body, 1_m, false) <= free_);
            stop_before(first_near(body, margin, true), other);
            if (length_squared(body.velocity) < squared(0.3_mps)) return;
            for (int half_seconds = 1; half_seconds <= 2; ++half_seconds) {
                body.position = world_box.nearest(body.position + body.velocity * 0.5_s);
                stop_before(first_near(body, margin, true), other);
            }
        });
    }

    void mind_walls() {
        for (uint32_t step = 1; step <= free_; ++step) {
            if (touches_wall(boxes_[step], streets_.map)) stop_at_wall(step);
        }
    }

    // Moves the boxes to where the walls would deflect the car.
    void graze_walls(Arc arc) {
        const Speed speed = 1_mps * static_cast<int32_t>(arc.gear);
        Motion motion = motion_of(streets_.bodies, car_.id.slot);
        for (uint32_t step = 1; step <= free_; ++step) {
            motion.velocity = direction_of(motion.facing) * speed;
            motion = roll_vehicle(motion, {0.001_x, 0_x, arc.steering}, car_.chassis, streets_.map, sweep_step / 1_mps);
            boxes_[step].position = motion.position;
            boxes_[step].facing = motion.facing;
            if (within(motion.position, boxes_[step - 1].position, sweep_step / 4)) stop_at_wall(step);
        }
    }

    FreeRun result() const { return {room(), run_.hold, run_.by, run_.passes_people}; }

private:
    void stop_at_wall(uint32_t step) {
        free_ = step - 1;
        run_.hold = Hold::obstacle;
        run_.by = {};
    }

    Metres room() const { return sweep_step * static_cast<int32_t>(free_); }

    const Car& car_;
    const Streets& streets_;
    uint32_t free_;  // steps
    std::array<Body, most_sweep_steps + 1> boxes_;
    FreeRun run_;
};

}  // namespace

Metres gap_to(const Body& body, Point point) {
    const Offset offset = point - body.position;
    if (body.shape == Shape::circle) return length(offset) - body.radius;
    const Direction ahead = direction_of(body.facing);
    const Offset out{abs(dot(ahead, offset)) - body.half_length, abs(cross(ahead, offset)) - body.radius};
    return out.x > 0_m && out.y > 0_m ? length(out) : max(out.x, out.y);
}

Metres gap_between(const Body& box, const Body& other) {
    if (other.shape == Shape::circle) return gap_to(box, other.position) - other.radius;
    Metres widest = -world_limit;
    for (const Angle angle : {box.facing, box.facing + 90_deg, other.facing, other.facing + 90_deg}) {
        const Direction axis = direction_of(angle);
        const Metres apart = abs(dot(other.position - box.position, axis));
        widest = max(widest, apart - extent_along(box, axis) - extent_along(other, axis));
    }
    return widest;
}

// Walls meet a car as the capsule that fits in its box.
bool touches_wall(const Body& box, const Map& map) {
    const Offset spine = direction_of(box.facing) * max(box.half_length - box.radius, 0_m);
    const Point tail = box.position - spine;
    const Point nose = box.position + spine;
    const Metres radius = box.radius - 0.02_m;
    // A way counts as clear however close to a wall it starts.
    const auto is_clear = [&](Point from, Point to) {
        return way_is_clear(map, from, to, level_after(map, box.position, from, box.level), radius);
    };
    return !is_clear(tail, nose) || !is_clear(nose, tail);
}

bool is_near_thing(const Body& box, Metres margin, Slot own, const Streets& streets) {
    bool found = false;
    const Box area = Box::around(box.position, box.half_length + margin + 4_m);
    streets.for_each_reaching(area, box.level, [&](const Neighbour& other) {
        if (other.slot == own || other.is_character || streets.is_in_traffic(other.slot)) return;
        found = found || gap_between(box, streets.bodies.get(other.slot)) < margin;
    });
    return found;
}

void roll(Body& box, const Chassis& chassis, Ratio steering, Metres run) {
    const auto angle = [](Ratio radians) { return Angle::from_steps((radians * 0.159155_x).raw); };
    const auto curvature = steering / chassis.turning_radius;
    const Ratio slip = clamp(curvature * chassis.pivot(), -0.8_x, 0.8_x);
    box.position = world_box.nearest(box.position + direction_of(box.facing + angle(slip + curvature * run / 2)) * run);
    box.facing = box.facing + angle(curvature * run);
}

FreeRun free_run(const Car& car, Arc arc, const Streets& streets) {
    Sweep sweep(car, arc, longest_free_run, streets);
    sweep.graze_walls(arc);
    sweep.mind_bodies();
    return sweep.result();
}

FreeRun free_run_among_walls(const Car& car, Arc arc, const Streets& streets) {
    Sweep sweep(car, arc, longest_free_run, streets);
    sweep.mind_bodies();
    sweep.mind_walls();
    return sweep.result();
}

FreeRun free_run_ahead(const Car& car, Ratio steering, Metres furthest, const Streets& streets) {
    Sweep sweep(car, {Gear::forward, steering}, furthest, streets);
    sweep.for_each_near(1_m, [&](const Neighbour& other, const Body& body) {
        if (!other.is_character) sweep.stop_before(sweep.first_near(body, 0.05_m, true), other);
    });
    return sweep.result();
}

bool meets_wall_ahead(const Car& car, Ratio steering, Metres furthest, const Streets& streets) {
    Sweep sweep(car, {Gear::forward, steering}, furthest, streets);
    sweep.mind_walls();
    return sweep.result().hold == Hold::obstacle;
}

Controls edge_along(Car& car, Arc arc, const FreeRun& run, const Streets& streets) {
    // The first is below the speed at which a car hurts.
    const Speed top = run.passes_people ? 0.4_mps : 2.5_mps;
    const int32_t sign = static_cast<int32_t>(arc.gear);
    const Speed speed = forward_speed(motion_of(streets.bodies, car.id.slot)) * sign;
    car.driver.hold = run.room == 0_m ? run.hold : Hold::none;
    car.driver.held_by = run.room == 0_m ? run.by : EntityId{};
    if (run.room == 0_m || speed < 0_mps) return {0_x, 1_x, arc.steering};
    const Speed spare = min(0.3_mps + run.room * 1_hz, top) - speed;
    if (spare < 0_mps) return {0_x, min(-spare * 8_hz / car.chassis.brakes, 1_x), arc.steering};
    const Acceleration wanted = min(spare * 4_hz, streets.tuning.acceleration);
    return {clamp(wanted / car.chassis.engine, 0.001_x, 1_x) * sign, 0_x, arc.steering};
}

}  // namespace borough
