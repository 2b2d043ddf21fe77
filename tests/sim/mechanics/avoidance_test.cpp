// The vector code works in doubles, so these hold it to the same sums in Quantity.

#include "sim/mechanics/vector/avoidance.hpp"

#include <doctest/doctest.h>

#include "sim/core/min_max.hpp"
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
            pairs.room_left[i] = random.between(-0.5_m, 3_m);
            pairs.room_right[i] = random.between(-0.5_m, 3_m);
            pairs.push[i] = random.between(0_mps, 1.4_mps);
            pairs.offset_x[i] = random.between(-far, far);
            pairs.offset_y[i] = random.between(-far, far);
            pairs.velocity_x[i] = random.between(-fast, fast);
            pairs.velocity_y[i] = random.between(-fast, fast);
            pairs.touching_ahead[i] = random.between(0.1_m, 2_m);
            pairs.touching_aside[i] = random.between(0.1_m, 2_m);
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
            const Speed onward = max(dot(velocity, ahead), 0_mps);
            const Speed most = is_in_line ? onward + gap * 1.5_hz + pairs.push[i] : 2000_mps;
            REQUIRE(min(pairs.most_speed[i], 1000_mps) == min(most, 1000_mps));
            REQUIRE(min(pairs.most_in_queue[i], 1000_mps) ==
                    min(most - clamp(onward - 0.4_mps, 0_mps, 0.7_mps), 1000_mps));

            const Speed closing = pairs.speed[i] - dot(velocity, ahead);
            const bool is_soon = is_ahead && closing > 0_mps && gap <= closing * 2_s;
            const Seconds until = is_soon ? gap / closing : 0_s;
            const Metres aside = pairs.aside[i] + cross(ahead, velocity) * min(until, 1_s);
            const Metres berth = pairs.touching_aside[i] + 0.12_m;
            const bool steps = is_soon && abs(aside) < berth;
            const Seconds time = until * 0.7_x + 0.2_s;
            const bool fits_left = berth + aside - 0.12_m <= pairs.room_left[i];
            const bool fits_right = berth - aside - 0.12_m <= pairs.room_right[i];
            const bool goes_by_room = fits_left != fits_right && dot(velocity, ahead) > -0.3_mps;
            const bool goes_left = goes_by_room ? fits_left : aside < -0.05_m;
            REQUIRE(pairs.urge_left[i] == (steps && goes_left ? (berth + aside) / time : 0_mps));
            REQUIRE(pairs.urge_right[i] == (steps && !goes_left ? (berth - aside) / time : 0_mps));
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
            for (Block<Speed>* speed : {&each.speed, &each.most_speed, &each.most_in_queue})
                (*speed)[i] = random.between(-1_mps, 100_mps);
            for (Block<Speed>* urge : {&each.urge_left, &each.urge_right})
                (*urge)[i] = max(random.between(-2_mps, 2_mps), 0_mps);
            each.drift[i] = random.between(-1.5_mps, 1.5_mps);
            each.room_left[i] = random.between(-1_m, 2_m);
            each.room_right[i] = random.between(-1_m, 2_m);
            each.pace[i] = min(random.between(0.04_x, 2_x), 1_x);
        }
        choose_velocities(&each, lanes);
        for (uint32_t i = 0; i < lanes; ++i) {
            const Direction ahead{each.ahead_x[i], each.ahead_y[i]};
            const Speed in_crowd = min(each.most_in_queue[i], each.speed[i] * each.pace[i]);
            const Speed onward = each.pace[i] < 1_x ? in_crowd : each.most_speed[i];
            const bool dodges = each.urge_left[i] != 0_mps || each.urge_right[i] != 0_mps;
            const Speed wanted =
                clamp(dodges ? each.urge_left[i] - each.urge_right[i] : each.drift[i], -0.9_mps, 0.9_mps);
            const Speed in_room = max(min(wanted, each.room_left[i] * 2_hz), -each.room_right[i] * 2_hz);
            REQUIRE(Velocity{each.velocity_x[i], each.velocity_y[i]} ==
                    ahead * onward + left_of(ahead) * clamp(in_room, -1_mps, 1_mps));
        }
    });
}

}  // namespace
}  // namespace borough
