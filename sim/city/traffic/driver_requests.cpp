#include "sim/city/traffic/driver_requests.hpp"

#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/junctions.hpp"
#include "sim/city/traffic/lane_changes.hpp"
#include "sim/city/traffic/making_way.hpp"
#include "sim/city/traffic/manoeuvres.hpp"
#include "sim/city/traffic/motorists.hpp"
#include "sim/city/traffic/overtaking.hpp"
#include "sim/city/traffic/parking.hpp"
#include "sim/city/traffic/routing.hpp"
#include "sim/city/traffic/swinging.hpp"
#include "sim/city/traffic/ways_out.hpp"

namespace borough {
namespace {

void find_lane(World& world, Car& car, const Streets& streets) {
    if (is_in_parking_place(world, car.id)) return pull_out_of_place(world, car, streets);
    join_lane(car.driver, streets.map, streets.guide.nearest(streets.map, car.place, lane_reach));
    car.driver.has_searched = !car.driver.lane;
    car.driver.left_at = car.place.at;
    if (car.driver.lane) car.driver.strays = false;
    // One that was knocked off the road finds its way back as a pursuer does.
    if (car.driver.strays && !car.assignment) world.put(car.id, Assignment{});
}

void carry_out_manoeuvre(World& world, Car& car, const Streets& streets) {
    if (car.driver.manoeuvre == Manoeuvre::parking) return steer_by_parking_place(world, car, streets);
    Controls controls{.brake = 1_x};
    if (const std::optional<Metres> side = track_lane(car, streets)) {
        const bool turns = car.driver.manoeuvre >= Manoeuvre::turning;
        controls = turns ? turn_into_lane(world, car, *side, streets) : back_up(world, car, *side, streets);
    } else {
        join_lane(car.driver, streets.map, {});
    }
    set_controls(world.table<Vehicle>(), streets.vehicles.row_of(car.id.slot), controls);
}

// Before anybody asks to enter them. Of two that decided on one junction in the same tick, the second does not pass.
void grant_junctions(World& world, const Effects<DriverRequest>& requests) {
    const Columns<Driver> drivers = world.table<Driver>();
    Occupancy& occupancy = world.cache<Occupancy>();
    requests.for_each([&](const DriverRequest& request) {
        if (!request.junction) return;
        const Index<Junction> junction = drivers[&Driver::junction][request.row];
        if (occupancy.holder_of(junction) == no_row) return occupancy.hold_junction(junction, request.row);
        drivers[&Driver::pass_left][request.row] = {};
    });
}

}  // namespace

void apply_requests(World& world, const Streets& streets, const Effects<DriverRequest>& requests) {
    // In lanes searched. Those who find it spent ask again at their next decision.
    constexpr int64_t budget_per_car_and_second = 60;
    constexpr int64_t cost_of_finding_a_lane = 200;
    grant_junctions(world, requests);
    const Columns<Driver> drivers = world.table<Driver>();
    Occupancy& occupancy = world.cache<Occupancy>();
    Router& router = world.cache<Router>();
    int64_t budget = (int64_t{drivers.size()} + 200) * budget_per_car_and_second / world.tick_rate();
    requests.for_each([&](const DriverRequest& request) {
        if (budget <= 0 && !request.cannot_wait()) return;
        Car car = car_at(streets, request.row);
        if (request.lane) {
            find_lane(world, car, streets);
            budget -= cost_of_finding_a_lane;
        }
        if (request.backs_in && world.has<Parking>(car.id)) begin_backing_in(world, car);
        if (request.room && world.has<Driver>(car.driver.held_by))
            ask_to_make_way(world, car, {0_m, Hold::car, car.driver.held_by}, streets);
        if (request.closure) close_way(world, car, streets);
        if (request.horn) {
            world.emit(Act::of(Horn{car.driver.held_by}, car.id, car.place.at));
            car.driver.horn_at = world.after(world.random(car.id, "car.horn").between(3_s, 7_s));
        }
        if (request.way_out && budget > 0) {
            if (car.driver.turns_tail) {
                turn_tail(car, streets);
            } else if (is_shut_in(car, streets)) {
                seek_way_out(car, streets);
            } else {
                leave_queue(car, streets);
            }
            budget -= cost_of_finding_a_lane;
        }
        if (car.driver.is_manoeuvring()) {
            carry_out_manoeuvre(world, car, streets);
        } else if (car.driver.lane) {
            if (request.plan && budget > 0) budget -= router.plan(car, streets);
            if (request.change) change_lane(car, streets, occupancy);
            if (request.overtake && budget > 0) overtake(car, streets, occupancy);
            if (request.leave) ask_leave(car, streets, occupancy);
        }
        drivers.set(request.row, car.driver);
    });
}

}  // namespace borough
