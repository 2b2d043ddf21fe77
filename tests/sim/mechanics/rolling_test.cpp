// Clients predict with steer_vehicle(), so the vector path must equal it to the bit.

#include "sim/mechanics/vector/rolling.hpp"

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "sim/mechanics/vector/targets.hpp"

namespace borough {
namespace {

struct Trial {
    Motion motion;
    Controls controls{.cruise = true};
    Chassis chassis;
};

// Often one end of the range, or zero.
template <class Q>
Q some(Random& random, Q least, Q most) {
    if (random.chance(0.7_x)) return random.between(least, most);
    return std::array{least, most, clamp(Q{}, least, most)}[random.below(3)];
}

Trial some_trial(Random& random) {
    const Angle facing = random.angle();
    const Speed fast = std::array{0.001_mps, 15_mps, 100_mps}[random.below(3)];
    const Velocity any{some(random, -fast, fast), some(random, -fast, fast)};
    const Velocity velocity = random.chance(0.5_x) ? direction_of(facing) * any.x : any;
    return {{.velocity = velocity, .facing = facing},
            {some(random, -1.2_x, 1.2_x), some(random, -0.2_x, 1.2_x), some(random, -1.2_x, 1.2_x), true},
            {some(random, 0.05_m, 10_m), 0.9_m, some(random, 0.1_mps2, 50_mps2), some(random, 1_mps2, 50_mps2),
             some(random, 1_mps2, 50_mps2), some(random, 0_mps, 100_mps), some(random, 1_m, 50_m)}};
}

std::vector<RollingCars> rolled(const std::vector<Trial>& trials, Seconds dt) {
    std::vector<RollingCars> blocks(trials.size() / block_lanes + 1);
    for (uint32_t i = 0; i < trials.size(); ++i)
        blocks[i / block_lanes].put(i % block_lanes, trials[i].motion, trials[i].controls, trials[i].chassis);
    roll_cars(blocks.data(), static_cast<uint32_t>(trials.size()), dt);
    return blocks;
}

void check_on_every_target(const std::vector<Trial>& trials, Seconds dt) {
    const Map level_ground;
    for (const std::string_view target : vector_targets()) {
        INFO(target);
        use_vector_target(target);
        const std::vector<RollingCars> blocks = rolled(trials, dt);
        const auto is_as_steered = [&](uint32_t i) {
            auto [motion, controls, chassis] = trials[i];
            Skid skid;
            const Offset travel = steer_vehicle(motion, skid, controls, chassis, level_ground, dt);
            const RollingCars& cars = blocks[i / block_lanes];
            const uint32_t lane = i % block_lanes;
            return cars.is_unusual[lane] == 0 && cars.travel_of(lane) == travel &&
                   cars.velocity_of(lane) == motion.velocity && cars.facing_of(lane) == motion.facing &&
                   cars.ground_speed[lane] == length(motion.velocity);
        };
        uint32_t equal = 0;
        while (equal < trials.size() && is_as_steered(equal)) ++equal;
        CHECK(equal == trials.size());
    }
    use_vector_target("");
}

TEST_CASE("cars roll in vectors as they do one by one, on every instruction set") {
    Random random(12, 0, {}, "test.rolling");
    for (const int32_t tick_rate : {10, 30, 64, 120}) {
        std::vector<Trial> trials(10003);
        std::ranges::generate(trials, [&] { return some_trial(random); });
        check_on_every_target(trials, 1_s / tick_rate);
    }
}

TEST_CASE("a vector of cars has the exact sine and cosine of every facing") {
    std::vector<Trial> trials(steps_per_turn);
    for (int32_t steps = 0; steps < steps_per_turn; ++steps) {
        const Angle facing = Angle::from_steps(steps);
        trials[steps].motion = {.velocity = direction_of(facing) * 40_mps, .facing = facing};
    }
    check_on_every_target(trials, 1_s / 30);
}

TEST_CASE("a car with a field out of its range is left to roll by itself") {
    const Speed too_fast = 100_mps + Speed{1};
    const std::vector<Trial> trials{
        {.motion = {.velocity = {too_fast, 0_mps}}}, {.motion = {.velocity = {0_mps, -too_fast}}},
        {.chassis = {.half_length = 30000_m}},       {.chassis = {.engine = -1_mps2}},
        {.chassis = {.brakes = 30000_mps2}},         {.chassis = {.grip = 0_mps2}},
        {.chassis = {.top_speed = too_fast}},        {.chassis = {.turning_radius = 0_m}}};
    for (const std::string_view target : vector_targets()) {
        use_vector_target(target);
        CHECK(std::ranges::count(rolled(trials, 0.1_s)[0].is_unusual, 0) == 0);
    }
    use_vector_target("");
}

}  // namespace
}  // namespace borough
