#include "sim/city/traffic/leaders.hpp"

namespace borough {
namespace {

// Turns that leave one lane have no conflict, so cars follow each other on them for as long as they run together.
void follow_sister_turns(const Car& car, const Streets& streets, Leader& leader) {
    const Map& map = streets.map;
    const Driver& driver = car.driver;
    if (!is_turn(map.lanes[driver.lane]) || !map.lanes.has(driver.previous)) return;
    for (const LaneLink& sister : map.lane_links[map.lanes[driver.previous].next]) {
        if (sister.lane == driver.lane) continue;
        streets.occupancy.for_each(sister.lane, [&](const Occupant& other, const SeenCar& seen) {
            const Metres gap = other.along - driver.along - car.chassis.half_length - seen.half_length;
            if (other.presence != Presence::on || other.along <= driver.along || gap >= leader.gap) return;
            const Metres along = min(other.along, map.lanes[driver.lane].length);
            const Point there = streets.bodies[&Body::position][streets.drivers.slot_of(other.row)];
            const Metres near = car.chassis.half_width * 2 + (seen.speed > 3_mps ? 2.2_m : 0.5_m);
            if (within(streets.guide.place_at(map, {driver.lane, along}).at, there, near))
                leader = {other.row, gap, seen.speed, true};
        });
    }
}

}  // namespace

Leader find_leader(const Car& car, Metres range, const Streets& streets) {
    const Driver& driver = car.driver;
    Leader leader;
    follow_sister_turns(car, streets, leader);
    Index<Lane> lane = driver.lane;
    Metres start = -driver.along;
    for (uint32_t i = 0;; ++i) {
        streets.occupancy.for_each(lane, [&](const Occupant& other, const SeenCar& seen) {
            const bool merging = other.presence == Presence::cleared;
            if (other.row == car.row || other.presence == Presence::waiting || (merging && i > driver.cleared)) return;
            const Metres ahead = start + other.along;
            const Metres gap = ahead - car.chassis.half_length - seen.half_length;
            // Out of its lane, only what is in front of its windscreen counts. One that overtakes it is not ahead yet.
            if ((driver.overtakes && i == 0) || (seen.pass_left > 0_m && gap < 0_m && seen.speed > car.speed)) return;
            if (std::pair(ahead, other.row) > std::pair(0_m, car.row) && gap < leader.gap)
                leader = {other.row, gap, seen.speed, merging};
        });
        start += streets.map.lanes[lane].length;
        // Turns may run together long before they merge, so it looks as far as it has leave to go.
        const bool is_far = start > min(range, leader.gap + 20_m) && (i >= driver.cleared || start > 500_m);
        if (is_far || i == route_window) return leader;
        lane = driver.route[i];
    }
}

}  // namespace borough
