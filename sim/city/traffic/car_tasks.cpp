#include "sim/city/traffic/car_tasks.hpp"

#include "sim/city/tasks.hpp"
#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/parked_cars.hpp"
#include "sim/city/traffic/parking.hpp"
#include "sim/city/traffic/pursuit.hpp"
#include "sim/city/traffic/road_search.hpp"
#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {
namespace {

// A car stops on the street, and the rest of the way is for walking.
constexpr Metres furthest_from_street = 60_m;
constexpr Metres near_enough_to_halt = 8_m;

// The place to stop that is nearest to `to`, on a street that the car can reach. In a hurry, a lane that runs the
// way of `onward` is better than a nearer one that would mean a drive round the block.
LaneSpot stop_nearest(const Car& car, const Place& to, Direction onward, Metres reach, const Streets& streets) {
    const Metres cost_of_turning = car.is_urgent() ? 8_m : 0_m;
    const Map& map = streets.map;
    const Lane& own = map.lanes[car.driver.lane];
    const RoadAccess access = car.access(map);
    const uint32_t circuit = access.circuit_of(car.driver.lane);
    const std::vector<bool> ahead = circuit == no_circuit ? access.lanes_ahead(car.driver.lane) : std::vector<bool>{};
    LaneSpot best;
    Metres least = reach;
    for (uint32_t index = 0; index < map.lanes.size(); ++index) {
        const Lane& lane = map.lanes[index];
        const bool is_in_reach =
            ahead.empty() ? lane.network == own.network && access.circuit_of({index}) == circuit : ahead[index];
        if (is_turn(lane) || !is_in_reach || !access.admits({index}) || lane.length < car.length() + 2_m) continue;
        if (!within(to.at, streets.guide.end_of({index}), min(lane.length, world_limit) + least)) continue;
        for (uint32_t i = lane.points.first; i + 1 < lane.points.first + lane.points.count; ++i) {
            const LanePoint& from = map.lane_points[i];
            const Point foot = nearest_on_segment(to.at, from.at, map.lane_points[i + 1].at);
            if (from.level != to.level || !within(to.at, foot, least)) continue;
            const Ratio astray = 1_x - dot(streets.guide.stretch(i).direction, onward);
            const Metres cost = distance(to.at, foot) + cost_of_turning * astray;
            if (cost >= least) continue;
            least = cost;
            const Metres margin = car.chassis.half_length + 1_m;
            best = {{index}, clamp(from.along + distance(from.at, foot), margin, lane.length - margin)};
        }
    }
    return best;
}

// Near the place, the way that the car is going matters more than the bearing.
Direction way_toward(const Car& car, Point place) {
    return within(car.place.at, place, 40_m) ? direction_of(car.place.facing) : direction_of(place - car.place.at);
}

void aim_for(Car& car, LaneSpot stop, const Streets& streets) {
    car.assignment->lane = stop.lane;
    car.assignment->along = stop.along;
    if (car.driver.goal != stop.lane) car.driver.replan_at = streets.world.tick();
    car.driver.goal = stop.lane;
}

// These two give nothing while the task goes on.
std::optional<Status> drive_to_place(Car& car, const Task& task, const Streets& streets) {
    const Map& map = streets.map;
    const uint32_t circuit = map.lanes[car.driver.lane].circuit;
    const bool has_passed_it = circuit != no_circuit && map.lanes.has(car.assignment->lane) &&
                               map.lanes[car.assignment->lane].circuit != circuit;
    if (!car.assignment->lane || has_passed_it) {
        const Direction onward = way_toward(car, task.to);
        aim_for(car, stop_nearest(car, {task.to, task.level}, onward, furthest_from_street, streets), streets);
    }
    if (!car.assignment->lane) return Error{"no street that the car can reach goes there"};
    const std::optional<Metres> left = distance_to_stop(car, streets);
    if (left && *left < 1_m && car.speed == 0_mps) return Status{};
    return std::nullopt;
}

std::optional<Status> drive_after(Car& car, const Task& task, const Streets& streets) {
    const World& world = streets.world;
    if (!world.has<Body>(task.target) || !is_living(world, task.target)) return Error{"the target has gone"};
    const Body target = world.get<Body>(task.target);
    const bool is_slow = length_squared(target.velocity) < squared(2_mps);
    car.assignment->halts =
        is_slow && target.level == car.place.level && within(car.place.at, target.position, near_enough_to_halt);
    if (world.tick() < car.assignment->aim_at) return std::nullopt;
    car.assignment->aim_at = world.after(0.5_s);
    const Direction onward = is_slow ? way_toward(car, target.position) : direction_of(target.velocity);
    LaneSpot stop = stop_nearest(car, {target.position, target.level}, onward, 500_m, streets);
    if (!stop.lane) return std::nullopt;
    // Further along, or the car would brake for where the target has been. Never past a junction, as it may turn.
    const Metres last = streets.map.lanes[stop.lane].length - car.chassis.half_length - 1_m;
    stop.along = min(stop.along + min(length(target.velocity), 45_mps) * 1_s, last);
    aim_for(car, stop, streets);
    return std::nullopt;
}

// Of the few free ones that are nearest, the nearest by road.
Index<ParkingPlace> nearest_free_place(const Car& car, const Streets& streets) {
    constexpr size_t most_tried = 24;
    const Map& map = streets.map;
    const std::vector<bool> taken = places_taken(streets.world);
    const uint32_t circuit = map.lanes[car.driver.lane].circuit;
    std::vector<std::pair<int64_t, uint32_t>> near;
    for (uint32_t i = 0; i < taken.size(); ++i) {
        const ParkingPlace& place = map.parking_places[i];
        const bool is_in_reach = circuit == no_circuit || map.lanes[place.lane].circuit == circuit;
        if (!taken[i] && is_in_reach && within(place.at, car.place.at, furthest_search))
            near.emplace_back(length_squared(place.at - car.place.at), i);
    }
    std::ranges::sort(near);
    std::vector<WayEnd> goals;
    std::vector<Index<ParkingPlace>> tried;
    for (size_t i = 0; i < near.size() && goals.size() < most_tried; ++i) {
        const ParkingPlace& place = map.parking_places[near[i].second];
        if (!is_vacant(streets.world, place, car.id)) continue;
        goals.push_back({{0_m, {place.lane, place.along}, {place.at, place.level}}, 0_m});
        tried.push_back({near[i].second});
    }
    const LaneSpot start{car.driver.lane, car.driver.along + braking_distance(car.speed, 2_mps2)};
    const RoadWay way = find_road_way(map, {{{0_m, start, car.place}, 0_m}}, goals, {});
    for (size_t i = 0; way.is_whole && i < goals.size(); ++i) {
        if (goals[i].foot.spot.lane == way.joins.back().lane && goals[i].foot.spot.along == way.end_along)
            return tried[i];
    }
    return {};
}

std::optional<Status> drive_to_park(World& world, Car& car, const Streets& streets) {
    if (world.has<Parking>(car.id)) {
        const Parking parking = world.get<Parking>(car.id);
        if (car.driver.halt_lane && is_vacant(world, streets.map.parking_places[parking.place], car.id))
            return std::nullopt;
        give_up_place(world, car.id, car.driver);
    }
    const Index<ParkingPlace> place = nearest_free_place(car, streets);
    if (!place) return Error{"no free parking place is within 500 m"};
    make_for_place(world, car.id, car.driver, place, UINT32_MAX);
    aim_for(car, {car.driver.halt_lane, car.driver.halt_along}, streets);
    return std::nullopt;
}

// Whether the car is in a place, or on its way in or out, and so cannot see to the task yet.
bool is_tied_to_place(World& world, Car& car, const Task& task) {
    if (!world.has<Parking>(car.id)) return false;
    const Parking parking = world.get<Parking>(car.id);
    if (parking.stage == ParkingStage::approaching) {
        if (task.order != Order::park) give_up_place(world, car.id, car.driver);
        return false;
    }
    if (parking.stage == ParkingStage::reversing && task.order != Order::park)
        world.put(car.id, Parking{parking.place, ParkingStage::leaving});
    car.driver.parked = false;
    return true;
}

// Nothing while the task goes on.
std::optional<Status> direct_driver(World& world, Car& car, const Task& task, const Streets& streets) {
    Driver& driver = car.driver;
    const bool is_overruled = task.order == Order::drive || task.order == Order::control;
    if (task.order == Order::stand || is_overruled) {
        car.assignment->lane = {};
        driver.halt_lane = {};
        world.table<Pursuer>().untyped().detach(car.id.slot);
        const bool is_in_a_junction = streets.map.lanes.has(driver.lane) && is_turn(streets.map.lanes[driver.lane]);
        driver.parked = driver.parked || is_overruled || (car.speed == 0_mps && !is_in_a_junction);
        return std::nullopt;
    }
    if (task.order == Order::park && is_in_parking_place(world, car.id)) return Status{};
    if (is_tied_to_place(world, car, task)) return std::nullopt;
    if (task.order == Order::pursue) return pursue(world, car, task, streets);
    if (driver.strays && return_to_road(world, car, streets)) return std::nullopt;
    driver.parked = false;
    if (!streets.map.lanes.has(driver.lane))
        join_lane(driver, streets.map, streets.guide.nearest(streets.map, car.place, lane_reach));
    if (!driver.lane) return Error{"the car is not on a street"};
    if (task.order == Order::park) return drive_to_park(world, car, streets);
    return task.order == Order::follow ? drive_after(car, task, streets) : drive_to_place(car, task, streets);
}

void drive_straight_on(World& world, EntityId id, Speed speed) {
    world.table<Body>()[&Body::velocity][id.slot] = direction_of(world.get<Body>(id).facing) * speed;
    // The least throttle there is keeps it from coasting.
    set_controls(world.table<Vehicle>(), world.row_of<Vehicle>(id), {.throttle = Ratio{1}}, false);
}

void pursue_car_task(World& world, const Streets& streets, EntityId id) {
    const Task task = world.get<Task>(id);
    if (task.order == Order::drive) drive_straight_on(world, id, task.speed);
    recommission(world, id);
    if (!world.has<Driver>(id)) {
        if (task.order != Order::stand && task.order != Order::drive && task.order != Order::control)
            end_task(world, id, Error{"the car has no \"driver\""});
        return;
    }
    const bool is_new = !world.has<Assignment>(id) || world.get<Assignment>(id).of_task != task.given_at;
    if (is_new) world.put(id, Assignment{.of_task = task.given_at, .speed = task.speed, .urgent = task.urgent});
    if (!is_new && (id.slot + world.tick()) % streets.period != 0) return;
    Car car = car_at(streets, world.row_of<Driver>(id));
    const std::optional<Status> outcome = direct_driver(world, car, task, streets);
    world.put(id, *car.assignment);
    world.put(id, car.driver);
    if (outcome) end_task(world, id, *outcome);
}

void yield_to_players(World& world) {
    const Columns<const Rider> riders = world.table<Rider>();
    for (uint32_t row = 0; row < riders.size(); ++row) {
        const EntityId id = vehicle_driven_by(world, world.id_of(riders.slot_of(row)));
        if (id && world.cache<Claims>().taken(id.slot)) take_out_of_traffic(world, id, "a player took the wheel");
    }
}

void abandon_wrecks(World& world) {
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const VehicleActivity* activities = vehicles[&Vehicle::activity];
    if (vehicles.size() == 0 ||
        std::memchr(activities, static_cast<int>(VehicleActivity::wrecked), vehicles.size()) == nullptr)
        return;
    for (uint32_t row = 0; row < vehicles.size(); ++row) {
        if (!vehicles.get(row).is_wreck()) continue;
        const EntityId id = world.id_of(vehicles.slot_of(row));
        const bool is_abandoned = world.has<Assignment>(id) && world.get<Assignment>(id).left_at != 0;
        if (is_abandoned) continue;
        take_out_of_traffic(world, id, "the car is a wreck");
        embody_motorist(world, id);
    }
}

bool is_still_returning(World& world, EntityId id, const Streets& streets) {
    Car car = car_at(streets, world.row_of<Driver>(id));
    if (!car.driver.strays) return false;
    world.put(id, Assignment{});
    if ((id.slot + world.tick()) % streets.period != 0) return true;
    const bool goes_on = return_to_road(world, car, streets);
    world.put(id, car.driver);
    return goes_on;
}

// Resumed cars go back to their trips. One of the crowd that was left or wrecked is cleared in time, or they would pile
// up.
void release_cars(World& world, const Streets& streets) {
    const Columns<Assignment> assignments = world.table<Assignment>();
    // Backward, as removing a row moves the last one.
    for (uint32_t row = assignments.size(); row-- > 0;) {
        const EntityId id = world.id_of(assignments.slot_of(row));
        const Tick left_at = assignments[&Assignment::left_at][row];
        if (!world.has<Task>(id)) {
            if (is_still_returning(world, id, streets)) continue;
            assignments.untyped().detach(id.slot);
            world.table<Driver>()[&Driver::parked][world.row_of<Driver>(id)] = false;
            continue;
        }
        const bool is_due = left_at != 0 && world.tick() - left_at >= world.ticks(streets.tuning.abandoned) &&
                            (world.tick() + id.slot) % world.tick_rate() == 0;
        if (!is_due || !world.get<Driver>(id).in_crowd || carries_somebody(world, id)) continue;
        if (const Body body = world.get<Body>(id); !player_could_see_car(world, body.position, body.level))
            world.destroy(id);
    }
}

}  // namespace

void take_out_of_traffic(World& world, EntityId id, const char* reason) {
    if (!world.has<Task>(id)) world.put(id, Task{.given_at = world.tick()});
    if (world.get<Task>(id).order != Order::stand) end_task(world, id, Error{reason});
    recommission(world, id);
    if (!world.has<Driver>(id)) return;
    world.table<Pursuer>().untyped().detach(id.slot);
    world.table<Driver>()[&Driver::parked][world.row_of<Driver>(id)] = true;
    world.put(id, Assignment{.of_task = world.get<Task>(id).given_at, .left_at = world.tick()});
}

std::optional<Metres> distance_to_stop(const Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Driver& driver = car.driver;
    const Assignment assignment =
        driver.halt_lane ? Assignment{.lane = driver.halt_lane, .along = driver.halt_along} : *car.assignment;
    if (assignment.halts || !map.lanes.has(assignment.lane)) {
        const Metres room = braking_distance(car.speed, streets.tuning.braking) * 0.9_x;
        if (!is_turn(map.lanes[driver.lane])) return room;
        return max(room, map.lanes[driver.lane].length - driver.along + car.chassis.half_length);
    }
    const Lane& goal = map.lanes[assignment.lane];
    Index<Lane> lane = driver.lane;
    Metres start = -driver.along;
    for (uint32_t i = 0; i < route_window && map.lanes.has(lane) && start < 500_m; lane = driver.route[i++]) {
        const Metres length = map.lanes[lane].length;
        const bool is_the_street = lane == assignment.lane || lane == goal.left || lane == goal.right;
        const Metres left = start + min(assignment.along, length - car.chassis.half_length - 1_m);
        // From the lane beside its place it would have to go round the block.
        const bool will_do = is_the_street && (driver.halt_room == 0_m || lane == assignment.lane || left > 12_m);
        if (will_do && left > -longest_overshoot) return left;
        start += length;
    }
    return std::nullopt;
}

void pursue_car_tasks(World& world) {
    yield_to_players(world);
    abandon_wrecks(world);
    const Columns<const Task> tasks = world.table<Task>();
    if (tasks.size() == 0 && world.table<Assignment>().size() == 0) return;
    const Streets streets(world);
    for (uint32_t row = 0; row < tasks.size(); ++row) {
        const EntityId id = world.id_of(tasks.slot_of(row));
        if (world.has<Vehicle>(id) && !world.cache<Claims>().taken(id.slot)) pursue_car_task(world, streets, id);
    }
    release_cars(world, streets);
}

}  // namespace borough
