#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

enum class Quarter : uint8_t { middle, west, south, side, north, east };

// A street runs east through three junctions. From the south at the first, the rule is about the north at the last.
bake::Layout staggered_streets(int lanes, std::optional<bool> only) {
    bake::Layout layout{.streets = {{{{-100, 0}, {0, 0}}},
                                    {{{0, 0}, {70, 0}}},
                                    {{{70, 0}, {140, 0}}},
                                    {{{140, 0}, {240, 0}}},
                                    {{{0, -100}, {0, 0}}},
                                    {{{140, 0}, {140, 100}}},
                                    {{{70, 0}, {70, -100}}}}};
    for (bake::Street& street : layout.streets) street.lanes_forward = street.lanes_backward = lanes;
    if (only) layout.turn_rules = {{.from = 4, .to = 5, .via = {0, 0}, .only = *only, .through = {1, 2}}};
    return layout;
}

Quarter quarter_of(Vec at) {
    if (at.y < -25) return at.x < 35 ? Quarter::south : Quarter::side;
    if (at.y > 25) return Quarter::north;
    if (at.x < -25) return Quarter::west;
    return at.x > 165 ? Quarter::east : Quarter::middle;
}

// How often a car came from one outer street to another.
class Passages {
public:
    void watch(const Town& town) {
        for (const EntityId car : town.cars()) {
            const Quarter now = quarter_of(town.at(car));
            if (now != Quarter::middle && now != last_[car]) ++counts_[{std::exchange(last_[car], now), now}];
        }
    }
    int count(Quarter from, Quarter to) { return counts_[{from, to}]; }

private:
    std::map<EntityId, Quarter> last_;
    std::map<std::pair<Quarter, Quarter>, int> counts_;
};

Passages passages_in(const bake::Layout& layout) {
    Town town(baked(layout), {.tick_rate = 10, .commands = {tune("population.cars", 16)}});
    Passages passages;
    // Those that start within a junction have not come through the first of it.
    town.run(20);
    town.run(1500, [&] { passages.watch(town); });
    CHECK(town.removed == 0);
    return passages;
}

TEST_CASE("a restriction through several junctions binds only the cars that come by its first street") {
    for (const int lanes : {1, 2}) {
        CAPTURE(lanes);
        CHECK(passages_in(staggered_streets(lanes, std::nullopt)).count(Quarter::south, Quarter::north) > 3);

        Passages banned = passages_in(staggered_streets(lanes, false));
        CHECK(banned.count(Quarter::south, Quarter::north) == 0);
        CHECK(banned.count(Quarter::south, Quarter::east) > 3);
        CHECK(banned.count(Quarter::west, Quarter::north) > 3);

        Passages only = passages_in(staggered_streets(lanes, true));
        CHECK(only.count(Quarter::south, Quarter::north) > 3);
        for (const Quarter other : {Quarter::west, Quarter::side, Quarter::east})
            CHECK(only.count(Quarter::south, other) == 0);
        CHECK(only.count(Quarter::west, Quarter::east) > 3);
    }
}

TEST_CASE("a restriction holds when another street meets the middle of the street that it leads through") {
    bake::Layout layout = staggered_streets(1, std::nullopt);
    layout.streets[1].points.push_back({140, 0});
    layout.streets.erase(layout.streets.begin() + 2);
    layout.turn_rules = {{.from = 3, .to = 4, .via = {0, 0}, .through = {1}}};
    Passages banned = passages_in(layout);
    CHECK(banned.count(Quarter::south, Quarter::north) == 0);
    CHECK(banned.count(Quarter::side, Quarter::north) > 3);
}

TEST_CASE("a car with a task goes the long way round a restriction") {
    Town town(baked(staggered_streets(1, false)), {.tick_rate = 10});
    const EntityId taxi = town.spawn("car", {lane_middle, -60}, 90_deg);
    town.command({"move_to", {{"entity", taxi}, {"to", Point{142_m, 60_m}}}});
    Passages passages;
    town.run(120, [&] { passages.watch(town); });
    CHECK(passages.count(Quarter::south, Quarter::north) == 0);
    CHECK(distance(town.at(taxi), {142, 60}) < 3);
}

}  // namespace
}  // namespace borough::test
