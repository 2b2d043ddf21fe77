#include "sim/city/traffic/hazards.hpp"

#include <utility>

#include "sim/city/pedestrians/crossings.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {
namespace {

constexpr Metres least_watched_width = 2.8_m;
constexpr Speed brisk_walk = 1.7_mps;
constexpr Acceleration braking_for_people = 4.5_mps2;
// In a bend, for a dog's darting about.
constexpr Metres berth_of_animal = 0.4_m;
// Below the speed at which a car hurts.
constexpr Speed nudging_speed = 0.4_mps;
// Closer than this, it passes people slowly.
constexpr Metres wide_berth = 0.9_m;
constexpr Metres widest_swing = 1.2_m;
constexpr Speed edging_speed = 2_mps;
constexpr Speed trot = 3_mps;

class HazardScanner {
public:
    HazardScanner(const Car& car, const Course& course, Metres range, const Streets& streets)
        : car_(car), course_(course), streets_(streets), range_(range), reach_(half_path() + watched_width()) {}

    // From the side of the car. It could still stop for somebody who is further off when they get this near.
    Metres watched_width() const { return max(brisk_walk * (car_.speed / braking_for_people), least_watched_width); }
    Metres half_path() const { return car_.chassis.half_width + max(abs(course_.side_now()), abs(car_.driver.aside)); }
    Metres reach() const { return reach_; }
    Hazard worst() const {
        Hazard worst = worst_;
        worst.is_among_things = is_among_things_;
        return worst;
    }

    void see(const Neighbour& other) {
        if (other.is_character) {
            see_character(other);
            mind_bystander(other);
            return mind_body(other);
        }
        const uint32_t row = streets_.drivers.row_of(other.slot);
        const SeenCar* traffic =
            row != no_row && streets_.occupancy.car(row).in_traffic ? &streets_.occupancy.car(row) : nullptr;
        const bool is_astray = traffic == nullptr || is_out_of_place(*traffic);
        is_among_things_ = is_among_things_ || traffic == nullptr || (is_astray && !squeezes());
        // It has rehearsed the way round, and its swept path is watched.
        if (traffic == nullptr && streets_.world.id_of(other.slot) == car_.driver.passing) return;
        if (other.shape == Shape::circle) return see_circle(other, other.position, traffic);
        // A box is taken as a row of circles, too close together for a car to fit between.
        const Metres half_spine = max(streets_.bodies[&Body::half_length][other.slot] - other.radius, 0_m);
        const Offset spine = direction_of(streets_.bodies[&Body::facing][other.slot]) * half_spine;
        const int32_t each_side = half_spine.raw / (other.radius + 0.5_m).raw + 1;
        for (int32_t i = -each_side; i <= each_side; ++i)
            see_circle(other, other.position + spine * i / each_side, traffic);
        if (is_astray || traffic->half_length > 3_m) see_corners(other, traffic);
    }

private:
    struct Sighting {
        Course::Bearing bearing;
        Metres gap;        // ahead of the bumper
        Metres clearance;  // beside the car, as it will pass
        Speed onward;
        Speed inward;
    };

    static bool is_out_of_place(const SeenCar& car) {
        return car.manoeuvres || car.pass_left > 0_m || (car.in_junction && car.speed < standing_speed);
    }
    bool squeezes() const { return car_.driver.may_ignore(Hold::car); }

    std::optional<Sighting> sight(const Neighbour& other, Point centre, Metres within_reach) const {
        const std::optional<Course::Bearing> bearing = course_.bearing_of(centre, within_reach);
        if (!bearing || bearing->ahead < car_.chassis.half_length / 2 || bearing->ahead > range_) return std::nullopt;
        const Metres off = bearing->side - course_.side_at(bearing->ahead);
        const Speed leftward = cross(bearing->direction, other.velocity);
        return Sighting{*bearing, bearing->ahead - car_.chassis.half_length - other.radius,
                        abs(off) - car_.chassis.half_width - other.radius, dot(bearing->direction, other.velocity),
                        off > 0_m ? -leftward : leftward};
    }

    // Whether it will be out of the way a second before the car can be there.
    bool will_have_gone(const Sighting& seen, const Neighbour& other) const {
        if (abs(seen.inward) < 0.5_mps) return false;
        const Metres whole_width = (car_.chassis.half_width + other.radius) * 2;
        const Metres to_go = 0.5_m + (seen.inward > 0_mps ? seen.clearance + whole_width : -seen.clearance);
        return (to_go / abs(seen.inward) + 1_s) * (car_.speed + 2_mps) < seen.gap;
    }

    void slow_to(Speed target, Metres room, Hold kind, const Neighbour& other, const Sighting& seen) {
        const Acceleration allowed = approach(car_.speed, target, room, streets_.tuning);
        if (allowed < worst_.allowed) worst_ = {allowed, kind, other.slot, seen.gap, seen.bearing};
    }

    void see_circle(const Neighbour& other, Point centre, const SeenCar* traffic) {
        const std::optional<Sighting> seen = sight(other, centre, half_path() + other.radius + 0.2_m);
        if (!seen || seen->clearance >= (traffic != nullptr ? 0_m : 0.1_m)) return;
        // The rest of a long body follows its front across.
        if (other.shape == Shape::circle && will_have_gone(*seen, other)) return;
        const Speed onward = seen->onward > standing_speed ? seen->onward : 0_mps;
        // It has judged that there is room to steer out.
        if (traffic != nullptr && car_.driver.overtakes && seen->gap > 1_m && abs(seen->bearing.side) < 1_m)
            return slow_to(onward + edging_speed, seen->gap - 1_m, Hold::none, other, *seen);
        if (traffic == nullptr) {
            // There must be room to steer round it.
            return slow_to(onward, seen->gap - 4_m - onward * streets_.tuning.headway, Hold::obstacle, other, *seen);
        }
        if (squeezes() && traffic->speed < edging_speed + 1_mps && onward == 0_mps)
            return slow_to(edging_speed, 0_m, Hold::car, other, *seen);
        // Nose to nose, one of them will need room to steer.
        const bool is_oncoming =
            dot(direction_of(streets_.bodies[&Body::facing][other.slot]), seen->bearing.direction) < -0.7_x;
        Metres room = seen->gap - (is_oncoming ? 4_m + car_.speed * 1_s : 1_m + onward * 0.5_s);
        // One that is passing something needs this lane until it is back in its own.
        if (traffic->pass_left > 0_m && car_.driver.pass_left == 0_m && is_oncoming) room -= traffic->pass_left + 8_m;
        slow_to(onward, room, Hold::car, other, *seen);
    }

    // Something that stands at an angle may have only a corner in the lane.
    void see_corners(Neighbour box, const SeenCar* traffic) {
        const Direction facing = direction_of(streets_.bodies[&Body::facing][box.slot]);
        const Offset along = facing * streets_.bodies[&Body::half_length][box.slot];
        const Offset across = left_of(facing) * std::exchange(box.radius, 0_m);
        for (const Offset corner : {along + across, along - across, across - along, -along - across})
            see_circle(box, box.position + corner, traffic);
    }

    void allow_for_swing(Sighting& seen, Point centre, Metres radius) const {
        const int32_t side = seen.bearing.side > course_.side_at(seen.bearing.ahead) ? 1 : -1;
        const Metres ahead = max(seen.bearing.ahead - car_.chassis.half_length * 0.7_x, 0_m);
        const Offset from_corner = centre - course_.front_corner_at(car_, ahead, side);
        seen.clearance = min(seen.clearance, cross(seen.bearing.direction, from_corner) * side - radius);
    }

    // Until the car gets there, or a second if that is sooner.
    Seconds time_to(const Sighting& seen) const {
        const Metres way = max(seen.gap, 0_m) + 0.5_m;
        return way < car_.speed * 1_s ? way / car_.speed : 1_s;
    }

    Metres coming_clearance(const Sighting& seen) const {
        return seen.clearance - max(seen.inward, 0_mps) * time_to(seen);
    }

    // Round a bend, even somebody who walks away from the lane may be walking into the swing of the nose.
    Metres clearance_in_bend(const Sighting& seen, const Neighbour& other) const {
        const bool is_round_bend = dot(seen.bearing.direction, course_.direction_now()) < 0.95_x;
        if (!is_round_bend || seen.clearance > 2_m || car_.speed < edging_speed / 2) return seen.clearance;
        const Point there = other.position + other.velocity * time_to(seen);
        std::optional<Sighting> later = sight(other, there, reach());
        if (later) allow_for_swing(*later, there, other.radius);
        const Metres least = later ? min(later->clearance, seen.clearance) : seen.clearance;
        return streets_.world.table<Animal>().has(other.slot) ? least - berth_of_animal : least;
    }

    // Wherever the car means to go, it creeps while someone is at its bumper, or at the flank that it is turning to.
    void mind_body(const Neighbour& other) {
        const Metres nose = car_.chassis.half_length + other.radius;
        const Metres furthest = nose + 0.5_m + car_.speed * 0.25_s;
        if (!within(car_.place.at, other.position, furthest + 1_m)) return;
        const Direction facing = direction_of(car_.place.facing);
        const Metres ahead = dot(facing, other.position - car_.place.at);
        const Metres side = cross(facing, other.position - car_.place.at);
        const Metres clearance = abs(side) - car_.chassis.half_width - other.radius;
        const Speed leftward = cross(facing, streets_.bodies[&Body::velocity][car_.id.slot]);
        const Speed closing = (leftward - cross(facing, other.velocity)) * (side > 0_m ? 1 : -1);
        const Metres soon = clearance - max(closing, 0_mps) * 0.3_s;
        const bool is_in_front = ahead > 0_m && soon < (ahead > nose - 0.5_m ? 0.25_m : 0.1_m);
        const bool is_inside_turn = (side > 0_m ? leftward : -leftward) > 0.15_mps && clearance < 0.6_m;
        if (ahead < -nose || ahead > furthest || (!is_in_front && !is_inside_turn)) return;
        const Speed spare = (is_in_front ? nudging_speed : edging_speed / 2) - car_.speed;
        const Acceleration allowed = spare * (spare < 0_mps ? 10_hz : 2_hz);
        if (allowed < worst_.allowed) worst_ = {allowed, Hold::none, other.slot};
    }

    // Nobody expects a car to be out of its lane, so it goes slowly near them.
    void mind_bystander(const Neighbour& other) {
        if (!car_.driver.passing || streets_.world.id_of(other.slot) == car_.driver.passing) return;
        const Point ahead = car_.place.at + direction_of(car_.place.facing) * car_.length();
        const Acceleration allowed = (edging_speed - car_.speed) * 2_hz;
        if (allowed < worst_.allowed && within(ahead, other.position, car_.length()))
            worst_ = {allowed, Hold::none, other.slot};
    }

    void see_character(const Neighbour& other) {
        std::optional<Sighting> seen = sight(other, other.position, reach());
        if (!seen || seen->gap < -other.radius * 2) return;
        if (seen->clearance < 1_m + widest_swing) allow_for_swing(*seen, other.position, other.radius);
        const Metres clearance = min(coming_clearance(*seen), clearance_in_bend(*seen, other));
        if (seen->clearance < 1_m && will_have_gone(*seen, other)) return;
        const bool insists = car_.driver.blocked > streets_.tuning.patience / 2;
        if (clearance < 0_m) {
            const Speed onward = seen->onward > 0.8_mps ? seen->onward * 0.8_x : 0_mps;
            return slow_to(nudges(*seen, other) ? max(onward, nudging_speed) : onward,
                           seen->gap - (insists ? 0.4_m : 1.5_m), Hold::person, other, *seen);
        }
        if (!insists && is_stepping_out(*seen, other))
            return slow_to(0_mps, seen->gap - 1.5_m, Hold::person, other, *seen);
        // Slowly enough to stop, should they take a step.
        if (clearance < wide_berth)
            slow_to(nudging_speed + max(seen->onward, 0_mps) / 2 + max(clearance - 0.15_m, 0_m) * 15_hz,
                    seen->gap - 0.3_m, Hold::none, other, *seen);
    }

    // It nudges those whom it would merely brush, then those who are walking anyway, and others only to avoid removal.
    bool nudges(const Sighting& seen, const Neighbour& other) const {
        const Seconds patience = streets_.tuning.patience;
        if (length_squared(other.velocity) > squared(0.2_mps)) return car_.driver.blocked > patience;
        if (seen.clearance > -0.3_m) return car_.driver.blocked > patience / 6;
        return car_.driver.in_crowd && car_.driver.blocked > patience * 5;
    }

    // Those who walk up to the kerb will stop there, so only those who are on the road or set on crossing count.
    bool is_stepping_out(const Sighting& seen, const Neighbour& other) const {
        if (seen.inward < 0.4_mps || seen.inward * 2 < abs(seen.onward) || will_have_gone(seen, other)) return false;
        // A dog may break into a trot at any moment.
        const Speed inward = streets_.world.table<Animal>().has(other.slot) ? max(seen.inward, trot) : seen.inward;
        // To slip by in front of them, it needs the berth at which it would not slow down after all.
        const bool can_stop = braking_distance(car_.speed, car_.chassis.brakes) < seen.gap;
        const Metres run_meanwhile = (seen.clearance - (can_stop ? wide_berth : 0_m)) / inward * car_.speed;
        if (run_meanwhile > seen.gap + car_.length()) return false;
        if (!can_stop && run_meanwhile > seen.gap) return false;
        if (is_set_on_crossing(streets_.world, other.slot)) return true;
        const Surface surface = surface_at(streets_.map, other.position, other.level);
        return surface == Surface::carriageway || surface == Surface::crossing || surface == Surface::shared;
    }

    const Car& car_;
    const Course& course_;
    const Streets& streets_;
    Metres range_;
    Metres reach_;
    Hazard worst_;
    bool is_among_things_ = false;
};

}  // namespace

Hazard worst_hazard(const Car& car, const Course& course, Metres range, EntityId leader, const Streets& streets) {
    HazardScanner scanner(car, course, range, streets);
    const Box area = course.box_up_to(range, scanner.reach());
    const auto see = [&](const Neighbour& other) {
        if (other.slot != car.id.slot && (!leader || other.slot != leader.slot)) scanner.see(other);
    };
    // A parking place is clear of every lane.
    const bool keeps_to_lane = car.driver.aside == 0_m && abs(course.side_now()) < 0.35_m && car.fit == nullptr;
    if (keeps_to_lane) {
        streets.neighbours.for_each_awake(streets.centres_for(area), [&](const Neighbour& other) {
            if (other.level == car.place.level) see(other);
        });
    } else {
        streets.for_each_reaching(area, car.place.level, see);
    }
    if (const Level later = course.level_at(range); later != car.place.level) {
        streets.for_each_reaching(area, later, [&](const Neighbour& other) {
            const std::optional<Course::Bearing> bearing = course.bearing_of(other.position, scanner.reach());
            if (bearing && course.level_at(bearing->ahead) == later) see(other);
        });
    }
    return scanner.worst();
}

}  // namespace borough
