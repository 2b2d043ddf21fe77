#include "tests/content/bake/fixtures.hpp"
#include "tests/content/bake/road_shapes.hpp"

namespace borough::test {
namespace {

void check_shapes(uint32_t first, uint32_t end) {
    for (uint32_t seed = first; seed < end; ++seed) {
        const RoadShape shape = ShapeMaker::make(seed);
        CAPTURE(shape.name);
        const auto map = baked(shape.layout);
        Faults faults;
        audit_arms(*map, shape, faults);
        audit_roads(*map, faults);
        CHECK(faults.text() == "");
        CHECK(covered_share(*map, shape.layout, bake::Rank::service) > 0.99);
    }
}

}  // namespace

TEST_CASE("roundabouts, dual carriageways, slip lanes and stacked roads lead from each arm to each other") {
    check_shapes(0, 32);
}

// .ci/slow/roads runs it.
TEST_CASE("the whole sweep of junctions leads from each arm to each other" * doctest::test_suite("slow") *
          doctest::skip()) {
    check_shapes(32, ShapeMaker::whole_sweep);
}

}  // namespace borough::test
