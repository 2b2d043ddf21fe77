#include "sim/city/traffic/occupancy.hpp"

#include "sim/city/traffic/assignment.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {

void Occupancy::rebuild(World& world) {
    constexpr size_t usual_most_per_car = 8;
    constexpr uint32_t fetched_ahead = 6;
    const Map& map = world.map();
    const Columns<Driver> drivers = world.table<Driver>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Columns<const Body> bodies = world.table<Body>();
    const Seconds dt = world.dt();
    for (const Occupant& occupant : std::span(occupants_).first(count_)) first_[occupant.lane.value] = no_row;
    count_ = 0;
    held_.clear();
    for (const uint32_t lane : claimed_) first_claim_[lane] = no_row;
    claimed_.clear();
    claims_.clear();
    list_sirens(world);
    RoadFits& fits = world.cache<RoadFits>();
    cars_.resize(drivers.size());
    occupants_.reserve(cars_.capacity() * usual_most_per_car + occupants_per_growth);

    for (uint32_t row = 0; row < drivers.size(); ++row) {
        fetch_lanes(map, drivers, std::min(row + fetched_ahead, drivers.size() - 1));
        const Slot slot = drivers.slot_of(row);
        const uint32_t vehicle = map.lanes.has(drivers[&Driver::lane][row]) ? vehicles.row_of(slot) : no_row;
        if (vehicle == no_row || !bodies.has(slot)) {
            cars_[row] = {};
            continue;
        }
        const Speed speed = max(vehicles[&Vehicle::speed][vehicle], 0_mps);
        cars_[row] = {speed,
                      bodies[&Body::half_length][slot],
                      drivers[&Driver::pass_left][row],
                      drivers[&Driver::stalled][row],
                      drivers[&Driver::on_lane][row],
                      drivers[&Driver::yielded][row],
                      drivers[&Driver::hold][row],
                      true,
                      map.lanes[drivers[&Driver::lane][row]].turn != Turn::none};
        if (size_class_of(cars_[row].half_length, bodies[&Body::radius][slot]) > 0)
            cars_[row].fit = fits.of(world, bodies.get(slot), drivers[&Driver::bus_lanes][row]);
        const Index<Lane> lane = drivers[&Driver::lane][row];
        cars_[row].cruise =
            min(map.lanes[lane].speed_limit * drivers[&Driver::pace][row], vehicles[&Vehicle::top_speed][vehicle]);
        if (drivers[&Driver::halt_lane][row] == lane) note_halt(drivers, row);
        if (drivers[&Driver::manoeuvre][row] > Manoeuvre::halting) {
            add_manoeuvring_car(map, drivers.get(row), row);
            continue;
        }
        // A driver measures its place when it decides, and this reckons it in between.
        Metres& along = drivers[&Driver::along][row];
        along = clamp(along + speed * dt, -10_m, world_limit);
        add_car(map, drivers, row);
        if (cars_[row].pass_left > 0_m && drivers[&Driver::junction][row])
            hold_junction(drivers[&Driver::junction][row], row);
    }
}

void Occupancy::fetch_lanes(const Map& map, Columns<const Driver> drivers, uint32_t row) const {
    const LaneWindow& route = drivers[&Driver::route][row];
    for (const Index<Lane> lane : {drivers[&Driver::lane][row], route[0], route[1]}) {
        if (!map.lanes.has(lane)) return;
        prefetch(&map.lanes[lane].length);
        prefetch(&map.lanes[lane].conflicts);
        prefetch_lane(lane);
    }
}

void Occupancy::list_sirens(const World& world) {
    const Columns<const Assignment> assignments = world.table<Assignment>();
    sirens_.clear();
    for (uint32_t row = 0; row < assignments.size(); ++row) {
        if (!assignments[&Assignment::urgent][row] || assignments[&Assignment::halts][row]) continue;
        const Slot slot = assignments.slot_of(row);
        const Body body = world.table<Body>().get(slot);
        sirens_.push_back(
            {{body.position, body.level, body.facing}, length(body.velocity), world.table<Driver>().row_of(slot)});
    }
}

// For one that parks, it is as if its tail were still at the back of the room that it will need.
void Occupancy::note_halt(Columns<const Driver> drivers, uint32_t row) {
    const Metres room = drivers[&Driver::halt_room][row];
    const Metres kept = drivers[&Driver::halt_along][row] - room;
    cars_[row].calls_at_stop = room == 0_m;
    cars_[row].dwells = drivers[&Driver::dwells][row];
    if (room > 0_m && drivers[&Driver::along][row] > kept)
        add(drivers[&Driver::lane][row], row, kept, Presence::tail, false);
}

void Occupancy::add_claims(Index<Lane> lane, uint32_t row, Metres along, bool has_leave) {
    first_claim_.resize(first_.size(), no_row);
    // In a queue it has no need yet of what it is not touching.
    const Metres notice = cars_[row].hold == Hold::leader && cars_[row].speed == 0_mps ? 0_m : sweep_notice;
    for (const auto& [swept, from, to] : cars_[row].fit->swept_from(lane)) {
        if (along + notice < from || along > to + 1_m) continue;
        if (first_claim_[swept.value] == no_row) claimed_.push_back(swept.value);
        claims_.push_back({row, first_claim_[swept.value], has_leave});
        first_claim_[swept.value] = static_cast<uint32_t>(claims_.size() - 1);
    }
}

void Occupancy::add_manoeuvring_car(const Map& map, const Driver& driver, uint32_t row) {
    SeenCar& car = cars_[row];
    car.speed = {};
    car.manoeuvres = true;
    const Metres kept = driver.manoeuvre >= Manoeuvre::turning ? kept_for_turning : 0_m;
    const Metres along = clamp(driver.along, -10_m, world_limit) - kept;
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
    claim_sweep(lane, row, along, true);
    if (along < car.half_length + 3_m && map.lanes.has(previous)) {
        add(previous, row, map.lanes[previous].length + along, Presence::tail, true);
        // In a queue beyond the junction it sweeps nothing more.
        if (along < car.half_length / 2 && car.speed > 0_mps)
            claim_sweep(previous, row, map.lanes[previous].length + along, true);
    }
    const bool has_waited_long = car.hold == Hold::priority && car.yielded > 0.5_s;

    const Metres noticed_from = car.speed * notice + car.half_length + 4_m;
    Metres ahead = map.lanes[lane].length - along;
    for (uint32_t i = 0; i < route_window && map.lanes.has(route[i]) && ahead < 1000_m; ++i) {
        const Lane& next = map.lanes[route[i]];
        if (next.outside) break;
        if (i < cleared) {
            add(route[i], row, -ahead, Presence::cleared, i + 1 < cleared);
            claim_sweep(route[i], row, is_turn(next) ? -car.half_length : -ahead, true);
        } else if (ahead > noticed_from && (i == cleared || car.yielded == 0_s || ahead > 100_m)) {
            break;
        } else if (next.conflicts.count > 0 || car.yielded > 0_s) {
            add(route[i], row, -ahead, Presence::waiting, false);
        }
        if (i >= cleared && has_waited_long)
            claim_sweep(route[i], row, is_turn(next) ? -car.half_length : -ahead, false);
        // Beyond a lane that it could wait on, what it will do is not yet anybody's concern.
        if (i >= cleared && next.turn == Turn::none && next.length > car.half_length * 2 + 1_m) break;
        ahead += next.length;
    }
}

}  // namespace borough
