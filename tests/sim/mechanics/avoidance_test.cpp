// The vector code works in doubles, so these hold it to the same sums in Quantity.

#include "sim/mechanics/vector/avoidance.hpp"

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "sim/mechanics/vector/targets.hpp"

namespace borough {
namespace {

// Often a simple fraction, whose products fall exactly half way between two values.
Direction some_course(Random& random) {
    if (random.chance(0.5_x)) return direction_of(random.angle());
    return {0.25_x * (static_cast<int32_t>(random.below(9)) - 4), 0.25_x * (static_cast<int32_t>(random.below(9)) - 4)};
}

template <class Check>
void on_every_target(Check check) {
    for (const std::string_view target : vector_targets()) {
        INFO(target);
        use_vector_target(target);
        Random random(11, 0, {}, "test.avoidance");
        for (int round = 0; round < 2000; ++round) check(random, random.below(block_lanes) + 1);
    }
    use_vector_target("");
}

TEST_CASE("an encounter is judged with the rounding of integers, on every instruction set") {
    int sidesteps = 0;
    on_every_target([&](Random& random, uint32_t lanes) {
        Encounters pairs;
        for (uint32_t i = 0; i < lanes; ++i) {
            const Direction ahead = some_course(random);
            const Metres far = random.chance(0.9_x) ? 2_m : 5000_m;
            const Speed fast = random.chance(0.9_x) ? 2_mps : 100_mps;
            pairs.ahead_x[i] = ahead.x;
            pairs.ahead_y[i] = ahead.y;
            pairs.speed[i] = random.between(0_mps, fast);
            pairs.room_left[i] = pairs.room_right[i] = 100_m;
            pairs.offset_x[i] = random.between(-far, far);
            pairs.offset_y[i] = random.between(-far, far);
            pairs.velocity_x[i] = random.between(-fast, fast);
            pairs.velocity_y[i] = random.between(-fast, fast);
            pairs.touching_ahead[i] = pairs.touching_aside[i] = random.between(0.1_m, 2_m);
        }
        judge_encounters(&pairs, lanes);
        for (uint32_t i = 0; i < lanes; ++i) {
            const Direction ahead{pairs.ahead_x[i], pairs.ahead_y[i]};
            const Offset offset{pairs.offset_x[i], pairs.offset_y[i]};
            const Velocity velocity{pairs.velocity_x[i], pairs.velocity_y[i]};
            REQUIRE(pairs.aside[i] == cross(ahead, offset));

            const bool is_ahead = dot(offset, ahead) >= 0_m;
            const Metres gap = max(dot(offset, ahead) - pairs.touching_ahead[i], 0_m);
            const bool is_in_line = is_ahead && abs(pairs.aside[i]) < pairs.touching_aside[i] - 0.08_m;
            const Speed behind = is_in_line ? max(dot(velocity, ahead), 0_mps) + gap * 1.5_hz : 1000_mps;
            REQUIRE(min(pairs.most_speed[i], 1000_mps) == min(behind, 1000_mps));

            const Speed closing = pairs.speed[i] - dot(velocity, ahead);
            const bool is_soon = is_ahead && closing > 0_mps && gap <= closing * 2_s;
            const Seconds until = is_soon ? gap / closing : 0_s;
            const Metres aside = pairs.aside[i] + cross(ahead, velocity) * min(until, 1_s);
            const Metres berth = pairs.touching_aside[i] + 0.12_m;
            const bool steps = is_soon && abs(aside) < berth;
            const Seconds time = until * 0.7_x + 0.2_s;
            REQUIRE(pairs.urge_left[i] == (steps && aside < -0.05_m ? (berth + aside) / time : 0_mps));
            REQUIRE(pairs.urge_right[i] == (steps && aside >= -0.05_m ? (berth - aside) / time : 0_mps));
            sidesteps += steps ? 1 : 0;
        }
    });
    CHECK(sidesteps > 1000);
}

TEST_CASE("a velocity is chosen with the rounding of integers, on every instruction set") {
    on_every_target([](Random& random, uint32_t lanes) {
        Avoiders each;
        for (uint32_t i = 0; i < lanes; ++i) {
            const Direction ahead = some_course(random);
            each.ahead_x[i] = ahead.x;
            each.ahead_y[i] = ahead.y;
            each.speed[i] = each.most_speed[i] = each.most_in_queue[i] = random.between(-1_mps, 100_mps);
            each.drift[i] = random.between(-0.9_mps, 0.9_mps);
            each.room_left[i] = each.room_right[i] = 2_m;
            each.pace[i] = random.between(0.04_x, 0.99_x);
        }
        choose_velocities(&each, lanes);
        for (uint32_t i = 0; i < lanes; ++i) {
            const Direction ahead{each.ahead_x[i], each.ahead_y[i]};
            const Speed onward = min(each.speed[i], each.speed[i] * each.pace[i]);
            REQUIRE(Velocity{each.velocity_x[i], each.velocity_y[i]} ==
                    ahead * onward + left_of(ahead) * each.drift[i]);
        }
    });
}

}  // namespace
}  // namespace borough
