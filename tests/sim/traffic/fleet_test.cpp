#include "protocol/io/executors/executors.hpp"
#include "sim/map/queries.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

const std::shared_ptr<const Map>& small_city() {
    static const std::shared_ptr<const Map> map = bake::load_map({.blocks_x = 4, .blocks_y = 4}).or_throw();
    return map;
}

Setup with_cars(uint32_t count, uint32_t tick_rate = 30) {
    return {.tick_rate = tick_rate, .commands = {tune("population.cars", count)}};
}

TEST_CASE("the city's cars keep moving, on the road and apart") {
    for (const uint32_t rate : {10U, 30U}) {
        Town town(small_city(), with_cars(60, rate));
        CHECK(!town.any_cars_touch());
        double speeds = 0;
        constexpr int seconds = 300;
        for (int second = 0; second < seconds; ++second) {
            town.run(1);
            REQUIRE(!town.any_cars_touch());
            for (const EntityId car : town.cars()) {
                const Body body = town.world.get<Body>(car);
                const Surface surface = surface_at(town.world.map(), body.position, body.level);
                REQUIRE(
                    (surface == Surface::carriageway || surface == Surface::crossing || surface == Surface::shared));
                REQUIRE(town.world.get<Driver>(car).stalled < 120_s);
                speeds += town.speed(car);
            }
        }
        CHECK(speeds / (60 * seconds) > 4.6);
        CHECK(town.removed == 0);
    }
}

TEST_CASE("on a map that is smaller than a trip, cars still go down every street") {
    bake::Layout layout;
    layout.streets.push_back({.points = {{-250, 0}, {0, 0}, {250, 0}}});
    layout.streets.push_back({.points = {{0, -100}, {0, 0}, {0, 100}}});
    Town town(baked(layout), with_cars(10, 10));
    town.run(60);
    int in_side_street = 0;
    constexpr int seconds = 600;
    for (int second = 0; second < seconds; ++second) {
        town.run(1);
        for (const EntityId car : town.cars()) in_side_street += std::abs(town.at(car).y) > 10 ? 1 : 0;
    }
    CHECK(in_side_street > seconds);
}

TEST_CASE("the crowd is kept at its number, and other cars are extra") {
    Town town(small_city(), with_cars(20));
    town.command({"despawn", {{"entity", town.cars()[3]}}});
    town.command({"spawn", {{"prefab", "car"}, {"name", "taxi"}}});
    town.run(3, [&] { REQUIRE(!town.any_cars_touch()); });
    CHECK(town.cars().size() == 21);
    const EntityId taxi = town.world.find("taxi").or_throw();
    CHECK(town.world.get<Driver>(taxi).lane);
    CHECK(town.world.get<Vehicle>(taxi).activity == VehicleActivity::driving);
}

TEST_CASE("a population that cannot fit is an error that says so") {
    CHECK_THROWS_WITH(Town(baked({}), with_cars(3)), "population.cars is 3, but the map has no streets");
    CHECK_THROWS_WITH(Town(baked(crossroads(50)), with_cars(500)),
                      doctest::Contains("population.cars is 500, but the map has room for "));
}

TEST_CASE("a car is parked off the road or when told, and drives again when it can") {
    Town town(baked(crossroads()));
    const EntityId car = town.spawn("car", {-150, -lane_middle});
    const auto set = [&](const char* field, const Value& value) {
        town.command({"set", {{"entity", car}, {"field", field}, {"value", value}}});
        town.run(3);
    };
    const auto is_parked = [&] {
        return town.world.get<Vehicle>(car).activity == VehicleActivity::parked && town.speed(car) == 0;
    };
    town.run(3);
    set("body.position", Point{-100_m, 50_m});
    CHECK(is_parked());
    set("body.position", Point{50_m, -2.5_m});
    CHECK(town.speed(car) > 3);
    CHECK(town.at(car).y == doctest::Approx(-lane_middle).epsilon(0.05));
    set("driver.parked", true);
    CHECK(is_parked());
    set("driver.parked", false);
    CHECK(town.speed(car) > 3);
    town.command({"detach", {{"entity", car}, {"component", "driver"}}});
    town.run(3);
    CHECK(is_parked());
}

TEST_CASE("threads, and saving and loading, change nothing") {
    const std::unique_ptr<Executor> threads = make_thread_pool(3);
    Town plain(small_city(), with_cars(300, 10));
    Town other(small_city(), with_cars(300, 10), *threads);
    Bytes saved;
    for (int round = 0; round < 100; ++round) {
        plain.run(0.7);
        save(other.world, saved);
        other.world = load(town_registry(), small_city(), saved, *threads).or_throw();
        other.run(0.7);
        REQUIRE(hash_of(plain.world) == hash_of(other.world));
    }
}

// Sanitizers make this a test of overflows and of indexes too.
TEST_CASE("traffic survives any value in any field") {
    Town town(small_city(), with_cars(60, 10));
    Random random(1, 0, {}, "test.fields");
    const std::array<Table*, 4> tables{&town.world.table<Driver>().untyped(), &town.world.table<Vehicle>().untyped(),
                                       &town.world.table<Body>().untyped(), &town.world.table<CarTuning>().untyped()};
    for (int round = 0; round < 4000; ++round) {
        Table& table = *tables[random.below(tables.size())];
        const FieldInfo& field = table.schema().fields[random.below(table.schema().fields.size())];
        uint8_t* cell = table.cell(field, random.below(table.size()));
        const size_t element = random.below(field.count);
        const int64_t flipped = read_scalar(field.scalar, cell, element) ^ 1;
        const int64_t any_lane = random.below(town.world.map().lanes.size());
        const std::array<int64_t, 4> values{field.lowest, field.highest,
                                            std::clamp(any_lane, field.lowest, field.highest),
                                            std::clamp(flipped, field.lowest, field.highest)};
        write_scalar(field.scalar, cell, element, values[random.below(values.size())]);
        town.run(0.1);
    }
    REQUIRE(town.cars().size() >= 30);
    for (const EntityId car : town.cars()) CHECK(world_box.contains(town.world.get<Body>(car).position));
}

}  // namespace
}  // namespace borough::test
