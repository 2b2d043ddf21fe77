#include "sim/city/traffic/making_way.hpp"

#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres siren_range = 55_m;
constexpr Speed pulling_over_speed = 2.5_mps;

// In front of it, or still beside it.
bool is_in_path_of(const Siren& siren, const Place& place) {
    if (place.level != siren.place.level || !within(place.at, siren.place.at, siren_range)) return false;
    const Direction ahead = direction_of(siren.place.facing);
    const Offset apart = place.at - siren.place.at;
    const Metres along = dot(ahead, apart);
    return along > -4_m && abs(cross(ahead, apart)) < 6_m + along / 5;
}

bool is_nose_to_nose(const Siren& siren, const Car& car) {
    const Direction ahead = direction_of(car.place.facing);
    const Offset apart = siren.place.at - car.place.at;
    const bool is_close_ahead = dot(ahead, apart) > 0_m && dot(ahead, apart) < car.chassis.half_length + 12_m;
    return is_close_ahead && abs(cross(ahead, apart)) < 3_m && dot(ahead, direction_of(siren.place.facing)) < -0.5_x;
}

// With two wheels on the pavement if nothing and nobody is there. One in an inner lane goes the other way.
Metres side_to_pull_to(const Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Lane& lane = map.lanes[car.driver.lane];
    const bool is_on_right = map.facts.drive_on == Side::right;
    const bool is_inner = bool{is_on_right ? lane.right : lane.left};
    const int32_t sign = is_on_right == is_inner ? 1 : -1;
    const Metres within_lane = clamp(lane.width / 2 - car.chassis.half_width, 0_m, 1_m);
    if (is_inner) return within_lane * sign;
    const Place line = streets.guide.place_at(map, {car.driver.lane, car.driver.along});
    const Direction ahead = direction_of(line.facing);
    const Metres over_kerb = within_lane + 0.5_m;
    const Point from = line.at + left_of(ahead) * (over_kerb * sign);
    const Point to = from + ahead * (car.length() + 4_m + car.speed * 1.5_s);
    const Metres radius = car.chassis.half_width + 0.15_m;
    bool is_free = way_is_clear(map, from, to, line.level, radius) &&
                   !streets.standing.stand_between(from, to, line.level, radius);
    streets.neighbours.for_each(Box::spanning(from, to, radius + 1_m), line.level, [&](const Neighbour& other) {
        const Point nearest = nearest_on_segment(other.position, from, to);
        is_free = is_free && !(other.is_character && within(other.position, nearest, radius + 1_m));
    });
    return (is_free ? over_kerb : within_lane) * sign;
}

}  // namespace

std::optional<Acceleration> make_way(Car& car, Metres side, const Streets& streets) {
    Driver& driver = car.driver;
    const std::span<const Siren> sirens = streets.occupancy.sirens();
    const auto concerns_it = [&](const Siren& siren) {
        return siren.row != car.row && is_in_path_of(siren, car.place);
    };
    const auto siren = std::ranges::find_if(sirens, concerns_it);
    if (siren == sirens.end() || (car.assignment && car.assignment->urgent) || driver.pass_left > 0_m)
        return std::nullopt;
    const bool is_in_junction = is_turn(streets.map.lanes[driver.lane]);
    if (!is_in_junction) driver.aside = side_to_pull_to(car, streets);
    // It leaves one that faces it the room to steer round.
    if (is_nose_to_nose(*siren, car)) return -car.tuning.braking * 2;
    // Where it cannot get by, to stand still would only hold it up.
    const bool is_held_up = siren->speed < 1.5_mps && within(siren->place.at, car.place.at, 30_m);
    if (is_held_up) driver.haste = max(driver.haste, 4_s);
    if (is_in_junction || driver.haste > 0_s || siren->speed < 1.5_mps) return unhindered;
    const bool is_aside = abs(side - driver.aside) < 0.2_m;
    const Speed wanted = is_aside ? 0_mps : pulling_over_speed;
    return max((wanted - car.speed) * 2_hz - (is_aside ? 0.3_mps2 : 0_mps2), -car.tuning.braking * 1.3_x);
}

bool is_barred_by_siren(const Car& car, Index<Lane> turn, const Streets& streets) {
    if (streets.occupancy.sirens().empty() || car.is_urgent() || !is_turn(streets.map.lanes[turn])) return false;
    const Junction& junction = streets.map.junctions[streets.map.lanes[turn].junction];
    return std::ranges::any_of(streets.occupancy.sirens(), [&](const Siren& siren) {
        return siren.speed > 1.5_mps && is_in_path_of(siren, {junction.at, junction.level});
    });
}

}  // namespace borough
