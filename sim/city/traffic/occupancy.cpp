#include "sim/city/traffic/occupancy.hpp"

#include "sim/mechanics/vehicles.hpp"

namespace borough {

void Occupancy::rebuild(World& world) {
    constexpr size_t usual_most_per_car = 8;
    const Map& map = world.map();
    const Columns<Driver> drivers = world.table<Driver>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Columns<const Body> bodies = world.table<Body>();
    const Seconds dt = world.dt();
    for (const uint32_t lane : used_) first_[lane] = no_row;
    used_.clear();
    occupants_.clear();
    held_.clear();
    cars_.resize(drivers.size());
    used_.reserve(cars_.capacity() * usual_most_per_car);
    occupants_.reserve(cars_.capacity() * usual_most_per_car);

    for (uint32_t row = 0; row < drivers.size(); ++row) {
        const Slot slot = drivers.slot_of(row);
        const uint32_t vehicle = vehicles.row_of(slot);
        if (vehicle == no_row || !bodies.has(slot) || !map.lanes.has(drivers[&Driver::lane][row])) {
            cars_[row] = {};
            continue;
        }
        const Speed speed = std::max(vehicles[&Vehicle::speed][vehicle], 0_mps);
        cars_[row] = {speed,
                      bodies[&Body::half_length][slot],
                      drivers[&Driver::pass_left][row],
                      drivers[&Driver::stalled][row],
                      drivers[&Driver::on_lane][row],
                      drivers[&Driver::yielded][row],
                      drivers[&Driver::hold][row],
                      true,
                      map.lanes[drivers[&Driver::lane][row]].turn != Turn::none};
        if (drivers[&Driver::manoeuvre][row] > Manoeuvre::halting) {
            add_manoeuvring_car(map, drivers.get(row), row);
            continue;
        }
        // A driver measures its place when it decides, and this reckons it in between.
        Metres& along = drivers[&Driver::along][row];
        along = std::clamp(along + speed * dt, -10_m, world_limit);
        add_car(map, drivers, row);
        if (cars_[row].pass_left > 0_m && drivers[&Driver::junction][row])
            hold_junction(drivers[&Driver::junction][row], row);
    }
}

void Occupancy::add_manoeuvring_car(const Map& map, const Driver& driver, uint32_t row) {
    SeenCar& car = cars_[row];
    car.speed = {};
    car.manoeuvres = true;
    const Metres kept = driver.manoeuvre >= Manoeuvre::turning ? kept_for_turning : 0_m;
    const Metres along = std::clamp(driver.along, -10_m, world_limit) - kept;
    add(driver.lane, row, along, Presence::on, false);
    if (along < car.half_length + 3_m && map.lanes.has(driver.previous))
        add(driver.previous, row, map.lanes[driver.previous].length + along, Presence::tail, false);
    if (driver.junction) hold_junction(driver.junction, row);
}

void Occupancy::add_car(const Map& map, Columns<const Driver> drivers, uint32_t row) {
    constexpr Seconds notice = 7_s;
    const Index<Lane> lane = drivers[&Driver::lane][row];
    const Index<Lane> previous = drivers[&Driver::previous][row];
    const Metres along = drivers[&Driver::along][row];
    const uint32_t cleared = drivers[&Driver::cleared][row];
    const LaneWindow& route = drivers[&Driver::route][row];
    const SeenCar& car = cars_[row];

    add(lane, row, along, Presence::on, cleared > 0);
    if (along < car.half_length + 3_m && map.lanes.has(previous))
        add(previous, row, map.lanes[previous].length + along, Presence::tail, true);

    const Metres noticed_from = car.speed * notice + car.half_length + 4_m;
    Metres ahead = map.lanes[lane].length - along;
    for (uint32_t i = 0; i < route_window && map.lanes.has(route[i]) && ahead < 1000_m; ++i) {
        const Lane& next = map.lanes[route[i]];
        if (next.outside) break;
        if (i < cleared) {
            add(route[i], row, -ahead, Presence::cleared, i + 1 < cleared);
        } else if (ahead > noticed_from && (i == cleared || car.yielded == 0_s || ahead > 100_m)) {
            break;
        } else if (next.conflicts.count > 0 || car.yielded > 0_s) {
            add(route[i], row, -ahead, Presence::waiting, false);
        }
        // Beyond a lane that it could wait on, what it will do is not yet anybody's concern.
        if (i >= cleared && next.turn == Turn::none && next.length > car.half_length * 2 + 1_m) break;
        ahead += next.length;
    }
}

}  // namespace borough
