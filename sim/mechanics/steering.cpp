#include "sim/mechanics/steering.hpp"

#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/standing_bodies.hpp"

namespace borough {
namespace {

// A character looks at a square that is mostly ahead of it.
constexpr Metres view_ahead = 1.25_m;
constexpr Metres view_reach = 1.75_m;
constexpr Metres view_of_sleeping = 1.5_m;
constexpr Metres view_reach_among_cars = 4.5_m;
constexpr Metres berth_of_moving_car = 0.4_m;
constexpr Seconds foresight = 2_s;
constexpr Metres elbow_room = 0.12_m;
constexpr Speed fastest_sidestep = 0.9_mps;
// Any faster, and two who push would run through each other.
constexpr Speed hardest_push = 1.4_mps;
constexpr Ratio crush_pace = 0.6_x;  // at one and a half people to a square metre

// Something in the way, in the frame of the course: x is ahead and y is to the left.
struct Hindrance {
    Offset at;
    Velocity velocity;
    Offset half_size;
    bool yields;
};

class Avoidance {
public:
    Avoidance() = default;
    Avoidance(const Heading& course, Metres radius)
        : course_(&course), radius_(radius), speed_(course.speed), queuing_speed_(course.speed) {}

    template <class Q>
    Vector<Q> in_frame(Vector<Q> v) const {
        return {dot(v, course_->ahead), cross(course_->ahead, v)};
    }

    void consider(const Hindrance& other) {
        const Metres touching = radius_ + other.half_size.y;
        const Metres least_aside = abs(other.at.y) - abs(other.velocity.y * 1_s);
        // Most are behind, or will pass wide. One branch finds both.
        if (min(other.at.x, touching + elbow_room - least_aside) < 0_m) return;
        const Metres gap = max(other.at.x - radius_ - other.half_size.x, 0_m);
        if (abs(other.at.y) < touching - 0.08_m) {
            const Speed onward = max(other.velocity.x, 0_mps);
            const Speed most = onward + gap * 1.5_hz + (course_->pushing && other.yields ? hardest_push : 0_mps);
            speed_ = min(speed_, most);
            queuing_speed_ = min(queuing_speed_, most - clamp(onward - 0.4_mps, 0_mps, 0.7_mps));
        }
        const Speed closing = course_->speed - other.velocity.x;
        if (closing <= 0_mps || gap > closing * foresight) return;
        const Seconds until = gap / closing;
        const Metres aside = other.at.y + other.velocity.y * min(until, 1_s);
        if (abs(aside) < touching + elbow_room) sidestep(other, aside, touching + elbow_room, until);
    }

    // In a crowd, where the pace is less than 1, people also leave a step's time to whoever is in front.
    Velocity velocity(Ratio pace) const {
        const Speed ahead = pace < 1_x ? min(queuing_speed_, course_->speed * pace) : speed_;
        const Speed drift = course_->drift * static_cast<int32_t>(max(left_, right_) == 0_mps);
        const Speed wanted = clamp(left_ - right_ + drift, -fastest_sidestep, fastest_sidestep);
        const Metres room_left = min(course_->room_left, pace < crush_pace ? course_->room_left_in_a_crush : 100_m);
        const Speed aside = clamp(max(min(wanted, room_left * 2_hz), -course_->room_right * 2_hz), -1_mps, 1_mps);
        return course_->ahead * ahead + left_of(course_->ahead) * aside;
    }

private:
    void sidestep(const Hindrance& other, Metres aside, Metres berth, Seconds until) {
        const Metres to_left = berth + aside;
        const Metres to_right = berth - aside;
        // Two who meet squarely both keep right.
        bool goes_left = aside < -0.05_m;
        const bool fits_left = to_left - elbow_room <= course_->room_left;
        const bool fits_right = to_right - elbow_room <= course_->room_right;
        // One who is coming the other way takes the side that we lack, so changing sides would start a dance.
        if (fits_left != fits_right && other.velocity.x > -0.3_mps) goes_left = fits_left;
        Speed& urge = goes_left ? left_ : right_;
        urge = max(urge, (goes_left ? to_left : to_right) / (until * 0.7_x + 0.2_s));
    }

    const Heading* course_ = nullptr;
    Metres radius_;
    Speed speed_;
    Speed queuing_speed_;
    Speed left_;
    Speed right_;
};

// The characters in view. Walls or kerbs may leave them only part of its width, so that is judged by their spread.
class CrowdDensity {
public:
    void add(Metres aside) {
        ++count_;
        left_ = max(left_, aside);
        right_ = min(right_, aside);
    }

    Ratio pace() const {
        if (count_ < 4) return 1_x;
        const int32_t count = std::min(count_, 100);
        const Metres width = clamp((left_ - right_) * (count + 2) / count + 0.5_m, 1.5_m, view_reach * 2);
        return pace_in_crowd(1_m / width * (1_m / (view_reach * 2)) * (count + 1));
    }

private:
    int32_t count_ = 0;
    Metres left_;
    Metres right_;
};

Offset box_half_size(const Avoidance& frame, Columns<const Body> bodies, const Neighbour& box) {
    const Direction along = frame.in_frame(direction_of(bodies[&Body::facing][box.slot]));
    const Metres half_length = bodies[&Body::half_length][box.slot];
    const bool is_driving = box.kind == BodyKind::driven && length_squared(box.velocity) > squared(0.5_mps);
    const Metres berth = is_driving ? berth_of_moving_car : 0_m;
    return {abs(along.x) * half_length + abs(along.y) * box.radius + berth,
            abs(along.y) * half_length + abs(along.x) * box.radius + berth};
}

// What one character makes of the bodies round it. The order in which it sees them does not matter.
class NeighbourScan {
public:
    NeighbourScan() = default;
    NeighbourScan(Columns<const Body> bodies, Slot self, const Heading& course, bool has_seams)
        : course_(&course),
          avoidance_(course, bodies[&Body::radius][self]),
          at_(bodies[&Body::position][self]),
          view_centre_(at_ + course.ahead * view_ahead),
          self_(self),
          level_(bodies[&Body::level][self]),
          has_seams_(has_seams) {}

    Box searched() const { return Box::around(view_centre_, course_->among_cars ? view_reach_among_cars : view_reach); }

    // The terms are joined without branches, so that the waits for many bodies overlap.
    uint32_t heeds(const Neighbour& other) const {
        const Offset off_centre = other.position - view_centre_;
        const auto holds = [](bool term) { return static_cast<uint32_t>(term); };
        const uint32_t in_view = holds(abs(off_centre.x) <= view_reach) & holds(abs(off_centre.y) <= view_reach);
        return (in_view | holds(other.shape == Shape::box)) & (holds(other.level == level_) | holds(has_seams_)) &
               holds(other.slot != self_) & holds(other.slot != course_->companion);
    }

    void see(Columns<const Body> bodies, const Seams& seams, const Neighbour& other) {
        if (!seams.join(at_, level_, other.position, other.level)) return;
        const Offset apart = avoidance_.in_frame(other.position - at_);
        if (other.is_character) density_.add(apart.y);
        if (!other.is_character && (apart.x < 0_m || passes_clear_of(bodies, other))) return;
        const Offset half_size =
            other.shape == Shape::box ? box_half_size(avoidance_, bodies, other) : Offset{other.radius, other.radius};
        const bool goes_first =
            course_->queuing && dot(direction_of(bodies[&Body::facing][other.slot]), course_->ahead) > 0.3_x;
        avoidance_.consider(
            {apart, avoidance_.in_frame(other.velocity), half_size, other.kind == BodyKind::dynamic && !goes_first});
    }

    void see_sleeping(Columns<const Body> bodies, const Seams& seams, const SleepingCars& sleeping) {
        if (course_->clear_of_parking) return;
        const Point end = at_ + course_->ahead * view_of_sleeping;
        sleeping.for_each(Box::spanning(at_, end, small_radius), [&](const SleepingCar& car) {
            if (car.shape.touches(at_, end, small_radius)) see(bodies, seams, car.body);
        });
    }

    void see_post() {
        const Metres radius = course_->post_radius;
        if (radius > 0_m) avoidance_.consider({avoidance_.in_frame(course_->post - at_), {}, {radius, radius}, true});
    }

    Velocity velocity() const { return avoidance_.velocity(density_.pace()); }

private:
    // The box round a car that stands at an angle is far larger than the car.
    bool passes_clear_of(Columns<const Body> bodies, const Neighbour& object) const {
        if (course_->straight_for == 0_m || !is_at_rest(object.velocity)) return false;
        const Point end = at_ + course_->ahead * min(course_->straight_for, view_reach_among_cars);
        return !shape_of(bodies.get(object.slot)).touches(at_, end, bodies[&Body::radius][self_] * 0.4_x);
    }

    const Heading* course_ = nullptr;
    Avoidance avoidance_;
    CrowdDensity density_;
    Point at_;
    Point view_centre_;
    Slot self_ = 0;
    Level level_ = 0;
    bool has_seams_ = false;
};

template <size_t Capacity>
void steer_up_to(const Neighbours& neighbours, Columns<const Body> bodies, std::span<Steering> all) {
    BOROUGH_ASSERT(all.size() <= Capacity);
    std::array<NeighbourScan, Capacity> scans;
    std::array<Box, Capacity> areas;
    const Seams seams = neighbours.seams();
    for (size_t i = 0; i < all.size(); ++i) {
        // In place: a copy would wait for each store that it reads.
        std::construct_at(&scans[i], bodies, all[i].slot, all[i].course, seams.any());
        areas[i] = scans[i].searched();
    }
    const Neighbour* others = neighbours.all().data();
    neighbours.find_in(std::span(areas).first(all.size()), [&](std::span<Find> finds) {
        uint32_t heeded = 0;
        for (const Find find : finds) {
            finds[heeded] = find;
            heeded += scans[find.area()].heeds(others[find.entry()]);
        }
        for (const Find find : finds.first(heeded)) scans[find.area()].see(bodies, seams, others[find.entry()]);
    });
    for (size_t i = 0; i < all.size() && !neighbours.sleeping().empty(); ++i)
        scans[i].see_sleeping(bodies, seams, neighbours.sleeping());
    for (size_t i = 0; i < all.size(); ++i) scans[i].see_post();
    for (size_t i = 0; i < all.size(); ++i) all[i].velocity = scans[i].velocity();
}

}  // namespace

void steer(const Neighbours& neighbours, Columns<const Body> bodies, std::span<Steering> all) {
    // Clearing the scratch space of a whole batch would cost more than steering one.
    if (all.size() == 1) return steer_up_to<1>(neighbours, bodies, all);
    steer_up_to<most_steered_together>(neighbours, bodies, all);
}

Direction escape_from(const Map& map, const StandingBodies& standing, Point at, Level level, Angle facing, Point danger,
                      const Barriers* gates) {
    const Angle away = angle_of(at - danger);
    // It keeps veering the way that it already is, or it would dither in front of a wall.
    const bool veers_left = (facing - away).signed_steps() >= 0;
    for (const Angle veer : {0_deg, 25_deg, 50_deg, 75_deg, 100_deg}) {
        for (const bool left : {veers_left, !veers_left}) {
            const Direction way = direction_of(left ? away + veer : away - veer);
            const Point ahead = at + way * 2.5_m;
            if (map.bounds().contains(ahead) && way_is_clear(map, at, ahead, level, 0.18_m) &&
                !standing.stand_between(at, ahead, level, 0.1_m) &&
                (gates == nullptr || !gates->gate_between(at, ahead, level)))
                return way;
        }
    }
    return {};
}

Ratio pace_in_crowd(Ratio density) {
    // 1 - exp(-1.913 (1/d - 1/5.4)) at each half person per square metre, with a floor so that no crowd freezes.
    constexpr std::array curve{1_x,     0.969_x, 0.790_x, 0.602_x, 0.452_x, 0.337_x,
                               0.247_x, 0.175_x, 0.117_x, 0.068_x, 0.04_x,  0.04_x};
    const Ratio steps = clamp(density * 2, 0_x, 10_x);
    const auto below = static_cast<size_t>(steps.raw >> fraction_bits);
    return curve[below] + (curve[below + 1] - curve[below]) * Ratio{steps.raw % fixed_one};
}

}  // namespace borough
