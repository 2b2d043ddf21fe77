#include "sim/mechanics/vector/avoidance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/avoidance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/mechanics/vector/exact_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

constexpr Seconds foresight = 2_s;
constexpr Metres elbow_room = 0.12_m;
constexpr Speed fastest_sidestep = 0.9_mps;
constexpr Speed no_limit = 10000_mps;

using ExactMask = hn::Mask<ExactTag>;

// The other, in the frame of the course.
struct Hindrance {
    Exact aside;  // to the left
    Exact onward;
    Exact leftward;
    Exact gap;
    Exact touching;
    ExactMask is_ahead;
};

HWY_INLINE Hindrance hindrance_of(const Encounters& pairs, uint32_t lane) {
    const Exact course_x = load(pairs.ahead_x[lane]);
    const Exact course_y = load(pairs.ahead_y[lane]);
    const Exact x = load(pairs.offset_x[lane]);
    const Exact y = load(pairs.offset_y[lane]);
    const Exact vx = load(pairs.velocity_x[lane]);
    const Exact vy = load(pairs.velocity_y[lane]);
    const Exact ahead = narrowed(x * course_x + y * course_y);
    return {narrowed(course_x * y - course_y * x),   narrowed(vx * course_x + vy * course_y),
            narrowed(course_x * vy - course_y * vx), hn::Max(ahead - load(pairs.touching_ahead[lane]), all(0_m)),
            load(pairs.touching_aside[lane]),        ahead >= all(0_m)};
}

// In a crowd, people also leave a step's time to whoever is in front.
HWY_INLINE void slow_behind(const Hindrance& other, Encounters& pairs, uint32_t lane) {
    const ExactMask is_in_line = hn::And(other.is_ahead, hn::Abs(other.aside) < other.touching - all(0.08_m));
    const Exact onward = hn::Max(other.onward, all(0_mps));
    const Exact most = hn::Min(onward + product(other.gap, all(1.5_hz)) + load(pairs.push[lane]), all(no_limit));
    const Exact in_queue = most - clamp(onward - all(0.4_mps), all(0_mps), all(0.7_mps));
    store(hn::IfThenElse(is_in_line, most, all(no_limit)), pairs.most_speed[lane]);
    store(hn::IfThenElse(is_in_line, in_queue, all(no_limit)), pairs.most_in_queue[lane]);
}

HWY_INLINE void sidestep(const Hindrance& other, Encounters& pairs, uint32_t lane) {
    const Exact closing = load(pairs.speed[lane]) - other.onward;
    const ExactMask is_soon = hn::And(closing > all(0_mps), other.gap <= product(closing, all(foresight)));
    const Exact until = quotient(hn::IfThenElseZero(is_soon, other.gap), hn::IfThenElse(is_soon, closing, all(1_mps)));
    const Exact aside = other.aside + product(other.leftward, hn::Min(until, all(1_s)));
    const Exact berth = other.touching + all(elbow_room);
    const ExactMask must_step = hn::And(hn::And(other.is_ahead, is_soon), hn::Abs(aside) < berth);

    const Exact to_left = berth + aside;
    const Exact to_right = berth - aside;
    const ExactMask fits_left = to_left - all(elbow_room) <= load(pairs.room_left[lane]);
    const ExactMask fits_right = to_right - all(elbow_room) <= load(pairs.room_right[lane]);
    // One who is coming the other way takes the side that we lack, so changing sides would start a dance.
    const ExactMask goes_by_room = hn::And(hn::Xor(fits_left, fits_right), other.onward > all(-0.3_mps));
    // Two who meet squarely both keep right.
    const ExactMask goes_left =
        hn::Or(hn::And(goes_by_room, fits_left), hn::AndNot(goes_by_room, aside < all(-0.05_m)));
    const Exact way = hn::IfThenElseZero(must_step, hn::IfThenElse(goes_left, to_left, to_right));
    const Exact urge = quotient(way, product(until, all(0.7_x)) + all(0.2_s));
    store(hn::IfThenElseZero(goes_left, urge), pairs.urge_left[lane]);
    store(hn::IfThenZeroElse(goes_left, urge), pairs.urge_right[lane]);
}

void judge_encounters_lanes(Encounters* blocks, uint32_t count) {
    for (uint32_t i = 0; i < count; i += static_cast<uint32_t>(hn::Lanes(ExactTag()))) {
        Encounters& pairs = blocks[i / block_lanes];
        const uint32_t lane = i % block_lanes;
        const Hindrance other = hindrance_of(pairs, lane);
        store(clamp(other.aside, all(-world_limit), all(world_limit)), pairs.aside[lane]);
        slow_behind(other, pairs, lane);
        sidestep(other, pairs, lane);
    }
}

void choose_velocities_lanes(Avoiders* blocks, uint32_t count) {
    for (uint32_t i = 0; i < count; i += static_cast<uint32_t>(hn::Lanes(ExactTag()))) {
        Avoiders& each = blocks[i / block_lanes];
        const uint32_t lane = i % block_lanes;
        const Exact pace = load(each.pace[lane]);
        const Exact in_crowd = hn::Min(load(each.most_in_queue[lane]), product(load(each.speed[lane]), pace));
        const Exact ahead = hn::IfThenElse(pace < all(1_x), in_crowd, load(each.most_speed[lane]));

        const Exact left = load(each.urge_left[lane]);
        const Exact right = load(each.urge_right[lane]);
        const Exact urge = hn::IfThenElse(left + right > all(0_mps), left - right, load(each.drift[lane]));
        const Exact wanted = clamp(urge, all(-fastest_sidestep), all(fastest_sidestep));
        const Exact most_left = product(load(each.room_left[lane]), all(2_hz));
        const Exact most_right = product(load(each.room_right[lane]), all(2_hz));
        const Exact aside = clamp(hn::Max(hn::Min(wanted, most_left), hn::Neg(most_right)), all(-1_mps), all(1_mps));

        const Exact course_x = load(each.ahead_x[lane]);
        const Exact course_y = load(each.ahead_y[lane]);
        store(product(course_x, ahead) - product(course_y, aside), each.velocity_x[lane]);
        store(product(course_y, ahead) + product(course_x, aside), each.velocity_y[lane]);
    }
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace borough {

HWY_EXPORT(judge_encounters_lanes);
HWY_EXPORT(choose_velocities_lanes);

void judge_encounters(Encounters* blocks, uint32_t count) {
    HWY_DYNAMIC_DISPATCH(judge_encounters_lanes)(blocks, count);
}

void choose_velocities(Avoiders* blocks, uint32_t count) {
    HWY_DYNAMIC_DISPATCH(choose_velocities_lanes)(blocks, count);
}

}  // namespace borough
#endif
