// How signals respond to those who wait for them.

#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/traffic/road_guide.hpp"
#include "sim/mechanics/lights.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"
#include "tests/sim/traffic/town.hpp"
#include "tests/support/optimised.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

// The main street runs east, and has most of the plan's green.
bake::Layout main_and_side_street() {
    bake::Layout layout = crossroads(500);
    layout.streets[0].rank = bake::Rank::primary;
    layout.signals.push_back({});
    return layout;
}

Setup signal_setup(bool actuated) { return {.tick_rate = 10, .commands = {tune("tuning.signal.actuated", actuated)}}; }

Vec on_arm(Angle facing, double along) {
    const Vec ahead = bake::to_vec(direction_of(facing) * 1_m);
    return ahead * along + Vec{ahead.y, -ahead.x} * lane_middle;
}

Index<Signal> signal_facing(const Town& town, Angle facing) {
    const Map& map = town.world.map();
    const Place before{bake::to_point(on_arm(facing, -50)), 0, facing};
    const Lane& lane = map.lanes[town.world.cache<RoadGuide>().nearest(map, before, 1_m).lane];
    return map.lanes[map.lane_links[lane.next][0].lane].signal;
}

EntityId car_through(Town& town, Angle facing, double from) {
    return town.car(on_arm(facing, -from), facing, on_arm(facing, 400), facing);
}

void fill_arm(Town& town, Angle facing, int cars, double spacing) {
    for (int i = 0; i < cars; ++i) car_through(town, facing, 18 + spacing * i);
}

double seconds_until_green(Town& town, Index<Signal> signal) {
    const double start = town.time();
    REQUIRE(town.run_until(100, [&] { return light_of(town.world, signal).light == Light::green; }));
    return town.time() - start;
}

EntityId joined_player(Town& town) {
    town.command(join_command(1, "Ada"));
    town.run(0.1);
    return town.world.table<Player>()[&Player::entity][0];
}

TEST_CASE("a lone car at a red signal has green soon, whoever drives it") {
    const auto map = baked(main_and_side_street());
    const auto longest_wait = [&](bool actuated, bool by_player) {
        double longest = 0;
        for (int start = 1; start <= 42; ++start) {
            Town town(map, signal_setup(actuated));
            town.run(start);
            const EntityId car = car_through(town, 90_deg, 16);
            if (by_player) {
                const EntityId player = joined_player(town);
                town.world.table<Body>()[&Body::position][player.slot] = bake::to_point(town.at(car) + Vec{1.5, 0});
                // Its driver would run for the crossing, and ask for another green.
                town.world.destroy(embody_motorist(town.world, car));
                get_in(town.world, player, car, Seat::driver).or_throw();
            }
            longest = std::max(longest, seconds_until_green(town, signal_facing(town, 90_deg)));
        }
        return longest;
    };
    CHECK(longest_wait(false, false) > 25);
    // At worst the other street's green is about to begin: then its minimum, amber, all red, and 2 s to respond.
    CHECK(longest_wait(true, false) <= 5 + 3 + 2 + 2);
    CHECK(longest_wait(true, true) <= 5 + 3 + 2 + 2);
}

TEST_CASE("a lone car is seen coming, and need not stop at a signal") {
    const auto map = baked(main_and_side_street());
    for (int start = 1; start <= 42; start += 2) {
        Town town(map, signal_setup(true));
        town.run(start);
        const EntityId car = car_through(town, 90_deg, 250);
        CHECK(town.run_until(40, [&] {
            REQUIRE((town.at(car).y < -200 || town.speed(car) > 5));
            return town.at(car).y > 0;
        }));
    }
}

TEST_CASE("a signal stays green for a stream until somebody else asks, and then within a cycle") {
    const auto map = baked(main_and_side_street());
    for (const int asks_after : {43, 57, 71}) {
        Town town(map, signal_setup(true));
        fill_arm(town, 0_deg, 65, 7);
        const Index<Signal> main = signal_facing(town, 0_deg);
        seconds_until_green(town, main);
        town.run(asks_after, [&] { REQUIRE(light_of(town.world, main).light == Light::green); });

        const EntityId side = car_through(town, 90_deg, 16);
        CHECK(seconds_until_green(town, signal_facing(town, 90_deg)) <= 42);
        // The side street gaps out after its minimum green.
        CHECK(seconds_until_green(town, main) <= 5 + 3 + 2 + 1);
        CHECK(town.at(side).y > 0);
    }
}

TEST_CASE("saturated signals run their plan, so green waves hold") {
    Town town(baked(main_and_side_street()), signal_setup(true));
    std::vector<Index<Signal>> signals;
    for (const Angle facing : {0_deg, 90_deg, 180_deg, 270_deg}) {
        fill_arm(town, facing, 45, 7);
        signals.push_back(signal_facing(town, facing));
    }
    town.run(100, [&] {
        for (const Index<Signal> signal : signals) {
            const Light planned = signal_state(town.world.map().signals[signal], town.world.tick(), 10).light;
            REQUIRE(light_of(town.world, signal).light == planned);
        }
    });
}

TEST_CASE("a crossing's signal stops cars only when somebody waits at it") {
    const auto map =
        baked({.streets = {{.points = {{-150, 0}, {150, 0}}}}, .crossings = {{.at = {0, 0}, .signalled = true}}});
    REQUIRE(map->crossings.size() == 1);
    const Crossing& crossing = map->crossings[0];
    Town town(map, signal_setup(true));
    const Index<Signal> for_cars = signal_facing(town, 0_deg);
    town.run(42);
    town.run(90, [&] { REQUIRE(light_of(town.world, for_cars).light == Light::green); });

    SUBCASE("a player") {
        const EntityId player = joined_player(town);
        town.world.table<Body>()[&Body::position][player.slot] = crossing.from;
        CHECK(seconds_until_green(town, crossing.signal) <= 3 + 1 + 2);
    }
    SUBCASE("pedestrians") {
        for (int i = 0; i < 8; ++i) town.spawn("pedestrian", {-4.0 - 3 * i, 4.25});
        int waits = 0;
        double waiting = 0;
        town.run(600, [&] {
            const Columns<const Pedestrian> people = town.world.table<Pedestrian>();
            const bool somebody_waits =
                std::ranges::count(std::span(people[&Pedestrian::activity], people.size()), TripStage::wait) > 0;
            waits += somebody_waits && waiting == 0 ? 1 : 0;
            waiting = somebody_waits ? waiting + 0.1 : 0;
            REQUIRE(waiting < 18);
        });
        CHECK(waits > 0);
    }
}

// Over ten minutes, less the first half minute.
std::pair<double, double> car_speed_and_kerb_share(const std::shared_ptr<const Map>& map, int cars, int people,
                                                   bool actuated, uint32_t seed) {
    Setup setup = signal_setup(actuated);
    setup.seed = seed;
    setup.commands.push_back(tune("population.cars", cars));
    setup.commands.push_back(tune("population.pedestrians", people));
    Town town(map, setup);
    town.run(30);
    const Columns<const Pedestrian> walking = town.world.table<Pedestrian>();
    double speeds = 0;
    double sightings = 0;
    double waiting = 0;
    constexpr int seconds = 570;
    for (int second = 0; second < seconds; ++second) {
        town.run(1);
        for (const EntityId car : town.cars()) {
            speeds += town.speed(car);
            ++sightings;
        }
        const std::span activities(walking[&Pedestrian::activity], walking.size());
        waiting += static_cast<double>(std::ranges::count(activities, TripStage::wait));
    }
    return {speeds / sightings, waiting / seconds / people};
}

void check_actuated_is_quicker(const std::shared_ptr<const Map>& map, int cars, int people) {
    // One seed differs from the next by as much as the gain.
    constexpr uint32_t seeds = 12;
    const auto mean_of_runs = [&](bool actuated) {
        std::pair<double, double> mean;
        for (uint32_t seed = 1; seed <= seeds; ++seed) {
            const auto [speed, share] = car_speed_and_kerb_share(map, cars, people, actuated, seed);
            mean = {mean.first + speed / seeds, mean.second + share / seeds};
        }
        return mean;
    };
    const auto [fixed_speed, fixed_share] = mean_of_runs(false);
    const auto [speed, share] = mean_of_runs(true);
    MESSAGE("cars: ", fixed_speed, " m/s fixed, ", speed, " actuated; at kerbs: ", fixed_share, " and ", share);
    CHECK(speed > fixed_speed);
    CHECK(share < fixed_share);
}

TEST_CASE("actuated signals are quicker than fixed ones in the generated city" * doctest::test_suite("long") *
          doctest::skip(!is_optimised)) {
    check_actuated_is_quicker(bake::load_map({}).or_throw(), 80, 1200);
}

TEST_CASE("actuated signals are quicker than fixed ones in Helsinki" * doctest::test_suite("real_maps") *
          doctest::skip(!has_real_maps() || !is_optimised)) {
    const std::string path = real_map_file("helsinki-centre.osm.pbf");
    check_actuated_is_quicker(bake::load_map({.kind = bake::MapSource::Kind::file, .path = path}).or_throw(), 250,
                              3000);
}

}  // namespace
}  // namespace borough::test
