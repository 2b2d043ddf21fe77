#include "tests/content/bake/road_shapes.hpp"
#include "tests/sim/traffic/town.hpp"

namespace borough::test {
namespace {

// Cars come in by every arm and go out by every arm, and none is held for long or touches another.
void check_flow(uint32_t seed) {
    const RoadShape shape = ShapeMaker::make(seed);
    CAPTURE(shape.name);
    const auto cars = static_cast<uint32_t>(3 * shape.tips.size());
    Town town(bake::bake_map(shape.layout).or_throw(), {.tick_rate = 10, .commands = {tune("population.cars", cars)}});
    town.run(30);
    std::vector<std::array<int, 2>> sightings(shape.tips.size());
    Seconds longest_stall;
    int touches = 0;
    for (int second = 0; second < 400; ++second) {
        town.run(1);
        touches += town.any_cars_touch() ? 1 : 0;
        for (const EntityId car : town.cars()) {
            longest_stall = std::max(longest_stall, town.world.get<Driver>(car).stalled);
            const Velocity velocity = town.world.get<Body>(car).velocity;
            for (size_t i = 0; i < shape.tips.size(); ++i) {
                const RoadShape::Tip& tip = shape.tips[i];
                const double outward = dot(tip.outward, Vec{real(velocity.x), real(velocity.y)});
                if (std::abs(outward) > 2 && distance(town.at(car), outward > 0 ? tip.out : tip.in) < 15)
                    ++sightings[i][outward > 0 ? 1 : 0];
            }
        }
    }
    for (const auto& [in, out] : sightings) CHECK(std::min(in, out) > 0);
    CHECK(real(longest_stall) < 90);
    CHECK(touches == 0);
    CHECK(town.removed == 0);
}

TEST_CASE("traffic flows through roundabouts, dual carriageways, slip lanes and stacked roads") {
    for (uint32_t seed = 0; seed < 12; ++seed) check_flow(seed);
}

// .ci/slow/roads runs it.
TEST_CASE("traffic flows through the whole sweep of junctions" * doctest::test_suite("slow") * doctest::skip()) {
    for (uint32_t seed = 12; seed < ShapeMaker::whole_sweep; ++seed) check_flow(seed);
}

}  // namespace
}  // namespace borough::test
