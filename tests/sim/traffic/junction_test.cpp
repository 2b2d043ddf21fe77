#include <set>

#include "sim/city/population.hpp"
#include "sim/city/traffic/road_guide.hpp"
#include "sim/mechanics/lights.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

// The light that eastbound cars meet at the origin.
const Signal& eastbound_signal(const Town& town) {
    const Map& map = town.world.map();
    const Place before{bake::to_point({-50, -lane_middle})};
    const Lane& lane = map.lanes[town.world.cache<RoadGuide>().nearest(map, before, 1_m).lane];
    const Index<Signal> signal = map.lanes[map.lane_links[lane.next][0].lane].signal;
    REQUIRE(signal);
    return map.signals[signal];
}

Light eastbound_light(const Town& town) {
    return signal_state(eastbound_signal(town), town.world.tick(), town.world.tick_rate()).light;
}

bake::Layout signalled_crossroads() {
    bake::Layout layout = crossroads(400);
    layout.streets[1].speed_limit_kmh = 30;
    layout.signals.push_back({});
    return layout;
}

TEST_CASE("published: a queue waits at red, and leaves a green light at 1,500 to 2,000 cars an hour") {
    const auto map = baked(signalled_crossroads());
    for (const uint32_t rate : {10U, 30U, 120U}) {
        Town town(map, {.tick_rate = rate, .commands = {tune("tuning.signal.actuated", false)}});
        REQUIRE(town.run_until(100, [&] { return eastbound_light(town) == Light::amber; }));
        std::vector<EntityId> queue;
        queue.reserve(20);
        for (int i = 0; i < 20; ++i)
            queue.push_back(town.car({-18 - 6.5 * i, -lane_middle}, 0_deg, {300, -lane_middle}, 0_deg));
        REQUIRE(town.run_until(100, [&] { return eastbound_light(town) == Light::green; }));
        CHECK(town.at(queue[0]).x < -8);
        CHECK(town.speed(queue[0]) == 0);

        const double start = town.time();
        std::vector<double> passed;
        town.run(real(eastbound_signal(town).green), [&] {
            if (town.at(queue[passed.size()]).x > -8) passed.push_back(town.time());
        });
        REQUIRE(passed.size() >= 8);
        // Traffic engineers count from the fourth car, when the queue is rolling.
        const double flow = 3600 * static_cast<double>(passed.size() - 4) / (passed.back() - passed[3]);
        MESSAGE("figure flow ", rate, " ", flow);
        for (size_t i = 0; rate == 30 && i < passed.size(); ++i)
            MESSAGE("figure green ", passed[i] - start, " ", i + 1);
        CHECK(flow > 1500);
        CHECK(flow < 2000);
    }
}

TEST_CASE("no car passes a stop line at red") {
    Town town(baked(signalled_crossroads()), {.commands = {tune("population.cars", 60)}});
    std::set<EntityId> inside;
    std::map<Index<Signal>, Tick> lit_at;
    int entered = 0;
    town.run(400, [&] {
        for (uint32_t i = 0; i < town.world.map().signals.size(); ++i) {
            if (light_of(town.world, {i}).light != Light::red) lit_at[{i}] = town.world.tick();
        }
        for (const EntityId car : town.cars()) {
            const Lane& lane = town.world.map().lanes[town.world.get<Driver>(car).lane];
            if (!lane.signal) {
                inside.erase(car);
            } else if (inside.insert(car).second) {
                // It is the nose that must be over the line in time, and the centre follows within a second.
                REQUIRE(town.world.tick() - lit_at.at(lane.signal) <= 30);
                ++entered;
            }
        }
    });
    CHECK(entered > 100);
}

TEST_CASE("a car on the lesser street gives way") {
    for (const bool eastbound_leads : {true, false}) {
        bake::Layout layout = crossroads();
        layout.streets[eastbound_leads ? 0 : 1].rank = bake::Rank::primary;
        Town town(baked(layout));
        // The one that must give way is a little ahead.
        const double start = eastbound_leads ? 8 : -8;
        const EntityId east = town.car({-120 - start, -lane_middle}, 0_deg, {100, -lane_middle}, 0_deg);
        const EntityId north = town.car({lane_middle, -120}, 90_deg, {lane_middle, 100}, 90_deg);
        REQUIRE(town.run_until(30, [&] { return town.at(east).x > 0 || town.at(north).y > 0; }));
        CHECK((town.at(east).x > 0) == eastbound_leads);
        CHECK(town.speed(eastbound_leads ? east : north) > 12);
        CHECK(town.run_until(20, [&] { return town.at(east).x > 20 && town.at(north).y > 20; }));
    }
}

TEST_CASE("a car gives way to one that is on a roundabout") {
    constexpr double radius = 25;
    bake::Layout layout;
    bake::Street ring{.lanes_backward = 0, .speed_limit_kmh = 30, .roundabout = true};
    for (int i = 0; i <= 32; ++i) {
        const Vec outward = bake::to_vec(direction_of(Angle::from_steps(i * steps_per_turn / 32)) * 1_m);
        ring.points.push_back(outward * radius);
        if (i % 8 == 0 && i < 32) layout.streets.push_back({.points = {outward * radius, outward * 150}});
    }
    layout.streets.push_back(ring);
    Town town(baked(layout));
    const EntityId circling = town.car({-17.7, 17.7}, 225_deg, {lane_middle, 100}, 90_deg);
    // The other comes to the line while the first is still too far off to have asked for leave.
    REQUIRE(town.run_until(30, [&] { return town.at(circling).y < 2; }));
    const EntityId entering = town.car({lane_middle, -37}, 90_deg, {lane_middle, 100}, 90_deg);
    REQUIRE(town.run_until(30, [&] { return town.at(circling).x > 12 || town.at(entering).x > 12; }));
    CHECK(town.at(circling).x > 12);
    CHECK(town.run_until(40, [&] {
        REQUIRE(!town.any_cars_touch());
        return town.at(entering).y > 60;
    }));
}

TEST_CASE("a car is let in to a street that never has a gap") {
    bake::Layout layout = crossroads(600);
    layout.streets[0].rank = bake::Rank::primary;
    Town town(baked(layout));
    for (int i = 0; i < 40; ++i) {
        town.car({-20.0 - 13 * i, -lane_middle}, 0_deg, {300, -lane_middle}, 0_deg);
        town.car({20.0 + 13 * i, lane_middle}, 180_deg, {-300, lane_middle}, 180_deg);
    }
    const EntityId minor = town.car({lane_middle, -40}, 90_deg, {lane_middle, 100}, 90_deg);
    REQUIRE(town.run_until(40, [&] {
        REQUIRE(!town.any_cars_touch());
        return town.at(minor).y > 10;
    }));
    CHECK(town.time() > 15);
}

TEST_CASE("four cars that reach an equal junction together all get through") {
    const auto map = baked(crossroads());
    for (const Angle turn : {0_deg, 90_deg, 270_deg}) {
        Town town(map);
        const auto on_lane = [](Angle facing, Metres along) {
            return bake::to_vec(direction_of(facing) * along - left_of(direction_of(facing)) * 1.625_m);
        };
        std::vector<std::pair<EntityId, Vec>> trips;
        for (const Angle facing : {0_deg, 90_deg, 180_deg, 270_deg}) {
            const Vec to = on_lane(facing + turn, 30_m);
            trips.emplace_back(town.car(on_lane(facing, -60_m), facing, to, facing + turn), to);
        }
        CHECK(town.run_until(40, [&] {
            REQUIRE(!town.any_cars_touch());
            std::erase_if(trips, [&](const auto& trip) { return distance(town.at(trip.first), trip.second) < 2; });
            return trips.empty();
        }));
    }
}

TEST_CASE("a car stays out of a junction that it cannot clear") {
    Town town(baked(crossroads()));
    const std::vector<Argument> broken_down{{"vehicle.top_speed", 0}};
    town.spawn("car", {14, -lane_middle}, 0_deg, broken_down);
    const EntityId waiting = town.car({-40, -lane_middle}, 0_deg, {100, -lane_middle}, 0_deg);
    const EntityId crossing = town.car({-lane_middle, 120}, 270_deg, {-lane_middle, -100}, 270_deg);
    town.run(15);
    CHECK(town.at(waiting).x < -8);
    CHECK(town.world.get<Driver>(waiting).hold == Hold::full_exit);
    CHECK(town.at(crossing).y < -10);
    // In the end it takes another street.
    CHECK(town.run_until(30, [&] { return std::abs(town.at(waiting).y) > 20; }));
}

TEST_CASE("a full grid of two blocks by two keeps moving, with no car removed") {
    const auto map = baked(street_grid(2, 60));
    uint32_t berths = 0;
    for (const Lane& lane : map->lanes) berths += is_turn(lane) ? 0 : static_cast<uint32_t>(real(lane.length) / 6.5);
    Town town(map, {.tick_rate = 10, .commands = {tune("population.cars", berths)}});
    // Each car leaves once it has driven a block or two, so the grid drains unless it locks.
    town.world.table<Population>().set(0, {});
    std::map<EntityId, double> driven;
    CHECK(town.run_until(600, [&] {
        for (const EntityId car : town.cars()) {
            driven[car] += town.speed(car) / 10;
            if (driven[car] > 100) town.world.destroy(car);
        }
        return town.cars().empty();
    }));
    MESSAGE(berths, " cars left in ", town.time(), " s");
    CHECK(berths > 100);
    CHECK(town.removed == 0);
}

}  // namespace
}  // namespace borough::test
