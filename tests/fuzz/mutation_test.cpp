#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/fuzz/readers/readers.hpp"

using namespace borough;

TEST_CASE("each reader takes its seeds, and survives their mutations") {
    REQUIRE(test::fuzz_targets().size() > 5);
    for (const test::FuzzTarget& target : test::fuzz_targets()) {
        CAPTURE(std::string(target.name));
        Random random(1, 0, {}, "test.mutations");
        uint32_t refused = 0;
        for (const Bytes& seed : target.seeds()) {
            CHECK(target.read(seed));
            const size_t rounds = seed.size() > 50'000 ? 60 : target.quick_rounds;
            for (size_t round = 0; round < rounds; ++round) {
                Bytes input = seed;
                for (uint32_t changes = 1 + random.below(3); changes > 0; --changes) {
                    input[random.below(input.size())] = static_cast<uint8_t>(random.next());
                }
                if (random.chance(0.1_x)) input.resize(random.below(input.size()));
                refused += target.read(input) ? 0 : 1;
            }
        }
        CHECK(refused > 0);
    }
}
