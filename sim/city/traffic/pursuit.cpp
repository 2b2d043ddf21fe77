#include "sim/city/traffic/pursuit.hpp"

#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/pursuit_lines.hpp"
#include "sim/city/traffic/pursuit_way.hpp"
#include "sim/city/traffic/road_search.hpp"
#include "sim/city/traffic/swept_path.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough {
namespace {

constexpr Speed usual_pursuit_speed = 28_mps;
constexpr Speed returning_speed = 5_mps;
constexpr Speed nosing_speed = 0.38_mps;  // too slow to hurt
constexpr Seconds longest_return = 60_s;
constexpr Seconds run_up_time = 2.5_s;
constexpr Metres kept_from_target = 2_m;

Controls controls_toward(Speed wanted, Ratio steering, Speed speed, const Chassis& chassis) {
    if (speed < -0.1_mps || wanted < 0.1_mps) return {0_x, 1_x, steering};
    const Acceleration change = (wanted - speed) * 8_hz;
    if (change >= 0_mps2) return {clamp(change / chassis.engine, 0.001_x, 1_x), 0_x, steering};
    return {0_x, min(-change / chassis.brakes, 1_x), steering};
}

// It swings its nose toward the way. Each time that it has to back again, it tries the next way of doing so.
Controls back_away(Pursuer& pursuer, Car& car, Ratio toward_way, const Streets& streets) {
    const Ratio lock = abs(toward_way) < 0.2_x ? 0_x : (toward_way < 0_x ? 1_x : -1_x);
    const std::array choices{lock, 0_x, 0.7_x, -0.7_x};
    for (size_t i = 0; i < choices.size(); ++i) {
        const Arc arc{Gear::reverse, choices[(i + (pursuer.setbacks - 1U) / 2) % choices.size()]};
        const FreeRun run = free_run_among_walls(car, arc, streets);
        if (run.room > 0.3_m) return edge_along(car, arc, run, streets);
    }
    pursuer.backing = {};
    return {.brake = 1_x};
}

// A slow target that is close beside it is inside its tightest turn.
bool would_circle(const Car& car, const Body& target) {
    const Offset apart = target.position - car.place.at;
    const Direction ahead = direction_of(car.place.facing);
    const bool is_beside = abs(cross(ahead, apart)) > dot(ahead, apart);
    return is_beside && length(apart) < car.length() * 2 && length(target.velocity) < 3_mps;
}

// Gives whether it stands at the end of its way.
bool follow_way(World& world, Pursuer& pursuer, Car& car, const Haste& haste, const Streets& streets) {
    car.driver.parked = car.driver.strays = true;
    join_lane(car.driver, streets.map, {});
    Controls controls{.brake = 1_x};
    const DrivingLine line =
        pursuer.count < 2 ? DrivingLine{.has_arrived = true} : best_line(pursuer, car, haste, streets);
    const Speed speed = forward_speed(motion_of(streets.bodies, car.id.slot));
    // With people round the target, a few metres more are not worth shunting for.
    const bool is_near_end = pursuer.count >= 2 && pursuer.count < way_points &&
                             within(car.place.at, pursuer.way[pursuer.count - 1], haste.stops_short + 4_m);
    const bool is_there = haste.stops_short > 0_m && (line.has_arrived || is_near_end);
    const bool gets_nowhere = !is_there && speed < 0.25_mps && pursuer.backing == 0_s;
    pursuer.stuck = gets_nowhere ? min(pursuer.stuck + streets.interval, 60_s) : 0_s;
    if (speed > 4_mps) pursuer.setbacks = 0;
    if (pursuer.stuck > (line.waits_for_person ? 2.5_s : 0.7_s)) {
        pursuer.setbacks = static_cast<uint8_t>(pursuer.setbacks % 8 + 1);
        pursuer.backing = haste.stops_short < 0_m ? run_up_time : 1.2_s + 0.3_s * int32_t{pursuer.setbacks};
    }
    if (pursuer.backing > 0_s) {
        pursuer.backing = max(pursuer.backing - streets.interval, 0_s);
        controls = back_away(pursuer, car, line.steering, streets);
    } else if (pursuer.count >= 2) {
        pursuer.aside = line.aside;
        const Speed least = line.waits_for_person && !is_there ? nosing_speed : 0_mps;
        controls = controls_toward(max(line.speed, least), line.steering, speed, car.chassis);
    }
    set_controls(world.table<Vehicle>(), streets.vehicles.row_of(car.id.slot), controls, false);
    world.put(car.id, pursuer);
    return is_there && car.speed < standing_speed;
}

}  // namespace

std::optional<Status> pursue(World& world, Car& car, const Task& task, const Streets& streets) {
    if (!world.has<Body>(task.target) || !is_living(world, task.target)) return Error{"the target has gone"};
    const EntityId vehicle = vehicle_of(world, task.target);
    const EntityId quarry = vehicle ? vehicle : task.target;
    if (quarry == car.id) return Error{"the target is in the car"};
    const Body target = world.get<Body>(quarry);
    const Metres away = distance(car.place.at, target.position);
    Pursuer pursuer = world.has<Pursuer>(car.id) ? world.get<Pursuer>(car.id) : Pursuer{};
    if (world.tick() >= pursuer.plan_at) {
        const bool is_near = away < 30_m && !is_at_rest(target.velocity);
        pursuer.plan_at = world.after(is_near ? 0.2_s : 1_s);
        // To hit it, the car makes for where the two will meet.
        const Seconds lead = task.ram ? min(away / max(car.speed, 10_mps), 1_s) : 0_s;
        const Point aim = streets.map.bounds().nearest(target.position + target.velocity * lead);
        plan_way_to(pursuer, car, {aim, level_after(streets.map, target.position, aim, target.level)}, quarry, streets);
    }
    pursuer.gives_up_at = 0;

    const Speed top = min(task.speed > 0_mps ? task.speed : usual_pursuit_speed, car.chassis.top_speed);
    const bool ends_at_target = pursuer.count >= 2 && within(pursuer.way[pursuer.count - 1], target.position,
                                                             3_m + length(target.velocity) * 1.2_s);
    Haste haste{max(top, 0.1_mps), car.chassis.half_length, 0_mps};
    if (ends_at_target && task.ram) {
        if (pursuer.backing == 0_s && would_circle(car, target)) {
            pursuer.setbacks = 1;
            pursuer.backing = run_up_time;
        }
        haste = {haste.top, -1_m, haste.top, quarry};
    } else if (ends_at_target) {
        haste.stops_short = car.chassis.half_length + max(target.half_length, target.radius) + kept_from_target;
        haste.at_end = max(dot(direction_of(car.place.facing), target.velocity), 0_mps);
    }
    car.assignment->halts = follow_way(world, pursuer, car, haste, streets);
    return std::nullopt;
}

bool return_to_road(World& world, Car& car, const Streets& streets) {
    Pursuer pursuer = world.has<Pursuer>(car.id) ? world.get<Pursuer>(car.id) : Pursuer{};
    if (pursuer.gives_up_at == 0) pursuer = {.gives_up_at = world.after(longest_return)};
    const auto is_in_lane = [&](const LaneFoot& foot) {
        return foot.gap < 0.8_m && dot(direction_of(foot.place.facing), direction_of(car.place.facing)) > 0.9_x;
    };
    const bool is_back =
        car.speed < returning_speed * 2 && std::ranges::any_of(nearest_feet(world, car.place, 1_m), is_in_lane);
    if (world.tick() >= pursuer.plan_at) {
        pursuer.plan_at = world.after(1_s);
        plan_way_to_road(pursuer, car, streets);
    }
    if (is_back || pursuer.count < 2 || world.tick() >= pursuer.gives_up_at) {
        world.table<Pursuer>().untyped().detach(car.id.slot);
        car.driver.strays = false;
        return false;
    }
    follow_way(world, pursuer, car, {returning_speed, 0.5_m, 0_mps}, streets);
    return true;
}

}  // namespace borough
