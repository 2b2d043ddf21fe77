#include "server/snapshots/priority.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <set>

namespace borough {
namespace {

TEST_CASE("a ranking chooses what a sort by urgency would") {
    Random random(3, 0, {}, "test.ranking");
    Ranking ranking;
    for (int round = 0; round < 400; ++round) {
        std::vector<Ranking::Entry> entries;
        ranking.clear();
        for (uint32_t left = random.below(200); left > 0; --left) {
            // With ties, and beyond both ends of the bands.
            const auto multiple = static_cast<float>(random.below(12));
            const float urgency = random.chance(0.02_x) ? std::numeric_limits<float>::max()
                                                        : std::ldexp(multiple, static_cast<int>(random.below(50)) - 25);
            entries.push_back({urgency, static_cast<Handle>(entries.size()), 1 + random.below(100)});
            ranking.add(entries.back().handle, urgency, entries.back().bits);
        }
        int64_t bits = int64_t{random.below(8000)} - 200;
        std::multiset<Handle> chosen;
        for (const Ranking::Entry& entry : ranking.most_urgent(bits)) chosen.insert(entry.handle);

        std::ranges::stable_sort(entries, std::greater(), &Ranking::Entry::urgency);
        std::multiset<Handle> expected;
        for (const Ranking::Entry& entry : entries) {
            if (bits > 0) expected.insert(entry.handle);
            bits -= entry.bits;
        }
        REQUIRE(chosen == expected);
    }
}

}  // namespace
}  // namespace borough
