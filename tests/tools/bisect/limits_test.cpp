// The limits of docs/desyncs.md.

#include <doctest/doctest.h>

#include "sim/city/city.hpp"
#include "tests/support/runs.hpp"
#include "tools/bisect/differences.hpp"

namespace borough::test {
namespace {

// Each differs from its twin under another `value` by one field in each of two tables.
Bytes state_of_people(const Registry& registry, uint64_t count, int32_t value) {
    const Command person{"spawn",
                         {{"prefab", "player"}, {"at", Point{}}, {"body.mass", value}, {"character.agility", value}}};
    return checkpoint_of(world_of(registry, {.commands = std::vector(count, person)})).state;
}

TEST_CASE("limits: 25 differences are listed for each table, and all are counted") {
    const Registry registry = city_registry();
    for (const uint64_t count : {25, 26}) {
        const FieldDifferences found =
            state_differences(state_of_people(registry, count, 5), state_of_people(registry, count, 6));
        CHECK(std::ranges::count(found.listed, "body.mass", &FieldDifference::field) == 25);
        CHECK(std::ranges::count(found.listed, "character.agility", &FieldDifference::field) == 25);
        CHECK(found.total == 2 * count);

        const FieldDifferences of_inputs = input_differences({}, {.players = std::vector<PlayerInput>(count)});
        CHECK(of_inputs.listed.size() == 25);
        CHECK(of_inputs.total == count);
    }
}

}  // namespace
}  // namespace borough::test
