#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "sim/core/geometry.hpp"
#include "sim/core/random.hpp"

namespace borough {
namespace {

// Of every size from 1 to `bits` bits.
int64_t any_number(Random& random, uint32_t bits) {
    const uint64_t high = random.next();
    const uint64_t full = high << 32 | random.next();
    return static_cast<int64_t>(full >> (63 - random.below(bits)));
}

}  // namespace

TEST_CASE("rounding is to nearest and symmetric about zero") {
    CHECK((Metres{3} * 0.5_x).raw == 2);
    CHECK((Metres{5} * 0.25_x).raw == 1);
    CHECK((Metres{7} / 2).raw == 4);
    Random random(1, 0, {}, "test");
    for (int i = 0; i < 20000; ++i) {
        const Metres a{static_cast<int32_t>(any_number(random, 31))};
        const Ratio b{static_cast<int32_t>(any_number(random, 31))};
        REQUIRE((-a) * b == -(a * b));
        REQUIRE((-a) / b == -(a / b));
    }
}

TEST_CASE("products and quotients saturate") {
    CHECK((16000_m * 100_x).raw == INT32_MAX);
    CHECK((-1_m / 0_x).raw == -INT32_MAX);
    CHECK((0_m / 0_x).raw == 0);
}

TEST_CASE("the hardware's division and square root equal the integer ones") {
    Random random(2, 0, {}, "test");
    for (int i = 0; i < 200000; ++i) {
        const int64_t divisor = any_number(random, 40) + 1;
        // Just under a multiple is where a rounded quotient would be wrong.
        const int64_t multiple = any_number(random, 62) / divisor * divisor;
        for (const int64_t value : {multiple, multiple - 1, 1 - multiple})
            REQUIRE(divide_truncated(value, divisor) == value / divisor);
        const auto root = static_cast<uint64_t>(any_number(random, 32) % 3'037'000'498 + 1);
        REQUIRE(integer_sqrt(root * root) == root);
        REQUIRE(integer_sqrt(root * root - 1) == root - 1);
    }
}

TEST_CASE("sine and arctangent are right to their last place, all round the circle") {
    for (int32_t steps = 0; steps < steps_per_turn; ++steps) {
        const Angle angle = Angle::from_steps(steps);
        REQUIRE(std::abs(sin(angle).raw - std::sin(steps * std::numbers::pi / 32768) * 65536) < 0.51);
        REQUIRE(sin(-angle) == -sin(angle));
        REQUIRE(std::abs((angle_of(direction_of(angle) * 1000_m) - angle).signed_steps()) <= 1);
    }
    CHECK(direction_of(90_deg) == Direction{0_x, 1_x});
    CHECK(turned_toward(350_deg, 20_deg, (15_deg).raw) == 350_deg + 15_deg);
}

TEST_CASE("geometry holds from one edge of the world to the other") {
    const Point low{-world_limit, -world_limit};
    const Point high{world_limit, world_limit};
    CHECK(distance({low.x, 0_m}, {high.x, 0_m}) == 32000_m);
    CHECK(within(nearest_on_segment({high.x, low.y}, low, high), {}, 0.005_m));
    CHECK(segments_cross(low, high, {low.x, high.y}, {high.x, low.y}));
    CHECK(!segments_cross(low, high, {low.x, low.y + Metres{1}}, {high.x - Metres{1}, high.y}));
}

TEST_CASE("random numbers depend on each of their keys, and are even") {
    const uint32_t first = Random(1, 2, {3, 4}, "a").next();
    CHECK(first == Random(1, 2, {3, 4}, "a").next());
    for (Random other : {Random(2, 2, {3, 4}, "a"), Random(1, 3, {3, 4}, "a"), Random(1, 2, {4, 4}, "a"),
                         Random(1, 2, {3, 5}, "a"), Random(1, 2, {3, 4}, "b")}) {
        CHECK(other.next() != first);
    }
    std::array<int, 10> counts{};
    for (Slot slot = 0; slot < 100000; ++slot) ++counts.at(Random(1, 7, {slot, 1}, "a").below(10));
    for (const int count : counts) CHECK(std::abs(count - 10000) < 400);
}

TEST_CASE("text is cut between characters, quoted safely, and matched as people type it") {
    CHECK(Text<4>::of("ab\xe2\x82\xac").view() == "ab");
    CHECK(in_quotes("a\"\x1b[2J\xff\xc3\xa4") == "\"a\\\"\\x1b[2J\\xff\xc3\xa4\"");
    CHECK(!is_utf8("\xc0\xaf"));
    CHECK(same_keyword("Ping-Pong", "ping_pong"));
    const std::array<std::string_view, 2> known{"strays", "cars"};
    CHECK(unknown_name("key", "strais", known) == "unknown key \"strais\"; the nearest is \"strays\"");
}

}  // namespace borough
