#include "tests/sim/traffic/town.hpp"

#include "sim/city/city.hpp"
#include "sim/city/traffic/road_guide.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/sim/traffic/day_watch.hpp"

namespace borough::test {

std::shared_ptr<const Map> baked(const bake::Layout& layout, Side drive_on) {
    return bake::load_map({.kind = bake::MapSource::Kind::open}, layout, {.drive_on = drive_on}).or_throw();
}

bake::Layout crossroads(double arm) {
    return {.streets = {{.points = {{-arm, 0}, {arm, 0}}}, {.points = {{0, -arm}, {0, arm}}}}};
}

bake::Layout street_grid(int blocks, double size) {
    bake::Layout layout;
    for (int i = 0; i <= blocks; ++i) {
        layout.streets.push_back({.points = {{0, i * size}, {blocks * size, i * size}}});
        layout.streets.push_back({.points = {{i * size, 0}, {i * size, blocks * size}}});
    }
    return layout;
}

Command tune(std::string key, Value value) { return {"tune", {{std::move(key), std::move(value)}}}; }

const Registry& town_registry() {
    static const Registry registry = city_registry();
    return registry;
}

Town::Town(std::shared_ptr<const Map> map, const Setup& setup, const Executor& executor)
    : world(town_registry(), std::move(map), executor) {
    for (const SetupProblem& problem : set_up(world, setup)) throw BadInput(problem.problem.message);
}

EntityId Town::spawn(std::string_view prefab, Vec at, Angle facing, const std::vector<Argument>& more) {
    const std::string name = "spawned_" + std::to_string(++spawned_);
    Command spawn{"spawn", {{"prefab", prefab}, {"name", name}, {"at", bake::to_point(at)}, {"facing", facing}}};
    spawn.arguments.insert(spawn.arguments.end(), more.begin(), more.end());
    CommandCall call{world, spawn};
    world.registry().find_command("spawn")->run(call);
    for (const Problem& problem : call.problems) throw BadInput(problem.message);
    return world.find(name).or_throw();
}

EntityId Town::car(Vec at, Angle facing, Vec to, Angle facing_there) {
    const EntityId car = spawn("car", at, facing);
    Driver driver = world.get<Driver>(car);
    driver.goal = world.cache<RoadGuide>().nearest(world.map(), {bake::to_point(to), 0, facing_there}, 3_m).lane;
    REQUIRE(driver.goal);
    world.put(car, driver);
    return car;
}

void Town::walk(EntityId person, Vec velocity) {
    world.table<Character>()[&Character::wish][person.slot] = bake::to_point(velocity) * 1_hz;
}

void Town::tick() {
    applied_ = std::exchange(pending_, {});
    step(world, applied_);
    for (const Act& act : world.acts()) {
        if (act.as<GridlockRemoved>()) ++removed;
        if (act.as<Hit>()) ++hits;
        if (const auto refused = act.as<Refused>()) throw BadInput(std::string(refused->reason.view()));
    }
}

void Town::run(double seconds, const std::function<void()>& watch) {
    run_until(seconds, [&] {
        if (watch) watch();
        return false;
    });
}

bool Town::run_until(double seconds, const std::function<bool()>& done) {
    for (long left = std::lround(seconds * world.tick_rate()); left > 0; --left) {
        tick();
        if (done()) return true;
    }
    return false;
}

std::vector<EntityId> Town::cars() const {
    std::vector<EntityId> found;
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    for (uint32_t row = 0; row < vehicles.size(); ++row) found.push_back(world.id_of(vehicles.slot_of(row)));
    return found;
}

bool Town::touches(EntityId car, EntityId other) const {
    const Body a = world.get<Body>(car);
    const Body b = world.get<Body>(other);
    const Metres reach = a.half_length + a.radius + b.half_length + b.radius;
    if (a.level != b.level || !within(a.position, b.position, reach)) return false;
    if (b.shape == Shape::circle) return way_out(a, b.position, b.radius) != Offset{};
    return boxes_overlap(a, b);
}

bool Town::any_cars_touch() const {
    const std::vector<EntityId> all = cars();
    const Point* positions = world.table<Body>()[&Body::position];
    for (size_t i = 0; i < all.size(); ++i) {
        for (size_t k = 0; k < i; ++k) {
            if (within(positions[all[i].slot], positions[all[k].slot], 5_m) && touches(all[i], all[k])) return true;
        }
    }
    return false;
}

}  // namespace borough::test
