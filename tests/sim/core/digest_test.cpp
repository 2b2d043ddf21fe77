#include "sim/state/digest.hpp"

#include <doctest/doctest.h>

#include <random>

namespace borough::test {

TEST_CASE("every way of making a digest gives XXH3's, at any length and alignment") {
    std::mt19937 random(1);
    Bytes bytes(70'000);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    const std::vector<Digester> ways = digesters();
    CHECK(ways.back()(bytes.data(), 0) == 0x2d06800538d394c2);
    for (int trial = 0; trial < 300; ++trial) {
        const ByteView piece = ByteView(bytes).subspan(random() % 64, random() % (trial % 2 == 0 ? 2'100 : 66'000));
        for (const Digester way : ways) REQUIRE(way(piece.data(), piece.size()) == digest(piece));
    }
}

}  // namespace borough::test
