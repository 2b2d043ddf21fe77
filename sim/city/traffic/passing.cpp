#include "sim/city/traffic/passing.hpp"

#include "sim/city/traffic/detours.hpp"
#include "sim/city/traffic/junctions.hpp"
#include "sim/city/traffic/manoeuvres.hpp"

namespace borough {
namespace {

// One on each side.
constexpr uint8_t most_passes = 2;

// Round a dead end, oncoming cars would seem to be in the car's own lane.
Metres view_along_street(const Car& car, const Map& map) {
    constexpr Metres furthest = 100_m;
    if (map.lanes[car.driver.lane].turn == Turn::back) return 20_m;
    for (uint32_t i = 0; i < route_window; ++i) {
        if (map.lanes[car.driver.route[i]].turn == Turn::back)
            return clamp(distance_to_entry(car, i, map), 20_m, furthest);
    }
    return furthest;
}

// The first whose traffic could meet the car while it is out of its lane.
Index<Junction> junction_on(const Detour& detour, const Car& car, const Map& map) {
    if (const Index<Junction> here = map.lanes[car.driver.lane].junction) return here;
    const bool is_near = distance_to_entry(car, 0, map) < detour.run + car.length() * 2;
    return is_near ? map.lanes[car.driver.route[0]].junction : Index<Junction>{};
}

// Off its own path, clearance does not keep a car apart from others. So it needs the whole junction.
bool can_take(Index<Junction> junction, const Detour& detour, const Car& car, const Streets& streets) {
    const uint32_t holder = streets.occupancy.holder_of(junction);
    const bool would_wait_aside = distance_to_entry(car, car.driver.cleared, streets.map) < detour.run + 3_m;
    return (holder == no_row || holder == car.row) && !(would_wait_aside && car.driver.cleared == 0) &&
           use_of(junction, car, streets) != JunctionUse::busy;
}

// Starts on the first that is clear, if any is. Gives the best going of those that it looked at.
Going take_detour(Car& car, const Course& course, const Hazard& hazard, bool is_fixed, const Streets& streets) {
    Driver& driver = car.driver;
    auto detours = detours_round(car, course, streets.bodies.get(hazard.slot), streets.map);
    if (!detours) return Going::impassable;
    if (driver.attempts > 0) std::swap((*detours)[0], (*detours)[1]);
    const auto take = [&](const Detour& detour) {
        const Index<Junction> junction = is_fixed ? junction_on(detour, car, streets.map) : Index<Junction>{};
        if (junction && !can_take(junction, detour, car, streets)) return false;
        if (!is_free_of_traffic(car, hazard, course, detour, streets)) return false;
        driver.junction = junction;
        driver.aside = detour.side;
        driver.pass_left = detour.run;
        driver.passing = streets.world.id_of(hazard.slot);
        return true;
    };
    std::array<Going, 4> goings{Going::impassable, Going::impassable, Going::impassable, Going::impassable};
    for (size_t i = 0; i < (is_fixed ? goings.size() : 2); ++i) {
        goings[i] = rehearse(car, (*detours)[i], streets);
        if (goings[i] == Going::road && take((*detours)[i])) return Going::road;
    }
    // It mounts the kerb only when it is out of patience twice over, or when waiting could never help.
    const Going best = std::ranges::min(goings);
    const Seconds wait = is_fixed && best == Going::kerb ? streets.tuning.patience / 4 : streets.tuning.patience * 2;
    for (size_t i = 0; i < goings.size() && driver.blocked > wait; ++i) {
        if (goings[i] == Going::kerb && take((*detours)[i])) break;
    }
    return best;
}

// To the side that it is already on, by no more than a pavement could spare.
void squeeze_past(Car& car, const Hazard& hazard, const Streets& streets) {
    constexpr Metres widest_swerve = 2_m;
    const Metres berth = streets.bodies[&Body::radius][hazard.slot] + car.chassis.half_width + 0.5_m;
    const Metres side = hazard.bearing.side + (hazard.bearing.side > 0_m ? -berth : berth);
    car.driver.aside = clamp(side, -widest_swerve, widest_swerve);
    car.driver.pass_left = clamp(hazard.bearing.ahead + car.length(), 1_m, 100_m);
}

}  // namespace

bool consider_passing(Car& car, const Course& course, const Hazard& hazard, const Streets& streets) {
    const Seconds patience = streets.tuning.patience;
    Driver& driver = car.driver;
    if (hazard.kind == Hold::car && driver.may_ignore(Hold::car)) squeeze_past(car, hazard, streets);
    if (hazard.kind != Hold::obstacle && hazard.kind != Hold::person) return false;
    if (driver.overtakes || (car.fit != nullptr && hazard.kind == Hold::person && driver.blocked < patience * 2))
        return false;
    // Somebody who stands in a junction is most likely waiting to get round this very car.
    const Seconds for_person = is_turn(streets.map.lanes[driver.lane]) ? patience : 3_s;
    if (driver.blocked < (hazard.kind == Hold::person ? for_person : 1_s)) return false;
    const Body body = streets.bodies.get(hazard.slot);
    // Whoever is crossing will soon be gone.
    if (abs(cross(hazard.bearing.direction, body.velocity)) > 0.3_mps) return false;
    const bool is_fixed = hazard.kind == Hold::obstacle && length_squared(body.velocity) < squared(0.1_mps);
    // Rehearsing is dear, so it looks a few times a second.
    if (!streets.is_due(car.id, 3)) return false;
    if (driver.attempts >= most_passes) {
        // One that has no other way tries again now and then.
        if (driver.blocked < patience * 5) return is_fixed;
        driver.attempts = 0;
        driver.blocked = {};
    }
    const Course view(car, course.side_now(), view_along_street(car, streets.map), streets);
    const Going going = take_detour(car, view, hazard, is_fixed, streets);
    if (!is_fixed || driver.passing) return false;
    // It may only be too close to steer round.
    if (going == Going::impassable && hazard.gap < 2.5_m && driver.attempts == 0 && car.speed == 0_mps) {
        back_away_from(streets.world.id_of(hazard.slot), car, streets);
        return false;
    }
    // With leave it holds up a whole junction, so it does not wait long for a gap.
    const bool may_wait = going != Going::impassable && driver.cleared == 0;
    return driver.blocked > patience * (may_wait ? 5 : 1);
}

void prolong_passing(Car& car, const Course& course, const Streets& streets) {
    constexpr Metres last_stretch = 1.5_m;
    if (car.driver.pass_left == 0_m || car.driver.pass_left > last_stretch) return;
    const Point origin = course.point_at(0_m, 0_m);
    const Direction ahead = direction_of(course.point_at(car.length(), 0_m) - origin);
    const Metres run = car.length() + abs(car.driver.aside) * 4;
    streets.neighbours.for_each(Box::around(origin, run), car.place.level, [&](const Neighbour& other) {
        const Metres along = dot(ahead, other.position - origin);
        const bool is_in_lane = abs(cross(ahead, other.position - origin)) < car.chassis.half_width + other.radius;
        const bool draws_away = dot(ahead, other.velocity) > max(car.speed - 1_mps, 2_mps) && along > car.length();
        if (other.slot != car.id.slot && is_in_lane && along > -car.chassis.half_length && along < run && !draws_away)
            car.driver.pass_left = last_stretch;
    });
}

void back_away_from(EntityId obstacle, Car& car, const Streets& streets) {
    constexpr Metres room_to_steer = 4.5_m;
    Driver& driver = car.driver;
    driver.back_left = 3_m;
    if (streets.world.has<Body>(obstacle)) {
        const Body body = streets.bodies.get(obstacle.slot);
        const Direction onward = direction_of(streets.guide.place_at(streets.map, {driver.lane, driver.along}).facing);
        const Metres size = body.shape == Shape::box ? body.half_length : body.radius;
        const Metres ahead = clamp(dot(onward, body.position - car.place.at), -20_m, 20_m);
        driver.back_left = max(car.chassis.half_length + size + room_to_steer - ahead, driver.back_left);
    }
    driver.run_up = driver.back_left + 15_m;
    driver.attempts = static_cast<uint8_t>(std::min(driver.attempts + 1, int{most_passes}));
    begin_manoeuvre(driver, Manoeuvre::backing, streets.map);
}

}  // namespace borough
