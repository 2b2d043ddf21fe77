#pragma once

// What every rule of driving is given: one car, and the streets round it.

#include "sim/city/traffic/assignment.hpp"
#include "sim/city/traffic/closures.hpp"
#include "sim/city/traffic/occupancy.hpp"
#include "sim/mechanics/lights.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {

// Made by serial code, after which any thread may read it.
struct Streets {
    explicit Streets(const World& of)
        : world(of),
          map(of.map()),
          guide(of.cache<RoadGuide>()),
          occupancy(of.cache<Occupancy>()),
          closures(of.cache<Closures>()),
          neighbours(neighbours_of(of)),
          standing(of.cache<StandingBodies>()),
          bodies(of.table<Body>()),
          vehicles(of.table<Vehicle>()),
          drivers(of.table<Driver>()),
          assignments(of.table<Assignment>()),
          tuning(of.single<CarTuning>()),
          period(std::max(of.tick_rate() / decisions_per_second, 1U)),
          interval(of.dt() * static_cast<int32_t>(period)),
          overhang(max(standing.largest_half_size() - usual_half_size, 0_m)) {}

    static constexpr uint32_t decisions_per_second = 10;
    static constexpr Metres usual_half_size = 2.2_m;

    // Bodies are found by their centres. The area need only allow for one as large as a car.
    Box centres_for(const Box& area) const { return Box::spanning(area.low, area.high, overhang); }
    template <class F>
    void for_each_reaching(const Box& area, Level level, F visit) const {
        neighbours.for_each(centres_for(area), level, visit);
    }

    EntityId driver_of(uint32_t row) const { return world.id_of(drivers.slot_of(row)); }
    bool is_in_traffic(Slot slot) const { return drivers.has(slot) && occupancy.car(drivers.row_of(slot)).in_traffic; }
    // True at one in so many of a driver's decisions.
    bool is_due(EntityId car, uint32_t decisions) const { return (world.tick() / period + car.slot) % decisions == 0; }
    Light light(Index<Signal> signal) const { return signal ? light_of(world, signal).light : Light::green; }

    const World& world;
    const Map& map;
    const RoadGuide& guide;
    const Occupancy& occupancy;
    const Closures& closures;
    const Neighbours& neighbours;
    const StandingBodies& standing;
    Columns<const Body> bodies;
    Columns<const Vehicle> vehicles;
    Columns<const Driver> drivers;
    Columns<const Assignment> assignments;
    CarTuning tuning;
    uint32_t period;   // the ticks from one of a driver's decisions to the next
    Seconds interval;  // the same in seconds
    Metres overhang;
};

inline constexpr Ratio urgent_pace = 1.5_x;

// A working copy. Whoever changes `driver` stores it again.
struct Car {
    uint32_t row;
    EntityId id;
    Driver driver;
    Place place;
    Speed speed;
    Chassis chassis;
    std::optional<Assignment> assignment;
    CarTuning tuning;  // as this driver and this engine have it
    const RoadFit* fit;

    bool is_urgent() const { return (assignment && assignment->urgent) || driver.haste > 0_s; }
    // One that is where it does not fit goes on as a car would, until it comes to a lane that it does.
    RoadAccess access(const Map& map) const {
        const bool is_bound =
            fit != nullptr && !driver.ignores_size && map.lanes.has(driver.lane) && fit->admits(driver.lane);
        return {map, is_bound ? fit : nullptr, driver.bus_lanes};
    }
    bool has_destination() const { return assignment || driver.halt_lane; }
    // The speed that it aims for under that limit.
    Speed speed_under(Speed limit) const {
        if (!assignment) return limit * (driver.haste > 0_s ? urgent_pace : driver.pace);
        const Speed usual = assignment->urgent ? limit * urgent_pace : limit * driver.pace;
        if (assignment->speed <= 0_mps) return usual;
        return assignment->urgent ? assignment->speed : min(usual, assignment->speed);
    }
    Metres length() const { return chassis.half_length * 2; }
};

// The driver of that row must have a vehicle and a body.
inline Car car_at(const Streets& streets, uint32_t row) {
    const Slot slot = streets.drivers.slot_of(row);
    const Body body = streets.bodies.get(slot);
    const Vehicle vehicle = streets.vehicles.get(streets.vehicles.row_of(slot));
    const uint32_t assigned = streets.assignments.row_of(slot);
    CarTuning tuning = streets.tuning;
    tuning.acceleration = clamp(vehicle.engine, 0.3_mps2, tuning.acceleration);
    if (const Ratio care = streets.drivers[&Driver::care][row]; care != 1_x) {
        tuning.headway = tuning.headway * care;
        tuning.cornering = tuning.cornering / care;
    }
    return {row,
            streets.world.id_of(slot),
            streets.drivers.get(row),
            {body.position, body.level, body.facing},
            max(vehicle.speed, 0_mps),
            chassis_of(body, vehicle),
            assigned == no_row ? std::nullopt : std::optional(streets.assignments.get(assigned)),
            tuning,
            streets.occupancy.car(row).fit};
}

// Below this a car counts as standing.
inline constexpr Speed standing_speed = 0.6_mps;

}  // namespace borough
