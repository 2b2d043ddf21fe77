#include "sim/city/traffic/signal_detectors.hpp"

#include "sim/city/pedestrians/walker.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/mechanics/lights.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// Long enough to see a platoon coming before its green is lent to others.
constexpr Seconds detection_time = 12_s;
constexpr Metres detection_range = 160_m;
// A car that is slower than this is taken to be about to speed up.
constexpr Speed queue_speed = 4_mps;
constexpr Metres push_button_reach = 4_m;

void place_call(SignalCall& call, Seconds arrival) {
    const int32_t seconds = std::max(arrival.raw, 0) / fixed_one;
    call = {std::min(call.first, seconds), std::max(call.last, seconds)};
}

// Along its route, as far as the first light that will stop it.
void detect_driver(const World& world, Columns<const Driver> drivers, uint32_t row, Speed speed,
                   std::span<SignalCall> calls) {
    const Map& map = world.map();
    const LaneWindow& route = drivers[&Driver::route][row];
    const uint32_t cleared = drivers[&Driver::cleared][row];
    // Where junctions are close together, it may wait for a light a long way off.
    const bool waits_for_light = drivers[&Driver::hold][row] == Hold::signal;
    const Speed pace = max(speed, queue_speed);
    const Metres range = waits_for_light ? detection_range : min(pace * detection_time, detection_range);
    Metres ahead = map.lanes[drivers[&Driver::lane][row]].length - drivers[&Driver::along][row];
    for (uint32_t i = 0; i < route_window && ahead < range && map.lanes.has(route[i]); ++i) {
        const Lane& lane = map.lanes[route[i]];
        if (lane.outside) return;
        if (lane.signal) {
            const bool stops_here = i >= cleared && light_of(world, lane.signal).light != Light::green;
            place_call(calls[lane.signal.value],
                       stops_here && waits_for_light && speed < queue_speed ? 0_s : ahead / pace);
            if (stops_here) return;
        }
        ahead += min(lane.length, detection_range);
    }
}

void detect_drivers(const World& world, std::span<SignalCall> calls) {
    const Columns<const Driver> drivers = world.table<Driver>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    for (uint32_t row = 0; row < drivers.size(); ++row) {
        const uint32_t vehicle = vehicles.row_of(drivers.slot_of(row));
        if (vehicle != no_row && world.map().lanes.has(drivers[&Driver::lane][row]))
            detect_driver(world, drivers, row, vehicles[&Vehicle::speed][vehicle], calls);
    }
}

void detect_walkers(const World& world, const SignalPlans& plans, std::span<SignalCall> calls) {
    const Map& map = world.map();
    const Columns<const Walker> walkers = world.table<Walker>();
    const Index<Walkway>* nexts = walkers[&Walker::next];
    for (uint32_t row = 0; row < walkers.size(); ++row) {
        if (!map.walkways.has(nexts[row])) continue;
        const Index<Signal> signal = plans.signal_of_walkway[nexts[row].value];
        if (!signal || !map.walkways.has(walkers[&Walker::way][row])) continue;
        const Walkway& way = map.walkways[walkers[&Walker::way][row]];
        const bool has_set_off = way.crossing == map.walkways[nexts[row]].crossing;
        const bool is_at_kerb = walkers[&Walker::furthest][row] > way.length - push_button_reach;
        if (is_at_kerb && !has_set_off) place_call(calls[signal.value], 0_s);
    }
}

// A player has no route, so its car calls the lines that it is heading for.
void detect_player_car(const Body& car, const SignalPlans& plans, std::span<SignalCall> calls) {
    const Direction heading = direction_of(car.facing);
    const Speed pace = max(dot(car.velocity, heading), queue_speed);
    const Metres range = min(pace * detection_time, detection_range);
    plans.stop_line_index.for_each(Box::around(car.position, range), [&](uint32_t index) {
        const StopLine& line = plans.stop_lines[index];
        const Metres ahead = dot(line.at - car.position, line.direction);
        const bool is_in_line = abs(cross(line.direction, line.at - car.position)) < 3_m + ahead / 8;
        const bool approaches = ahead > -car.half_length && dot(heading, line.direction) > 0.7_x;
        if (line.level == car.level && is_in_line && approaches) place_call(calls[line.signal.value], ahead / pace);
    });
}

void detect_player_on_foot(const Map& map, const Body& body, const SignalPlans& plans, std::span<SignalCall> calls) {
    map.walkway_index().for_each(Box::around(body.position, push_button_reach), [&](uint32_t way) {
        const Index<Signal> signal = plans.signal_of_walkway[way];
        if (!signal) return;
        const Crossing& crossing = map.crossings[map.walkways[way].crossing];
        const bool is_at_kerb = within(body.position, crossing.from, push_button_reach) ||
                                within(body.position, crossing.to, push_button_reach);
        if (is_at_kerb && crossing.level == body.level) place_call(calls[signal.value], 0_s);
    });
}

void detect_players(const World& world, const SignalPlans& plans, std::span<SignalCall> calls) {
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId player = players[&Player::entity][row];
        if (!world.has<Body>(player)) continue;
        if (const EntityId car = vehicle_driven_by(world, player); world.has<Body>(car)) {
            detect_player_car(world.get<Body>(car), plans, calls);
        } else if (const Body body = world.get<Body>(player); !body.indoors) {
            detect_player_on_foot(world.map(), body, plans, calls);
        }
    }
}

}  // namespace

void detect_calls(const World& world, const SignalPlans& plans, std::span<SignalCall> calls) {
    detect_drivers(world, calls);
    detect_walkers(world, plans, calls);
    detect_players(world, plans, calls);
}

}  // namespace borough
