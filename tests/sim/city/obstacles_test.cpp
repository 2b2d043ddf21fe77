#include "tests/sim/city/obstacles.hpp"

#include "sim/city/city.hpp"
#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/mechanics/lights.hpp"
#include "sim/mechanics/path_planner.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/world/checkpoint.hpp"

namespace borough::test {
namespace {

const std::string south_of_it = entity("pedestrian", "p", 0, -8);

std::string wall_with_gap(double gap, double east_end) {
    return wall(-150, 0, -gap / 2, 0) + wall(gap / 2, 0, east_end, 0);
}

std::string ring_of_crates(const std::string& keys) {
    std::string ring;
    for (int i = 0; i < 20; ++i)
        ring += entity("crate", "c" + std::to_string(i), 2 * std::cos(i * 0.314), 2 * std::sin(i * 0.314), keys);
    return ring;
}

void begin_trip(Town& town, std::string_view name, Point to) {
    const Map& map = town.world().map();
    const Index<Walkway> goal = nearest_walkway(map, to, 0, 2_m);
    REQUIRE(goal);
    const Metres along = position_on(map, map.walkways[goal], to).x;
    town.world().put(town.id(name), Pedestrian{.pace = 1_x, .goal = goal, .goal_along = along});
}

// Runs the jobs of a parallel pass in another order.
class LastJobFirst : public Executor {
public:
    void run(uint32_t count, FunctionRef<void(uint32_t)> job) const override {
        while (count > 0) job(--count);
    }
};

}  // namespace

TEST_CASE("obstacles: a walker goes round standing cars and gaps that are too narrow, by about the shortest way") {
    struct Scene {
        std::string name;
        std::string scenario;
        double shortest;
    };
    const std::vector<Scene> scenes{
        {"two cars", row_of_cars(2) + south_of_it, 19.3},
        {"a row", row_of_cars(12) + south_of_it, 59.5},
        {"a U", row_of_cars(2) + parked_car("w", -5.4, -2.5, 90) + parked_car("e", 5.4, -2.5, 90) + south_of_it, 22.9},
        {"at an angle", parked_car("a", 0, 0, 45) + south_of_it, 16.7},
        {"across a gap", wall_with_gap(2, 10) + parked_car("a", 0, -1.1) + south_of_it, 26.4},
        {"far round", wall_with_gap(2, 90) + parked_car("a", 0, -1.1) + south_of_it, 181.5},
        {"wide", wall_with_gap(0.8, 10) + entity("pedestrian", "p", 0, -8, "body.radius = 0.45"), 26.6},
        {"wide, but fits", wall_with_gap(1.1, 10) + entity("pedestrian", "p", 0, -8, "body.radius = 0.45"), 16},
        {"round", entity("obstacle", "o", 0, 0, "body = { shape = \"circle\", radius = 5 }") + south_of_it, 19.6},
    };
    for (const Scene& scene : scenes) {
        for (const Trial trial : trials) {
            INFO(scene.name, " at ", trial.tick_rate, " Hz");
            Town town(scene.scenario, trial.seed, trial.tick_rate);
            send_to(town, 0, 8);
            CHECK(gets_there(town, scene.shortest / 1.34 * 1.1 + 1));
        }
    }
}

TEST_CASE("obstacles: crates are walked round, and shoved only where there is no other way") {
    std::string row;
    for (int i = -8; i <= 8; ++i) row += entity("crate", "c" + std::to_string(i), i * 0.65, 0);
    Town town(row + south_of_it);
    send_to(town, 0, 8);
    CHECK(gets_there(town, 17));
    for (int i = -7; i <= 7; ++i) CHECK(town.gap("c" + std::to_string(i), at(i * 0.65, 0)) < 0.01);

    Town light(ring_of_crates("") + south_of_it);
    send_to(light, 0, 0);
    CHECK(gets_there(light, 20));

    Town under(entity("crate", "c", 0, 0) + south_of_it);
    send_to(under, 0, 0);
    CHECK(gets_there(under, 15));
    CHECK(under.gap("p", Point{}) < 0.3);
}

TEST_CASE("obstacles: a task fails after five seconds if the goal or the walker is shut in") {
    const std::string city = "map = \"city\"\ncity.blocks = [6, 6]\n";
    for (const std::string& pen : {pen_of_cars(), ring_of_crates("body.mass = 200"), city + pen_of_cars()}) {
        for (const bool is_inside : {false, true}) {
            Town town(pen + entity("pedestrian", "p", 0, is_inside ? 0 : -12));
            send_to(town, 0, is_inside ? -12 : 0);
            CHECK(!gets_there(town, 5.5));
            CHECK(town.acts<TaskFailed>("p").at(0).what.reason.view() == "there is no way there");
        }
    }
}

TEST_CASE("obstacles: a goal under a car is reached beside it, and a car is entered from its open side") {
    Town town(parked_car("a", 0, 0) + south_of_it);
    send_to(town, 0, 0);
    CHECK(gets_there(town, 7));
    CHECK(town.gap("p", "a") < 1.4);

    Town behind(row_of_cars(3) + parked_car("mine", 0, 1.9) + south_of_it);
    behind.order("enter", {{"entity", "p"}, {"target", "mine"}});
    CHECK(gets_there(behind, 20));
}

TEST_CASE("obstacles: a path is planned again when one comes or goes") {
    const auto in_the_gap = [](Town& town) {
        town.order("spawn", {{"prefab", "obstacle"}, {"name", "o"}, {"at", Point{}}, {"body.half_length", 1.5_m}});
    };
    Town town(wall_with_gap(2, 30) + south_of_it);
    send_to(town, 0, 8);
    town.run(1);
    in_the_gap(town);
    town.run(3);
    CHECK(town.x("p") > 2.5);
    SUBCASE("it stays") { CHECK(gets_there(town, 48)); }
    SUBCASE("it is removed") {
        town.order("despawn", {{"entity", "o"}});
        CHECK(gets_there(town, 14));
    }
    SUBCASE("it is moved") {
        town.order("place", {{"entity", "o"}, {"at", at(-20, 20)}});
        CHECK(gets_there(town, 14));
    }
    SUBCASE("the only way opens while it waits") {
        Town shut(pen_of_cars() + south_of_it);
        send_to(shut, 0, 0);
        shut.run(4);
        shut.order("despawn", {{"entity", "north"}});
        CHECK(gets_there(shut, 20));
    }
}

TEST_CASE("obstacles: a way that opens in the last moment is taken, though one search is too short to find it") {
    std::string yard = wall(-9, -5, 9, -5) + wall(-9, -5, -9, 5) + wall(9, -5, 9, 5) + wall(-9, 5, -1, 5) +
                       wall(1, 5, 9, 5) + entity("obstacle", "door", 0, 5, box_keys(3, 1));
    for (int i = 0; i < 400; ++i)
        yard += entity("obstacle", "o" + std::to_string(i), i % 20 * 1.5 - 14, 8 + std::floor(i / 20.0) * 1.5,
                       box_keys(0.5, 0.5, i));
    Town town(yard + entity("pedestrian", "p", 0, 0));
    send_to(town, 0, 40, true);
    town.run(4);
    REQUIRE(town.get<Navigator>("p").shut_off_at != 0);
    town.order("despawn", {{"entity", "door"}});
    REQUIRE(town.run_until(1, [&] { return town.get<Navigator>("p").setbacks > 0; }));
    CHECK(gets_there(town, 30));
}

TEST_CASE("obstacles: a walker that is held up goes round characters that it cannot shove") {
    std::string row;
    for (int i = -5; i <= 5; ++i)
        row += entity("player", "h" + std::to_string(i), i * 1.05, 0, "body = { radius = 0.5, mass = 400 }");
    Town town(row + south_of_it);
    send_to(town, 0, 8);
    CHECK(gets_there(town, 26));
}

TEST_CASE("obstacles: a walker that is held up goes round cars that wait in traffic") {
    std::string queue = long_street + entity("pedestrian", "p", 0, -5);
    for (int i = 0; i < 4; ++i) queue += entity("car", "c" + std::to_string(i), (i - 1) * 4.7, -1.625);
    Town town(queue);
    town.order("stand", {{"entity", "c3"}});
    send_to(town, 0, 5, true);
    CHECK(town.run_until(12, [&] { return town.get<Navigator>("p").held_up; }));
    CHECK(gets_there(town, 12 - town.time()));
    CHECK(!town.get<Navigator>("p").held_up);
}

TEST_CASE("obstacles: one counts only on its own level") {
    for (const int level : {0, 1}) {
        Town town(footbridge + entity("obstacle", "o", 20, 0, box_keys(1, 12) + ";level = " + std::to_string(level)) +
                  entity("pedestrian", "p", 10, 0, "level = 1"));
        town.order("move_to", {{"entity", "p"}, {"to", at(30, 0)}, {"level", 1}});
        CHECK(gets_there(town, 16) == (level == 0));
        CHECK(task_has_ended(town));
    }
}

TEST_CASE("obstacles: the prefab stops a car and a sprinting player, and is not moved by them") {
    for (const std::string shape : {"box", "circle"}) {
        Town town(entity("obstacle", "o", 0, 0, "body.shape = \"" + shape + "\"") + entity("car", "c", -20, 0) +
                      entity("obstacle", "other", 0, 20),
                  1, 20);
        const std::string player = town.join(1, -9, 20);
        town.hold({.player = 1, .pace = 255});
        town.order("drive", {{"entity", "c"}, {"speed", 10}});
        town.run(6);
        CHECK(town.x("c") == doctest::Approx(-2.7).epsilon(0.02));
        CHECK(town.x(player) == doctest::Approx(-0.6).epsilon(0.2));
        CHECK(town.position("o") == Point{});
    }
}

TEST_CASE("obstacles: a moving car that is made into one stays where it is") {
    Town town(entity("car", "c", -20, 0));
    town.order("drive", {{"entity", "c"}, {"speed", 10}});
    town.run(2);
    REQUIRE(town.speed("c") > 1);
    const Point stopped = town.position("c");
    town.order("stand", {{"entity", "c"}});
    town.order("set", {{"entity", "c"}, {"field", "body.kind"}, {"value", "kinematic"}});
    town.order("set", {{"entity", "c"}, {"field", "body.velocity"}, {"value", Point{}}});
    town.run(1);
    REQUIRE(town.refusals().empty());
    CHECK(town.gap("c", stopped) < 0.01);
}

TEST_CASE("obstacles: a search keeps to its count however many there are, and a longer one gets through") {
    std::string field;
    for (int i = 0; i < 900; ++i)
        field += entity("obstacle", "o" + std::to_string(i), 1 + i % 30 * 1.5, 1 + std::floor(i / 30.0) * 1.5,
                        box_keys(0.5, 0.5, i));
    Town town(field + entity("pedestrian", "p", 0, 0));
    town.tick();
    const Obstructions obstructions{town.world(), town.world().cache<StandingBodies>(), town.get<Body>("p"),
                                    at(46, 46)};
    PathPlanner planner;
    for (const uint32_t cells : {200U, 1500U, 96'000U}) {
        const PathResult path = planner.plan(obstructions, {.max_cells = cells}).path;
        CHECK(path.cells_spent < cells * 3 + 900);
        CHECK(path.outcome == (cells == 96'000 ? PathOutcome::found : PathOutcome::partial));
    }
    send_to(town, 46, 46, true);
    CHECK(gets_there(town, 40));
}

TEST_CASE("obstacles: cars in traffic are none, even while they queue") {
    Town town("map = \"city\"\ncity.blocks = [2, 2]\npopulation = { cars = 40, patrollers = 4 }\n");
    int queuing = 0;
    town.run(40, [&] {
        REQUIRE(town.world().cache<StandingBodies>().empty());
        for (const Neighbour& car : neighbours_of(town.world()).vehicles()) queuing += is_at_rest(car.velocity) ? 1 : 0;
    });
    CHECK(queuing > 1000);
}

TEST_CASE("obstacles: a car is one from the moment that it is out of the traffic") {
    Town town("map = \"city\"\ncity.blocks = [2, 2]\npopulation = { cars = 5, patrollers = 2 }\n");
    town.run(1, [] {});
    World& world = town.world();
    const auto finds_one = [](const World& in) {
        StandingBodies standing;
        standing.refresh(in);
        return !standing.empty();
    };
    const Slot car = world.table<Vehicle>().slot_of(0);
    world.table<Body>()[&Body::velocity][car] = {};
    CHECK(!finds_one(world));
    world.table<Body>()[&Body::kind][car] = BodyKind::kinematic;
    CHECK(finds_one(world));
    world.table<Body>()[&Body::kind][car] = BodyKind::driven;
    world.table<Vehicle>()[&Vehicle::in_traffic][0] = false;
    CHECK(finds_one(world));
    world.table<Vehicle>()[&Vehicle::in_traffic][0] = true;
    CHECK(!finds_one(world));
    world.table<Vehicle>().untyped().detach(car);
    CHECK(finds_one(world));
}

TEST_CASE("obstacles: people and dogs get round a blocked pavement, and turn back where there is no way") {
    const std::string across = parked_car("a", 0, 4.75, 90);
    const std::string along = parked_car("a", 0, 3.9) + parked_car("b", 0, 5.8) + parked_car("c", 4.6, 3.9, 10);
    for (const std::string& block : {across, along}) {
        for (const Trial trial : trials) {
            INFO(block, trial.seed);
            Town town(long_street + block + dog_and_walker(-12, 4.75) + entity("dog", "stray", -20, 4.75) +
                          "[tuning.dog]\nwhim = 0\nfollow_chance = 0\n",
                      trial.seed, trial.tick_rate);
            begin_trip(town, "walker", at(100, 4.75));
            bool has_kept_lead = true;
            CHECK(town.run_until(45, [&] {
                has_kept_lead = has_kept_lead && town.get<Dog>("rex").on_lead;
                return town.x("walker") > 12 && town.x("stray") > 12;
            }));
            CHECK(has_kept_lead);
            CHECK(town.surface("walker") == Surface::pavement);
        }
    }
    Town alley("footpath = [{ points = [[-200, 0], [200, 0]] }]\n" + wall(-200, 2, 200, 2) + wall(-200, -2, 200, -2) +
               parked_car("a", 0, 0, 90) + entity("pedestrian", "p", -10, 0));
    begin_trip(alley, "p", at(100, 0));
    REQUIRE(alley.run_until(8, [&] { return alley.x("p") > -5; }));
    CHECK(alley.run_until(8, [&] { return alley.x("p") < -10; }));
}

TEST_CASE("obstacles: a walker that one keeps from the kerb calls the lights, and crosses on green") {
    Town town("map = \"city\"\ncity.blocks = [3, 3]\n[[entity]]\nprefab = \"pedestrian\"\nname = \"p\"\n");
    const Map& map = town.world().map();
    const Crossing& crossing =
        *std::ranges::find_if(map.crossings, [](const Crossing& one) { return static_cast<bool>(one.signal); });
    const Direction over = direction_of(crossing.to - crossing.from);
    const Point pavement = crossing.from - over * 1.5_m;
    const bool is_to_the_left = surface_at(map, pavement + left_of(over) * 12_m, 0) == Surface::pavement;
    const Direction from_junction = is_to_the_left ? left_of(over) : -left_of(over);
    town.order("place", {{"entity", "p"}, {"at", pavement + from_junction * 12_m}});
    town.order("spawn", {{"prefab", "obstacle"}, {"at", pavement}, {"body.shape", "circle"}, {"body.radius", 2}});
    town.tick();
    const Point across = crossing.to + over * 1.5_m + from_junction * 6_m;
    town.world().table<Body>()[&Body::facing][town.id("p").slot] = angle_of(-from_junction);
    town.world().put(town.id("p"), Walker{});
    begin_trip(town, "p", across);

    REQUIRE(town.run_until(15, [&] { return town.activity("p") == "wait"; }));
    CHECK(town.gap("p", crossing.from) > 4);
    CHECK(town.run_until(90, [&] { return town.activity("p") != "wait"; }));
    CHECK(light_of(town.world(), crossing.signal).light == Light::green);
    CHECK(town.run_until(30, [&] { return town.gap("p", across) < 2; }));
}

TEST_CASE("obstacles: a crowd flows both ways past a blocked pavement") {
    Town town("[[street]]\npoints = [[-40, 0], [40, 0]]\n[population]\npedestrians = 40\ndog_walkers = 6\n" +
              parked_car("a", 0, 4.75, 90) + parked_car("b", 0, -4.75, 90));
    const Columns<const Body> bodies = town.world().table<Body>();
    const Columns<const Pedestrian> people = town.world().table<Pedestrian>();
    std::vector<double> last_x(1000);
    std::vector<int> ticks_beside(1000);
    std::array<int, 2> passed{};
    int longest_beside = 0;
    town.run(120, [&] {
        for (uint32_t row = 0; row < people.size(); ++row) {
            const Slot slot = people.slot_of(row);
            const double x = real(bodies[&Body::position][slot].x);
            if (x * std::exchange(last_x.at(slot), x) < 0) ++passed.at(x > 0 ? 1 : 0);
            const bool is_walking = people[&Pedestrian::activity][row] != TripStage::stand;
            ticks_beside.at(slot) = is_walking && std::abs(x) < 2.5 ? ticks_beside[slot] + 1 : 0;
            longest_beside = std::max(longest_beside, ticks_beside[slot]);
        }
    });
    MESSAGE(passed[0], " and ", passed[1], " passed, the slowest in ", longest_beside / 30.0, " s");
    CHECK(passed[0] >= 20);
    CHECK(passed[1] >= 20);
    CHECK(longest_beside < 20 * 30);
}

TEST_CASE("obstacles: the hashes are the same after a load at any tick, and in any order of work") {
    const std::string scenario = long_street + parked_car("a", 0, 4.75, 90) + dog_and_walker(-6, 4.75) +
                                 entity("pedestrian", "p", 3, 4.75, "body.radius = 0.4") + entity("crate", "c", -3, 3) +
                                 entity("mage", "m", -9, 6) + entity("player", "t", 2, 6);
    const LastJobFirst backward;
    const Registry registry = city_registry();
    Town town(scenario);
    Town other(scenario, 1, 30, backward);
    for (Town* each : {&town, &other}) send_to(*each, -8, 4.75);
    for (int tick = 0; tick < 240; ++tick) {
        Bytes saved;
        save(town.world(), saved);
        World loaded = load(registry, town.world().shared_map(), saved).or_throw();
        for (const World* each : {&town.world(), &loaded}) {
            const Table& bodies = each->table<Body>().untyped();
            REQUIRE(bodies.owner_count() == std::count(bodies.present(), bodies.present() + bodies.size(), 1));
        }
        TickInputs inputs;
        if (tick == 0) inputs.commands = {{"move_to", {{"entity", "p"}, {"to", at(-8, 4.75)}, {"urgent", false}}}};
        if (tick == 100) {
            inputs.commands = {{"place", {{"entity", "a"}, {"at", at(-2, 5)}}}};
            for (Town* each : {&town, &other}) each->order("place", inputs.commands[0].arguments);
        }
        step(loaded, inputs);
        town.tick();
        other.tick();
        REQUIRE(hash_of(loaded) == hash_of(town.world()));
        REQUIRE(hash_of(other.world()) == hash_of(town.world()));
    }
}

}  // namespace borough::test
