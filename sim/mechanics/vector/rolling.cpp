#include "sim/mechanics/vector/rolling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/rolling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/core/sine_series.hpp"
#include "sim/mechanics/vector/exact_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

HWY_INLINE Exact signed_steps(Exact steps) {
    return steps - shifted_down(steps + all(steps_per_turn / 2), 16) * all(steps_per_turn);
}

HWY_INLINE Exact rough_sine(Exact angle) {
    const Exact steps = signed_steps(angle);
    return hn::Trunc(steps * (all(steps_per_turn / 2) - hn::Abs(steps)) / all(4096));
}

HWY_INLINE Exact sine(Exact angle) {
    constexpr int bits = 14;
    static_assert(quarter_turn == 1 << bits);
    const Exact steps = signed_steps(angle);
    const Exact x = hn::Min(hn::Abs(steps), all(2 * quarter_turn) - hn::Abs(steps));
    // In two halves, as a product with the whole square would not be exact.
    const Exact high = shifted_down(x * x, bits);
    const Exact low = x * x - high * all(quarter_turn);
    Exact sum = all(static_cast<int32_t>(sine_terms[0]));
    for (size_t i = 1; i < sine_terms.size(); ++i)
        sum = all(static_cast<int32_t>(sine_terms[i])) + shifted_down(sum * high + shifted_down(sum * low, bits), bits);
    constexpr int spare_bits = polynomial_bits - fraction_bits;
    const Exact size = shifted_down(shifted_down(sum * x, bits) + all(1 << (spare_bits - 1)), spare_bits);
    return hn::CopySignToAbs(size, steps);
}

struct CarLanes {
    Exact velocity_x;
    Exact velocity_y;
    Exact facing;
    Exact throttle;
    Exact brake;
    Exact steering;
    Exact half_length;
    Exact engine;
    Exact brakes;
    Exact grip;
    Exact top_speed;
    Exact turning_radius;
};

HWY_INLINE CarLanes load_cars(RollingCars& cars, uint32_t lane) {
    Exact excess = all(0);
    const auto usual = [&](auto& first, auto least, auto most) HWY_ATTR {
        const Exact value = load(first);
        const Exact kept = clamp(value, all(least), all(most));
        excess = hn::Max(excess, hn::Abs(value - kept));
        return kept;
    };
    const CarLanes car{usual(cars.velocity_x[lane], -100_mps, 100_mps),
                       usual(cars.velocity_y[lane], -100_mps, 100_mps),
                       load(cars.facing[lane]),
                       clamp(load(cars.throttle[lane]), all(-1_x), all(1_x)),
                       clamp(load(cars.brake[lane]), all(0_x), all(1_x)),
                       clamp(load(cars.steering[lane]), all(-1_x), all(1_x)),
                       usual(cars.half_length[lane], 0_m, 10_m),
                       usual(cars.engine[lane], 0_mps2, 50_mps2),
                       usual(cars.brakes[lane], 0_mps2, 50_mps2),
                       usual(cars.grip[lane], 1_mps2, 50_mps2),
                       usual(cars.top_speed[lane], 0_mps, 100_mps),
                       usual(cars.turning_radius[lane], 1_m, 50_m)};
    store(hn::Min(excess, all(1)), cars.is_unusual[lane]);
    return car;
}

HWY_INLINE Exact forward_speed(const CarLanes& car) {
    const Exact whole = length(car.velocity_x, car.velocity_y);
    const Exact ahead =
        narrowed(car.velocity_x * rough_sine(car.facing + all(quarter_turn)) + car.velocity_y * rough_sine(car.facing));
    return clamp(ahead + ahead, hn::Neg(whole), whole);
}

HWY_INLINE Exact speed_after(Exact before, const CarLanes& car, Exact dt) {
    const Exact driven = clamp(before + product(product(car.engine, car.throttle), dt),
                               hn::Min(before, all(-top_reverse_speed)), hn::Max(before, car.top_speed));
    const auto coasts = hn::And(car.throttle == all(0_x), car.brake == all(0_x));
    const Exact lost = product(hn::IfThenElse(coasts, all(coasting_drag), product(car.brakes, car.brake)), dt);
    return clamp(driven - clamp(driven, hn::Neg(lost), lost), all(-100_mps), all(100_mps));
}

HWY_INLINE Exact curvature_at(Exact speed, const CarLanes& car) {
    const Exact wanted = quotient(hn::Abs(car.steering), car.turning_radius);
    const Exact squared = product(speed, speed);
    const Exact most = quotient(car.grip, hn::Max(squared, all(1)));
    const auto has_grip = product(wanted, squared) <= car.grip;
    return hn::CopySignToAbs(hn::IfThenElse(has_grip, wanted, hn::Min(wanted, most)), car.steering);
}

void roll_cars_lanes(RollingCars* blocks, uint32_t count, Seconds dt) {
    for (uint32_t i = 0; i < count; i += static_cast<uint32_t>(hn::Lanes(ExactTag()))) {
        RollingCars& cars = blocks[i / block_lanes];
        const uint32_t lane = i % block_lanes;
        const CarLanes car = load_cars(cars, lane);
        const Exact before = forward_speed(car);
        const Exact speed = speed_after(before, car, all(dt));
        const Exact run = product(divided(before + speed, 2), all(dt));
        const Exact curvature = curvature_at(speed, car);
        const Exact pivot = divided(car.half_length, 3);
        const Exact slip = clamp(product(curvature, pivot), all(-widest_slip), all(widest_slip));
        const Exact turn = product(curvature, run);
        const Exact heading = car.facing + product(slip + divided(turn, 2), all(turns_per_radian));
        const Exact heading_x = sine(heading + all(quarter_turn));
        const Exact heading_y = sine(heading);
        const Exact velocity_x = product(heading_x, speed);
        const Exact velocity_y = product(heading_y, speed);
        store(velocity_x, cars.velocity_x[lane]);
        store(velocity_y, cars.velocity_y[lane]);
        store(car.facing + product(turn, all(turns_per_radian)), cars.facing[lane]);
        store(product(heading_x, run), cars.travel_x[lane]);
        store(product(heading_y, run), cars.travel_y[lane]);
        store(length(velocity_x, velocity_y), cars.ground_speed[lane]);
    }
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace borough {

HWY_EXPORT(roll_cars_lanes);

void roll_cars(RollingCars* blocks, uint32_t count, Seconds dt) {
    HWY_DYNAMIC_DISPATCH(roll_cars_lanes)(blocks, count, dt);
}

}  // namespace borough
#endif
