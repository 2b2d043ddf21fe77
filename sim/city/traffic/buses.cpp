#include "sim/city/traffic/buses.hpp"

#include "sim/city/traffic/berths.hpp"
#include "sim/city/traffic/car.hpp"
#include "sim/city/traffic/edge.hpp"
#include "sim/city/traffic/errands.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

constexpr Seconds conductor_interval = 0.5_s;
constexpr Seconds shortest_dwell = 5_s;
constexpr Seconds longest_dwell = 20_s;
constexpr Metres seen_coming = 400_m;
constexpr uint32_t most_waiting = 4;

// One bus's decision.
class Conductor {
public:
    Conductor(World& world, const Streets& streets, EntityId id)
        : world_(world),
          map_(world.map()),
          car_(car_at(streets, world.row_of<Driver>(id))),
          bus_(world.get<Bus>(id)),
          random_(world.random(id, "bus")) {}

    void decide() {
        const bool is_on_duty = !car_.assignment && car_.driver.haste == 0_s && map_.lanes.has(car_.driver.lane);
        if (!is_on_duty) {
            leave_stop();
        } else if (!map_.bus_lines.has(bus_.line) || bus_.call >= map_.bus_lines[bus_.line].calls.count) {
            if (world_.tick() >= bus_.until) choose_line();
        } else if (bus_.arrived_at != 0) {
            dwell();
        } else {
            drive_to_stop();
        }
        world_.put(car_.id, bus_);
        world_.put(car_.id, car_.driver);
    }

private:
    Index<BusStop> stop_of(Index<BusLine> line, uint32_t call) const {
        return map_.bus_calls[map_.bus_lines[line].calls][call].stop;
    }
    Index<BusStop> next_stop() const { return stop_of(bus_.line, bus_.call); }

    // One that must stay on the map must be able to get away again too.
    bool can_reach(const BusStop& stop) {
        const RoadAccess access = car_.access(map_);
        const uint32_t own = access.circuit_of(car_.driver.lane);
        const uint32_t theirs = access.circuit_of(stop.lane);
        if (!access.admits(stop.lane) || (theirs != no_circuit && theirs == own)) return access.admits(stop.lane);
        if (must_stay(world_, car_.id) && (own != no_circuit || theirs == no_circuit)) return false;
        if (stop.lane == car_.driver.lane) return stop.along > car_.driver.along - 3_m;
        if (ahead_.empty()) ahead_ = access.lanes_ahead(car_.driver.lane);
        return ahead_[stop.lane.value];
    }

    // Of a few lines, the one with the nearest stop that is not its last.
    void choose_line() {
        constexpr int draws = 4;
        std::tuple<int64_t, Index<BusLine>, uint8_t> best{INT64_MAX, {}, 0};
        for (int i = 0; i < draws; ++i) {
            const Index<BusLine> line{random_.below(map_.bus_lines.size())};
            for (uint8_t call = 0; call + 1U < map_.bus_lines[line].calls.count; ++call) {
                const BusStop& stop = map_.bus_stops[stop_of(line, call)];
                if (can_reach(stop) && !within(stop.at, car_.place.at, 30_m))
                    best = std::min(best, {length_squared(stop.at - car_.place.at), line, call});
            }
        }
        bus_ = {std::get<1>(best), std::get<2>(best)};
        if (!bus_.line) bus_.until = world_.after(10_s);
    }

    void leave_stop() {
        if (car_.driver.halt_room == 0_m) car_.driver.halt_lane = {};
        car_.driver.dwells = false;
        bus_.arrived_at = bus_.until = 0;
        if (!map_.bus_lines.has(bus_.line) || bus_.call >= map_.bus_lines[bus_.line].calls.count) return;
        for_each_waiting([&](Errand& errand) {
            if (errand.vehicle == car_.id) errand.vehicle = {};
        });
    }

    void go_on() {
        leave_stop();
        if (++bus_.call < map_.bus_lines[bus_.line].calls.count) return;
        bus_.call = 0;
        if (!bus_.keeps_line) bus_.line = {};
    }

    template <class F>
    void for_each_waiting(F visit) {
        const Columns<Errand> errands = world_.table<Errand>();
        for (uint32_t row = 0; row < errands.size(); ++row) {
            if (errands[&Errand::stop][row] != next_stop()) continue;
            Errand errand = errands.get(row);
            visit(errand);
            errands.set(row, errand);
        }
    }

    void drive_to_stop() {
        const BusStop& stop = map_.bus_stops[next_stop()];
        Driver& driver = car_.driver;
        const Metres away = min(distance(stop.at, car_.place.at), 10000_m);
        const bool looks_again = bus_.until == 0 || random_.chance(0.05_x);
        if (bus_.until == 0) bus_.until = world_.after(180_s + away / 1_mps);
        if ((looks_again && !can_reach(stop)) || world_.tick() >= bus_.until) return go_on();
        if (driver.goal != stop.lane) driver.replan_at = world_.tick();
        driver.goal = driver.halt_lane = stop.lane;
        driver.halt_along = stop.along;
        if (away < seen_coming && random_.chance(0.03_x)) gather_passenger();

        const Lane& lane = map_.lanes[driver.lane];
        const bool is_on_its_street = driver.lane == stop.lane || lane.left == stop.lane || lane.right == stop.lane;
        const Metres halt = min(stop.along, lane.length - car_.chassis.half_length - 1_m);
        if (!is_on_its_street || car_.speed > 0_mps || abs(driver.along - halt) > 3_m) return;
        // It could not get to the kerb, and nobody is to walk across a lane.
        if (driver.lane != stop.lane) return go_on();
        driver.dwells = true;
        bus_.arrived_at = world_.tick();
        world_.emit(Act::of(BusCalled{map_.bus_lines[bus_.line].name, stop.name}, car_.id, car_.place.at));
    }

    void gather_passenger() {
        uint32_t waiting = 0;
        for_each_waiting([&](Errand&) { ++waiting; });
        if (waiting < most_waiting) send_somebody_to_stop(world_, next_stop());
    }

    // One at a time. Each has its stop by its own draw, so the same ones want to get off at every asking.
    bool let_somebody_off() {
        EntityId leaving;
        for_each_rider(world_, car_.id, [&](EntityId person, const Rider& rider) {
            if (rider.seat == Seat::driver || !world_.has<Commuter>(person) ||
                world_.get<Commuter>(person).since >= bus_.arrived_at)
                return;
            if (Random(0, bus_.arrived_at, person, "bus.alight").chance(0.4_x)) leaving = person;
        });
        return leaving && get_out(world_, leaving);
    }

    void dwell() {
        bool is_busy = let_somebody_off();
        const bool has_room = bool{has_free_seat(world_, car_.id, Seat::passenger)};
        for_each_waiting([&](Errand& errand) {
            if (!has_room || (errand.activity != ErrandStage::wait && errand.vehicle != car_.id)) return;
            errand.vehicle = car_.id;
            errand.activity = ErrandStage::walk;
            is_busy = true;
        });
        if (world_.tick() - bus_.arrived_at >= world_.ticks(is_busy ? longest_dwell : shortest_dwell)) go_on();
    }

    World& world_;
    const Map& map_;
    Car car_;
    Bus bus_;
    Random random_;
    std::vector<bool> ahead_;
};

void run_buses(World& world) {
    const Columns<const Bus> buses = world.table<Bus>();
    if (buses.size() == 0 || world.map().bus_lines.empty()) return;
    const Streets streets(world);
    for (uint32_t row = 0; row < buses.size(); ++row) {
        const EntityId id = world.id_of(buses.slot_of(row));
        if ((id.slot + world.tick()) % world.ticks(conductor_interval) == 0 && world.has<Driver>(id))
            Conductor(world, streets, id).decide();
    }
}

// Whether it can drive from each stop to the next, by roads that it fits.
bool fits_line(const World& world, const Blueprint& blueprint, const BusLine& line) {
    const RoadAccess access = access_of(world, blueprint);
    const std::span<const BusCall> calls = world.map().bus_calls[line.calls];
    const auto circuit_of = [&](BusCall call) {
        const Index<Lane> lane = world.map().bus_stops[call.stop].lane;
        return access.admits(lane) ? access.circuit_of(lane) : no_circuit;
    };
    return std::ranges::all_of(calls, [&](BusCall call) {
        return circuit_of(call) != no_circuit && circuit_of(call) == circuit_of(calls[0]);
    });
}

Status add_buses_of(World& world, Index<BusLine> index) {
    const BusLine& line = world.map().bus_lines[index];
    const Result<Index<Prefab>> prefab =
        line.prefab.empty() ? built_in_prefab(world, "bus") : find_prefab(world, line.prefab.view());
    if (!prefab) return prefab.error();
    Blueprint blueprint(world, *prefab);
    if (!blueprint.has<Driver>()) return Error{"its prefab has no \"driver\""};
    Driver driver = blueprint.get<Driver>();
    driver.ignores_size = !fits_line(world, blueprint, line);
    blueprint.put(driver);
    std::vector<LaneSpot> spots = free_berths(world, blueprint.get<Body>(), {world.map(), nullptr, driver.bus_lanes});
    const RoadAccess access = access_of(world, blueprint);
    for (uint32_t i = 0; i < line.buses; ++i) {
        const auto call = static_cast<uint8_t>(i * line.calls.count / line.buses);
        const BusStop& stop = world.map().bus_stops[world.map().bus_calls[line.calls][call].stop];
        std::erase_if(spots, [&](LaneSpot spot) {
            return !access.admits(spot.lane) || access.circuit_of(spot.lane) != access.circuit_of(stop.lane);
        });
        if (spots.empty()) return Error{"its streets have no room for " + std::to_string(line.buses) + " buses"};
        // Short of the stop if it can be, so that it calls there first.
        const auto remoteness = [&](LaneSpot spot) {
            const bool is_short_of_it = spot.lane == stop.lane && spot.along < stop.along;
            return std::pair(!is_short_of_it,
                             length_squared(world.cache<RoadGuide>().place_at(world.map(), spot).at - stop.at));
        };
        const auto spot = std::ranges::min_element(spots, {}, remoteness);
        blueprint.put(Bus{index, call, true});
        if (const Result<EntityId> made = add_car(world, blueprint, {*spot}); !made) return made.error();
        spots.erase(spot);
    }
    return {};
}

Status add_line_buses(World& world) {
    for (Index<BusLine> line{0}; world.map().bus_lines.has(line); ++line.value) {
        if (world.map().bus_lines[line].buses == 0) continue;
        if (const Status added = add_buses_of(world, line); !added)
            return Error{"the line " + in_quotes(world.map().bus_lines[line].name.view()) +
                         " cannot run: " + added.error().message};
    }
    return {};
}

}  // namespace

void register_buses(Registry& registry) {
    registry.component<Bus, Vehicle, Body>();
    registry.act<BusCalled>();
    registry.on_set_up(add_line_buses, "line");
    registry.system(Stage::decide, "buses", run_buses);
}

}  // namespace borough
