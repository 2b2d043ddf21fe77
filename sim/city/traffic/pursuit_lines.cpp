#include "sim/city/traffic/pursuit_lines.hpp"

#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/swept_path.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough {
namespace {

constexpr std::array sidesteps{0.7_m, 1.4_m, 2.1_m, 2.9_m, 3.7_m, 4.7_m, 6_m, 7.5_m, 10_m};
constexpr Metres widest_line = 10_m;
constexpr Seconds furthest_forecast = 2.5_s;
// A line that ends at something is reckoned to go on at this.
constexpr Speed pace_when_blocked = 0.8_mps;

struct Obstacle {
    Body body;
    bool is_person;
    Metres reach;  // between centres, beyond which it is of no concern
    Metres gap;    // as things stand
};

// How fast the car may be going at one point of a line.
struct Passing {
    Speed speed = 100_mps;
    bool is_blocked = false;
    bool is_person = false;
};

class Rehearsal {
public:
    Rehearsal(const Pursuer& pursuer, const Car& car, const Haste& haste, const Streets& streets)
        : way_(std::span(pursuer.way).first(pursuer.count)),
          car_(car),
          haste_(haste),
          streets_(streets),
          braking_(car.chassis.brakes * 0.55_x),
          start_(streets.bodies.get(car.id.slot)),
          starts_at_wall_(touches_wall(start_, streets.map)) {
        limit_speeds();
        for (uint32_t i = 1; i + 1 < way_.size() && i < way_points / 3; ++i)
            first_ = miss(i, car.place.at) < miss(first_, car.place.at) ? i : first_;
        horizon_ = min(braking_distance(car.speed, braking_) + car.speed * 1_s + 16_m, 75_m);
        list_obstacles();
    }

    // With no `aside` it goes straight on.
    DrivingLine drive(std::optional<Metres> aside) const {
        DrivingLine line{aside.value_or(0_m), {}, aside ? haste_.top : 0_mps};
        Body box = start_;
        Speed speed = car_.speed;
        uint32_t piece = first_;
        const Metres from = progress(piece, box.position);
        Metres reached = from;
        for (Metres run; run < horizon_;) {
            while (piece + 2 < way_.size() && miss(piece + 1, box.position) <= miss(piece, box.position)) ++piece;
            reached = progress(piece, box.position);
            const bool heads_for_end = dot(direction_of(box.facing), way_.back() - box.position) > 0_m ||
                                       within(box.position, way_.back(), haste_.stops_short);
            if (end_ - reached <= haste_.stops_short && (heads_for_end || haste_.stops_short < 0_m)) {
                line.speed = min(line.speed, speed_before(haste_.at_end, run - 0.5_m));
                line.has_arrived = run == 0_m;
                line.free = horizon_;
                return line;
            }
            const Ratio wanted = aside ? steer(box, reached, speed, *aside) : 0_x;
            const Ratio steering = within_grip(wanted, speed);
            if (run == 0_m) line.steering = steering;
            const Metres step = run < 1.5_m ? 0.3_m : (speed < 6_mps ? 0.75_m : 1.5_m);
            const Point before = box.position;
            roll(box, car_.chassis, steering, step);
            box.level = level_after(streets_.map, before, box.position, box.level);

            const Passing passing = pass(box, line.time, run);
            const Speed most = std::min(
                {passing.speed, limits_[piece + 1], cornering_speed(abs(wanted) / car_.chassis.turning_radius)});
            const Speed excess = slowest_after(car_.speed, run - car_.speed * 0.1_s) - passing.speed;
            line.peril = max(line.peril, excess * (passing.is_person ? 3 : 1) / (passing.is_blocked ? 1 : 4));
            line.speed =
                min(line.speed, speed_before(most, passing.is_blocked ? run - 0.25_m - car_.speed * 0.15_s : run));
            if (passing.is_blocked && most < pace_when_blocked) {
                line.waits_for_person = passing.is_person;
                break;
            }
            const Speed fastest = sqrt(speed * speed + car_.chassis.engine * step * 2);
            speed = std::max({min(most, fastest), slowest_after(speed, step), pace_when_blocked});
            line.time += step / speed;
            line.free = run += step;
        }
        const Metres undone = min(from + horizon_, end_ - haste_.stops_short) - reached;
        line.time += max(undone, 0_m) / (line.free < horizon_ ? pace_when_blocked : max(speed, 3_mps));
        return line;
    }

    // Such a line could hardly be bettered.
    bool is_unhindered(const DrivingLine& line) const {
        return line.free >= horizon_ && line.peril == 0_mps &&
               line.speed > min(car_.speed + 2_mps, haste_.top - 0.1_mps) &&
               line.time * max(car_.speed, 5_mps) < horizon_;
    }

private:
    int64_t miss(uint32_t piece, Point at) const {
        return length_squared(nearest_on_segment(at, way_[piece], way_[piece + 1]) - at);
    }
    Direction direction_along(uint32_t piece) const { return direction_of(way_[piece + 1] - way_[piece]); }
    Metres progress(uint32_t piece, Point at) const {
        return way_spacing * static_cast<int32_t>(piece) + dot(direction_along(piece), at - way_[piece]);
    }

    Speed speed_before(Speed then, Metres room) const { return sqrt(then * then + braking_ * max(room, 0_m) * 2); }
    Speed slowest_after(Speed now, Metres run) const {
        return sqrt(max(now * now - car_.chassis.brakes * 1.8_x * max(run, 0_m), 0_mps * 0_mps));
    }
    // More lock than its tyres can follow would make it skid.
    Ratio within_grip(Ratio steering, Speed speed) const {
        const Speed least = max(speed, 2_mps);
        const Ratio most = car_.chassis.grip * 0.9_x * car_.chassis.turning_radius / (least * least);
        return clamp(steering, -most, most);
    }
    // Well within what its tyres hold.
    Speed cornering_speed(Quantity<-1, 0> curvature) const {
        return sqrt(car_.chassis.grip * 0.7_x / max(curvature, 0.004_x / 1_m));
    }

    void limit_speeds() {
        const auto last = static_cast<uint32_t>(way_.size() - 1);
        end_ = way_spacing * static_cast<int32_t>(last - 1) + distance(way_[last - 1], way_[last]);
        limits_[last] = haste_.top;
        for (uint32_t i = last; i-- > 0;) {
            const Angle bend =
                angle_of(direction_along(std::min(i + 1, last - 1))) - angle_of(direction_along(std::max(i, 1U) - 1));
            const Speed in_bend = max(cornering_speed(abs(radians_of(bend)) / (way_spacing * 2)), 4_mps);
            limits_[i] = std::min({haste_.top, in_bend, speed_before(limits_[i + 1], way_spacing)});
        }
    }

    void list_obstacles() {
        Box area = Box::around(car_.place.at, 0_m);
        for (uint32_t i = first_; i < way_.size() && way_spacing * static_cast<int32_t>(i - first_) < horizon_ + 5_m;
             ++i)
            area = {{min(area.low.x, way_[i].x), min(area.low.y, way_[i].y)},
                    {max(area.high.x, way_[i].x), max(area.high.y, way_[i].y)}};
        const auto note = [&](const Neighbour& other) {
            if (other.slot == car_.id.slot || streets_.world.id_of(other.slot) == haste_.ignored ||
                !streets_.bodies.has(other.slot))
                return;
            const Body body = streets_.bodies.get(other.slot);
            const Metres size = body.radius + (body.shape == Shape::box ? body.half_length : 0_m);
            const Direction ahead = direction_of(start_.facing);
            const Offset apart = body.position - start_.position;
            // One that follows will keep its own distance.
            if (!other.is_character && dot(ahead, apart) < -size && abs(cross(ahead, apart)) < 1.5_m &&
                dot(ahead, direction_of(body.facing)) > 0.9_x)
                return;
            const Metres reach = size + car_.chassis.half_length + (other.is_character ? 6_m : 2_m);
            obstacles_.push_back({body, other.is_character, reach, gap_between(start_, body)});
        };
        streets_.neighbours.for_each(Box::spanning(area.low, area.high, widest_line + 8_m),
                                     [&](const Neighbour& other) {
                                         if (other.kind != BodyKind::driven) note(other);
                                     });
        streets_.neighbours.for_each_vehicle(Box::spanning(area.low, area.high, widest_line + 25_m), note);
    }

    // Pure pursuit. The line closes in on the way toward its end.
    Ratio steer(const Body& box, Metres reached, Speed speed, Metres aside) const {
        const Metres look =
            clamp(2.2_m + speed * 0.45_s, car_.chassis.half_length + 0.8_m, 14_m + car_.chassis.half_length);
        const Metres along = clamp(reached + look, 0_m, end_ + 1_m);
        const auto piece = std::min<uint32_t>(static_cast<uint32_t>(along.raw / way_spacing.raw),
                                              static_cast<uint32_t>(way_.size() - 2));
        const Direction onward = direction_along(piece);
        const Metres widest = haste_.stops_short < 0_m ? max(end_ - along, 0_m) : widest_line;
        const Point aim = way_[piece] + onward * (along - way_spacing * static_cast<int32_t>(piece)) +
                          left_of(onward) * clamp(aside, -widest, widest);
        const Direction facing = direction_of(box.facing);
        const Offset to_aim = aim - box.position + facing * car_.chassis.pivot();
        const Metres side = cross(facing, to_aim);
        if (dot(facing, to_aim) < 0_m) return side < 0_m ? -1_x : 1_x;
        const Metres away = max(length(to_aim), 1_m);
        return clamp(side / away * (car_.chassis.turning_radius * 2 / away), -1_x, 1_x);
    }

    // Round the end of a ramp, which level the car will be on is too close to call.
    bool could_meet(const Body& box, const Obstacle& obstacle) const {
        const Body& other = obstacle.body;
        if (streets_.neighbours.seams().join(box.position, box.level, other.position, other.level)) return true;
        bool is_by_ramp = false;
        streets_.map.ramp_index().for_each(Box::around(other.position, 4_m), [&](uint32_t index) {
            const Ramp& ramp = streets_.map.ramps[index];
            is_by_ramp =
                is_by_ramp || std::minmax(ramp.left_level, ramp.right_level) == std::minmax(box.level, other.level);
        });
        return obstacle.is_person && is_by_ramp;
    }

    // It passes people so slowly that it could stop if they turned and stepped in front of it.
    Passing pass(const Body& box, Seconds time, Metres run) const {
        const auto is_near_wall = [&](Metres margin) {
            Body grown = box;
            grown.radius += margin;
            grown.half_length += margin;
            return touches_wall(grown, streets_.map);
        };
        if (!streets_.map.bounds().contains(box.position)) return {0_mps, true};
        Passing passing;
        if (is_near_wall(0.35_m)) {
            const bool scrapes_free = starts_at_wall_ && run < 1_m;
            if (is_near_wall(min(run / 16, 0.12_m))) return {scrapes_free ? 1_mps : 0_mps, !scrapes_free};
            passing.speed = 5_mps;
        }
        for (const Obstacle& obstacle : obstacles_) {
            Body later = obstacle.body;
            later.position = world_box.nearest(later.position + later.velocity * min(time, furthest_forecast));
            if (!within(box.position, later.position, obstacle.reach) || !could_meet(box, obstacle)) continue;
            Metres gap = gap_between(box, later);
            // They may as well stop where they are.
            if (obstacle.is_person || length_squared(later.velocity) < squared(3_mps))
                gap = min(gap, gap_between(box, obstacle.body));
            const bool moves = length_squared(later.velocity) > squared(1_mps);
            const Metres margin = obstacle.is_person ? 0.3_m : (moves ? 0.45_m : 0.15_m);
            const Metres least = min(margin, obstacle.gap - 0.02_m);
            const bool is_blocked = gap < least;
            const Speed onward = obstacle.is_person ? 0_mps : max(dot(direction_of(box.facing), later.velocity), 0_mps);
            const bool is_behind =
                dot(direction_of(box.facing), later.position - box.position) < -car_.chassis.half_length;
            if (is_behind && !is_blocked) continue;
            const Speed beside =
                obstacle.is_person ? 0.4_mps + max(gap - 0.3_m, 0_m) * 5_hz : 2_mps + clamp(gap, 0_m, 4_m) * 14_hz;
            const bool is_ahead =
                dot(direction_of(box.facing), later.position - box.position) > car_.chassis.half_length;
            const Speed most = is_blocked ? (is_ahead ? onward * 0.8_x : 0_mps) : onward + beside;
            if (most < passing.speed) passing = {most, is_blocked, obstacle.is_person};
        }
        return passing;
    }

    std::span<const Point> way_;
    const Car& car_;
    const Haste& haste_;
    const Streets& streets_;
    Acceleration braking_;
    Body start_;
    bool starts_at_wall_;
    std::array<Speed, way_points> limits_{};
    std::vector<Obstacle> obstacles_;
    uint32_t first_ = 0;
    Metres end_;
    Metres horizon_;
};

}  // namespace

DrivingLine best_line(const Pursuer& pursuer, const Car& car, const Haste& haste, const Streets& streets) {
    const Rehearsal rehearsal(pursuer, car, haste, streets);
    DrivingLine best = rehearsal.drive(0_m);
    if (best.has_arrived || (pursuer.aside == 0_m && rehearsal.is_unhindered(best))) return best;
    // It keeps near its way, and does not swerve for a small gain.
    const auto cost = [&](const DrivingLine& line) {
        return line.time + line.peril / 0.1_mps2 + abs(line.aside) / 16_mps + abs(line.aside - pursuer.aside) / 20_mps;
    };
    for (const Metres sidestep : sidesteps) {
        for (const Metres aside : {sidestep, -sidestep}) {
            const DrivingLine line = rehearsal.drive(aside);
            if (cost(line) < cost(best)) best = line;
        }
    }
    if (best.peril == 0_mps) return best;
    const DrivingLine straight_on = rehearsal.drive(std::nullopt);
    return straight_on.peril < best.peril ? straight_on : best;
}

}  // namespace borough
