// What the population is made of, and a game that changes it as the world runs.

#include "sim/city/dogs/dog.hpp"
#include "sim/city/population.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/city/traffic/parked_cars.hpp"
#include "sim/city/traffic/swept_path.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string nine_blocks = "map = \"city\"\n[city]\nblocks = [3, 3]\n";

size_t count_west_of(Town& town, std::string_view prefab, Metres x) {
    const auto is_west = [&](EntityId one) { return town.world().get<Body>(one).position.x < x; };
    return std::ranges::count_if(town.all_of(prefab), is_west);
}

}  // namespace

TEST_CASE("a mix gives each prefab its share, a scenario's own included") {
    Town town(nine_blocks + R"(
        [prefab.taxi]
        extends = "car"
        [prefab.tourist]
        extends = "pedestrian"
        [prefab.terrier]
        extends = "dog"
        [population]
        cars = 20
        pedestrians = 400
        dog_walkers = 30
        strays = 10
        [mix]
        cars = { car = 5, taxi = 2, van = 1, lorry = 1, bus = 1 }
        pedestrians = { pedestrian = 3, tourist = 1 }
        dogs = { terrier = 1 })");
    for (const auto& [prefab, count] : {std::pair("car", 10U), {"taxi", 4U}, {"van", 2U}, {"lorry", 2U}, {"bus", 2U}})
        CHECK_MESSAGE(town.all_of(prefab).size() == count, prefab);
    CHECK(town.all_of("tourist").size() == doctest::Approx(100).epsilon(0.25));
    CHECK(town.all_of("terrier").size() == 40);
    for (const auto& [prefab, length] : {std::pair("van", 5.5), {"lorry", 9.0}, {"bus", 12.0}})
        CHECK(real(town.world().get<Body>(town.all_of(prefab)[0]).half_length) * 2 == length);
}

TEST_CASE("a mix that cannot be used says why") {
    const auto mistakes = [](const char* mix) { return mistakes_in(long_street + "[mix]\n" + mix); };
    CHECK(mentions(mistakes("cars = { car = 1, lory = 1 }"), "town.toml:5:"));
    CHECK(mentions(mistakes("cars = { car = 1, lory = 1 }"), R"(unknown prefab "lory"; the nearest is "lorry")"));
    CHECK(mentions(mistakes("cars = { dog = 1 }"), R"(cannot be among the cars, as it has no "driver")"));
    CHECK(mentions(mistakes("cars = { car = 0 }"), "needs a weight that is above 0"));
    CHECK(mentions(mistakes("cars = { car = -1 }"), "cars.car"));
    CHECK(mentions(mistakes("cars = 3"), "must be weights of prefabs"));
    CHECK(mentions(mistakes("cats = { dog = 1 }"), R"(unknown group "cats")"));
}

TEST_CASE("long vehicles get round a city among cars, and at worst graze one") {
    for (const auto& [seed, rate] : trials) {
        Town town(
            nine_blocks + "[population]\ncars = 24\npedestrians = 150\n[mix]\ncars = { car = 2, lorry = 1, bus = 1 }",
            seed, rate);
        World& world = town.world();
        double driven = 0;
        town.run(180, [&] {
            if (world.tick() % (rate / 5) != 0) return;
            const Columns<const Driver> drivers = world.table<Driver>();
            for (uint32_t row = 0; row < drivers.size(); ++row) {
                const Body one = world.table<Body>().get(drivers.slot_of(row));
                if (one.half_length < 3_m) continue;
                driven += real(length(one.velocity)) / 5;
                for (uint32_t other = 0; other < drivers.size(); ++other) {
                    const Body near = world.table<Body>().get(drivers.slot_of(other));
                    if (other != row && near.level == one.level && within(near.position, one.position, 15_m))
                        REQUIRE_MESSAGE(real(gap_between(one, near)) > -0.1, "at ", town.time(), " s, at ", rate,
                                        " Hz");
                }
            }
        });
        CHECK(driven / 12 / 180 > 3);
        CHECK(town.acts<Hit>().empty());
        CHECK(town.acts<Crash>().empty());
        CHECK(town.acts<GridlockRemoved>().empty());
    }
}

TEST_CASE("a lorry keeps out of an alley whose corners it would not get round, which cars use") {
    const std::string alley = R"(
        [[street]]
        points = [[-150, -90], [0, -90], [150, -90], [150, 90], [0, 90], [-150, 90], [-150, -90]]
        lane_width = 4.5
        [[street]]
        points = [[0, -90], [0, 0], [40, 0], [40, 90]]
        lane_width = 2.6
        one_way = true
        pavement = 0.6
        [[building]]
        points = [[2.1, -60], [30, -60], [30, -2.1], [2.1, -2.1]]
        [[building]]
        points = [[-30, -60], [-2.1, -60], [-2.1, 2.1], [37.9, 2.1], [37.9, 60], [-30, 60]]
        )";
    Town town(alley + "[population]\ncars = 12\n[mix]\ncars = { car = 1, lorry = 1 }");
    const auto is_in_alley = [&](EntityId one) { return within(town.world().get<Body>(one).position, {}, 30_m); };
    bool car_came = false;
    town.run(300, [&] {
        REQUIRE(std::ranges::none_of(town.all_of("lorry"), is_in_alley));
        car_came = car_came || std::ranges::any_of(town.all_of("car"), is_in_alley);
    });
    CHECK(car_came);
    CHECK(town.all_of("lorry").size() == 6);
}

TEST_CASE("night falls and the rush hour comes, and nobody appears or vanishes before a player's eyes") {
    Town town(nine_blocks +
              "[population]\npedestrians = 300\ndog_walkers = 20\nstrays = 10\ncars = 24\nparked_cars = 30\n"
              "patrollers = 4\n");
    World& world = town.world();
    const Point post = world.map().props[10].at;
    const std::string player = town.join(1, real(post.x) + 1, real(post.y));
    const auto is_in_plain_view = [&](Point at) {
        const auto is_door = [&](const Door& door) { return within(door.at, at, 3_m); };
        return within(at, town.position(player), 40_m) && !wall_between(world.map(), town.position(player), at, 0) &&
               std::ranges::none_of(world.map().doors, is_door);
    };
    std::map<EntityId, Point> known;
    bool has_looked = false;
    const auto watch = [&] {
        std::map<EntityId, Point> now;
        for (Slot slot = 0; slot < world.table<Body>().size(); ++slot) {
            if (world.table<Body>().has(slot)) now[world.id_of(slot)] = world.table<Body>().get(slot).position;
        }
        const auto is_at_a_wheel = [&](Point at) {
            return std::ranges::any_of(town.all_of("car"), [&](EntityId car) { return within(now[car], at, 3_m); });
        };
        for (const auto& [id, at] : now) {
            if (has_looked && !known.contains(id) && (world.has<Vehicle>(id) || !is_at_a_wheel(at)))
                REQUIRE_FALSE(is_in_plain_view(at));
        }
        for (const auto& [id, at] : known) {
            if (!now.contains(id)) REQUIRE_FALSE(is_in_plain_view(at));
        }
        known = std::move(now);
        has_looked = true;
    };
    const auto moving = [&] { return town.all_of("car").size() - count_parked_cars(world); };

    town.order("population", {{"pedestrians", 30}, {"cars", 5}, {"parked_cars", 60}, {"strays", 0}, {"patrollers", 8}});
    town.run(60, watch);
    CHECK(town.all_of("pedestrian").size() == doctest::Approx(30).epsilon(0.2));
    CHECK(moving() <= 7);
    CHECK(count_parked_cars(world) == doctest::Approx(60).epsilon(0.1));
    CHECK(town.all_of("guard").size() == 8);
    CHECK(world.single<Population>().dog_walkers == 20);

    town.order("population", {{"pedestrians", 600}, {"cars", 40}, {"parked_cars", 10}, {"patrollers", 1}});
    town.run(60, watch);
    CHECK(town.all_of("pedestrian").size() == doctest::Approx(600).epsilon(0.05));
    CHECK(moving() == doctest::Approx(40).epsilon(0.15));
    CHECK(count_parked_cars(world) < 16);
    CHECK(town.all_of("guard").size() == 1);
    CHECK(town.refusals().empty());
}

TEST_CASE("a population that the map cannot hold is refused, and changes nothing") {
    Town town(nine_blocks + "[population]\npedestrians = 10\n");
    town.order("population", {{"pedestrians", 20}, {"parked_cars", 9000}});
    town.order("population", {{"cars", 9000}});
    town.run(1);
    CHECK(mentions(town.refusals(), "population.parked_cars is 9000, but the map has"));
    CHECK(mentions(town.refusals(), "population.cars is 9000, but the map has room for"));
    CHECK(town.world().single<Population>().pedestrians == 10);
}

TEST_CASE("`tune` changes one key as the world runs, within its range") {
    Town town(long_street);
    town.order("tune", {{"key", "car.headway"}, {"value", 2}});
    town.order("tune", {{"key", "dog.lead"}, {"value", 4}});
    town.tick();
    CHECK(town.world().single<CarTuning>().headway == 2_s);
    CHECK(town.world().single<DogTuning>().lead == 4_m);
    town.order("tune", {{"key", "car.headway"}, {"value", 99}});
    town.order("tune", {{"key", "car.hedway"}, {"value", 1}});
    town.order("tune", {{"key", "population.cars"}, {"value", 1}});
    town.tick();
    CHECK(town.acts<Refused>().size() == 3);
    CHECK(mentions(town.refusals(), R"(the nearest is "headway")"));
    CHECK(town.world().single<CarTuning>().headway == 2_s);
}

TEST_CASE("a new mix takes hold as the world runs") {
    Town town(nine_blocks + "[population]\ncars = 16\n");
    town.order("mix", {{"cars.van", 1}});
    town.run(120);
    CHECK(town.all_of("van").size() == 16);
    CHECK(town.all_of("car").empty());
}

TEST_CASE("a region has a density and a mix of its own") {
    const std::string west = entity("region", "west", -200, 0, "region = { radius = 200, density = 4 }");
    Town town(street_grid() + west + R"(
        [prefab.docker]
        extends = "pedestrian"
        [population]
        pedestrians = 400
        cars = 16
        [mix.regions.west]
        cars = { van = 1 }
        pedestrians = { docker = 1 })");
    CHECK(count_west_of(town, "pedestrian", -30_m) == 0);
    CHECK(count_west_of(town, "docker", 1_m) == town.all_of("docker").size());
    CHECK(town.all_of("docker").size() > 240);
    size_t vans = 0;
    size_t cars = 0;
    town.run(180, [&] {
        vans += count_west_of(town, "van", -50_m);
        cars += count_west_of(town, "car", -50_m);
    });
    CHECK(vans > cars * 2);
    CHECK_FALSE(town.all_of("car").empty());
}

}  // namespace borough::test
