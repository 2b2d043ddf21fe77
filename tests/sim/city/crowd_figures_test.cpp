// Crowds against published figures: Weidmann's curve, and the tests of the RiMEA guideline for evacuation models.
// Each "figure" message is a point of the plots in docs/pedestrians.md.

#include <map>

#include "sim/mechanics/movement/walls.hpp"
#include "tests/sim/city/town.hpp"
#include "tests/support/optimised.hpp"

namespace borough::test {
namespace {

// Pedestrians who each walk to a place of their own.
class Crowd {
public:
    explicit Crowd(std::string walls) : scenario_(std::move(walls)) {}

    void add(double x, double y, Point goal) {
        scenario_ += entity("pedestrian", name(goals_.size()), x, y);
        goals_.push_back(goal);
    }

    Town& set_off(uint32_t tick_rate) {
        Town& town = town_.emplace(scenario_, 1, tick_rate);
        for (size_t i = 0; i < goals_.size(); ++i) {
            people.push_back(town.id(name(i)));
            town.order("move_to", {{"entity", people.back()}, {"to", goals_[i]}});
        }
        return town;
    }
    Body body(EntityId person) { return town_->world().get<Body>(person); }

    std::vector<EntityId> people;

private:
    static std::string name(size_t i) { return "p" + std::to_string(i); }

    std::string scenario_;
    std::vector<Point> goals_;
    std::optional<Town> town_;
};

double weidmann_speed(double density) { return 1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))); }

struct CorridorFlow {
    double density = 0;
    double speed = 0;
};

// In the middle 10 m of a crowd that is 50 m long, before its ends have thinned it.
CorridorFlow walk_corridor(double density, double width) {
    Crowd crowd(wall(-30, 0, 190, 0) + wall(-30, width, 190, width));
    Random random(1, 0, {}, "test");
    const int count = static_cast<int>(density * width * 50);
    for (int i = 0; i < count; ++i) {
        // The golden ratio spreads them evenly, and in no rows.
        const double y = 0.3 + std::fmod(i * 0.618034, 1) * (width - 0.6);
        crowd.add(-25 + 50.0 * i / count + real(random.between(-0.1_m, 0.1_m)), y, at(180, y));
    }
    Town& town = crowd.set_off(30);
    town.run(3);
    double seen = 0;
    double speeds = 0;
    constexpr int looks = 20;
    for (int look = 0; look < looks; ++look) {
        std::map<EntityId, Point> before;
        for (const EntityId person : crowd.people) before[person] = crowd.body(person).position;
        town.run(0.2);
        for (const auto& [person, from] : before) {
            if (abs(from.x) > 5_m) continue;
            ++seen;
            speeds += real(crowd.body(person).position.x - from.x) / 0.2;
        }
    }
    return {seen / looks / (10 * width), speeds / seen};
}

// A room of 30 by 20 m with two doors, 1 m wide, in its south wall and perhaps two more in its north wall.
double seconds_to_leave_room(int exits) {
    const auto long_wall = [](double y, bool open) {
        return open ? wall(0, y, 7, y) + wall(8, y, 22, y) + wall(23, y, 30, y) : wall(0, y, 30, y);
    };
    Crowd crowd(wall(0, 0, 0, 20) + wall(30, 0, 30, 20) + long_wall(0, true) + long_wall(20, exits == 4));
    for (int row = 0; row < 25; ++row) {
        for (int column = 0; column < 40; ++column) {
            const double x = 2 + column * 26.0 / 39;
            const double y = 2 + row * 16.0 / 24;
            const bool goes_north = exits == 4 && row * 2 + column % 2 > 24;
            crowd.add(x, y, at(x < 15 ? 7.5 : 22.5, goes_north ? 28 : -8));
        }
    }
    Town& town = crowd.set_off(30);
    CHECK(town.run_until(600, [&] {
        if (town.world().tick() % 600 == 1)
            MESSAGE("figure room_", exits, " ", std::round(town.time()), " ", crowd.people.size());
        std::erase_if(crowd.people, [&](EntityId person) {
            const bool is_out = abs(crowd.body(person).position.y - 10_m) > 12_m;
            if (is_out) town.world().destroy(person);
            return is_out;
        });
        return crowd.people.empty();
    }));
    MESSAGE("figure room_", exits, " ", town.time(), " ", crowd.people.size());
    return town.time();
}

}  // namespace

TEST_CASE("published: a crowd's speed by its density is within 0.2 m/s of Weidmann's") {
    for (const double width : {2.0, 4.0, 8.0}) {
        for (const double density : {0.5, 1.0, 2.0, 3.0}) {
            const CorridorFlow flow = walk_corridor(density, width);
            MESSAGE("figure corridor_", width, " ", flow.density, " ", flow.speed);
            CHECK(std::abs(flow.density / density - 1) < 0.1);
            CHECK(std::abs(flow.speed - weidmann_speed(density)) < 0.2);
        }
    }
}

TEST_CASE("published: one walker covers 40 m of corridor in 26 to 34 s (RiMEA 1)") {
    for (const uint32_t rate : {10U, 30U, 120U}) {
        Crowd crowd(wall(-1, 0, 50, 0) + wall(-1, 2, 50, 2));
        crowd.add(0, 1, at(45, 1));
        Town& town = crowd.set_off(rate);
        REQUIRE(town.run_until(34, [&] { return crowd.body(crowd.people[0]).position.x >= 40_m; }));
        MESSAGE("figure one_walker ", rate, " ", town.time());
        CHECK(town.time() >= 26);
    }
}

TEST_CASE("published: twenty people round a corner, and none goes through the wall (RiMEA 6)") {
    // A corridor 2 m wide runs 12 m east and then 12 m north.
    Crowd crowd(wall(0, 0, 12, 0) + wall(12, 0, 12, 12) + wall(0, 2, 10, 2) + wall(10, 2, 10, 12) + wall(0, 0, 0, 2));
    for (int i = 0; i < 20; ++i) crowd.add(0.4 + i * 0.28, 0.4 + i % 3 * 0.6, at(6 + i * 0.6, 22));
    Town& town = crowd.set_off(30);
    CHECK(town.run_until(45, [&] {
        std::erase_if(crowd.people, [&](EntityId person) {
            const Point place = crowd.body(person).position;
            if (place.y > 12_m) return true;
            REQUIRE((Box{at(0, 0), at(12, 2)}.contains(place) || Box{at(10, 0), at(12, 12)}.contains(place)));
            REQUIRE(clearance(town.world().map(), place, 0, 1_m) > 0.24_m);
            return false;
        });
        return crowd.people.empty();
    }));
    MESSAGE("figure corner 20 ", town.time());
}

TEST_CASE("published: a thousand leave a room in 1.6 to 2.4 times as long by half of its exits (RiMEA 9)" *
          doctest::test_suite("long") * doctest::skip(!is_optimised)) {
    const double ratio = seconds_to_leave_room(2) / seconds_to_leave_room(4);
    CHECK(ratio > 1.6);
    CHECK(ratio < 2.4);
}

}  // namespace borough::test
