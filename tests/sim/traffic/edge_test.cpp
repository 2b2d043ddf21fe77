#include "sim/mechanics/players.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

Setup edge_setup(uint32_t cars) { return {.tick_rate = 10, .commands = {tune("population.cars", cars)}}; }

bake::Street one_way_street(Vec from, Vec to, int lanes = 1, double kmh = 50) {
    return {.points = {from, to}, .lanes_forward = lanes, .lanes_backward = 0, .speed_limit_kmh = kmh};
}

// A crossroads with a one-way street that comes in from the north-west and one that leaves to the north-east.
bake::Layout town_with_gates() {
    bake::Layout layout = crossroads();
    layout.streets.push_back(one_way_street({-100, 200}, {-100, 0}));
    layout.streets.push_back(one_way_street({100, 0}, {100, 200}));
    return layout;
}

// Tells of each car that has gone or come since the last look, with its place.
class Turnover {
public:
    explicit Turnover(const Town& town) : town_(town) {
        look([](Vec) {}, [](Vec) {});
    }

    void look(const std::function<void(Vec)>& gone, const std::function<void(Vec)>& come) {
        std::map<EntityId, Vec> now;
        for (const EntityId car : town_.cars()) {
            now[car] = town_.at(car);
            if (places_.erase(car) == 0) come(now[car]);
        }
        for (const auto& [car, at] : places_) gone(at);
        places_ = now;
    }

private:
    const Town& town_;
    std::map<EntityId, Vec> places_;
};

TEST_CASE("cars stream along a motorway that only crosses the map, and their number stays") {
    Town town(baked({.streets = {one_way_street({-400, 0}, {400, 0}, 2, 100)}}), edge_setup(12));
    town.run(20);
    Turnover turnover(town);
    int left = 0;
    int came_in_at_the_start = 0;
    town.run(120, [&] {
        REQUIRE(town.cars().size() == 12);
        REQUIRE(!town.any_cars_touch());
        const auto gone = [&](Vec at) {
            CHECK(at.x > 360);
            ++left;
        };
        turnover.look(gone, [&](Vec at) { came_in_at_the_start += at.x < -390 ? 1 : 0; });
    });
    CHECK(left > 36);  // a mean of 20 m/s
    CHECK(came_in_at_the_start > left * 3 / 4);
    CHECK(town.removed == 0);
}

TEST_CASE("no car comes or goes in a player's sight, and those that waited leave afterwards") {
    Town town(baked(town_with_gates()), edge_setup(20));
    town.command({"join", {{"player", 1}}});
    town.run(0.1);
    const EntityId player = town.world.table<Player>()[&Player::entity][0];
    for (const Vec post : {Vec{106, 190}, Vec{-106, 190}}) {
        town.command({"set", {{"entity", player}, {"field", "body.position"}, {"value", bake::to_point(post)}}});
        town.run(0.2);
        Turnover turnover(town);
        const auto unseen = [&](Vec at) { CHECK(distance(at, post) > 97); };
        town.run(150, [&] {
            turnover.look(unseen, unseen);
            REQUIRE(town.cars().size() == 20);
            REQUIRE(!town.any_cars_touch());
        });
        const auto waits = [&](EntityId car) { return distance(town.at(car), {100, 198}) < 3 && town.speed(car) == 0; };
        CHECK(std::ranges::count_if(town.cars(), waits) == (post.x > 0 ? 1 : 0));
    }
    CHECK(town.removed == 0);
}

TEST_CASE("a player on the ground sees the end of a bridge, but not that of a tunnel") {
    for (const Level level : {Level{1}, Level{-1}}) {
        bake::Layout layout{.streets = {one_way_street({-300, 0}, {0, 0}), one_way_street({0, 0}, {300, 0})}};
        layout.streets[1].level = level;
        Town town(baked(layout), edge_setup(3));
        town.command({"join", {{"player", 1}}});
        town.run(0.1);
        const EntityId player = town.world.table<Player>()[&Player::entity][0];
        town.command({"set", {{"entity", player}, {"field", "body.position"}, {"value", Point{290_m, 20_m}}}});
        town.run(0.2);
        Turnover turnover(town);
        int left = 0;
        town.run(60, [&] { turnover.look([&](Vec) { ++left; }, [](Vec) {}); });
        CHECK((left == 0) == (level > 0));
    }
}

TEST_CASE("a named car keeps off a street that only leads off the map, with or without a task") {
    bake::Layout layout = town_with_gates();
    layout.facts.on_earth = true;
    Town town(bake::bake_map(layout).or_throw(), edge_setup(10));
    const EntityId taxi = town.spawn("car", {-100, 150}, -90_deg);
    Vec last = town.at(taxi);
    double driven = 0;
    const auto watch = [&] {
        REQUIRE(town.world.alive(taxi));
        REQUIRE(distance(town.at(taxi), last) < 3);
        REQUIRE(distance(town.at(taxi), {100, 100}) > 80);
        driven += distance(town.at(taxi), std::exchange(last, town.at(taxi)));
    };
    town.run(600, watch);
    CHECK(driven > 3000);
    town.command({"move_to", {{"entity", taxi}, {"to", Point{100_m, 40_m}}}});
    town.run(200, watch);
    CHECK(distance(town.at(taxi), {100, 0}) < 20);
    CHECK(town.speed(taxi) == 0);
}

TEST_CASE("a named car that was put on such a street comes in again, and finishes its task") {
    Town town(baked({.streets = {one_way_street({-200, 0}, {200, 0})}}), edge_setup(0));
    const EntityId taxi = town.spawn("car", {100, 0});
    town.command({"move_to", {{"entity", taxi}, {"to", Point{-50_m, 0_m}}}});
    town.run(90);
    REQUIRE(town.world.alive(taxi));
    CHECK(distance(town.at(taxi), {-50, 0}) < 2);
    CHECK(town.speed(taxi) == 0);
}

}  // namespace
}  // namespace borough::test
