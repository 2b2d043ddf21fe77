#include "sim/mechanics/steering.hpp"

#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/vector/avoidance.hpp"

namespace borough {
namespace {

// A character looks at a square that is mostly ahead of it.
constexpr Metres view_ahead = 1.25_m;
constexpr Metres view_reach = 1.75_m;
constexpr Metres view_of_sleeping = 1.5_m;
constexpr Metres view_reach_among_cars = 4.5_m;
constexpr Metres berth_of_moving_car = 0.4_m;
// Any faster, and two who push would run through each other.
constexpr Speed hardest_push = 1.4_mps;
constexpr Ratio crush_pace = 0.6_x;  // at one and a half people to a square metre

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

// Along and across a course.
Offset box_half_size(Direction ahead, Columns<const Body> bodies, const Neighbour& box) {
    const Direction facing = direction_of(bodies[&Body::facing][box.slot]);
    const Direction along{dot(facing, ahead), cross(ahead, facing)};
    const Metres half_length = bodies[&Body::half_length][box.slot];
    const bool is_driving = box.kind == BodyKind::driven && length_squared(box.velocity) > squared(0.5_mps);
    const Metres berth = is_driving ? berth_of_moving_car : 0_m;
    return {abs(along.x) * half_length + abs(along.y) * box.radius + berth,
            abs(along.y) * half_length + abs(along.x) * box.radius + berth};
}

// What one character can see.
struct Viewer {
    const Heading* course = nullptr;
    Point at;
    Point view_centre;
    Metres radius;
    Slot slot = 0;
    Level level = 0;
    CrowdDensity density;

    Box searched() const { return Box::around(view_centre, course->among_cars ? view_reach_among_cars : view_reach); }

    // The terms are joined without branches, so that the waits for many bodies overlap.
    uint32_t heeds(const Neighbour& other, bool has_seams) const {
        const Offset off_centre = other.position - view_centre;
        const auto holds = [](bool term) { return static_cast<uint32_t>(term); };
        const uint32_t in_view = holds(max(abs(off_centre.x), abs(off_centre.y)) <= view_reach);
        return (in_view | holds(other.shape == Shape::box)) & (holds(other.level == level) | holds(has_seams)) &
               holds(other.slot != slot) & holds(other.slot != course->companion);
    }

    // The box round a car that stands at an angle is far larger than the car.
    bool passes_clear_of(Columns<const Body> bodies, const Neighbour& object) const {
        if (course->straight_for == 0_m || !is_at_rest(object.velocity)) return false;
        const Point end = at + course->ahead * min(course->straight_for, view_reach_among_cars);
        return !shape_of(bodies.get(object.slot)).touches(at, end, radius * 0.4_x);
    }
};

struct Sighting {
    Point at;
    Velocity velocity;
    Offset half_size;
    bool yields;
    bool is_character;
};

// What up to that many characters make of the bodies round them. The order in which they see them does not matter.
template <uint32_t Capacity>
class JointSteering {
public:
    JointSteering(const Neighbours& neighbours, Columns<const Body> bodies, std::span<Steering> all)
        : neighbours_(neighbours), seams_(neighbours.seams()), bodies_(bodies), all_(all) {
        BOROUGH_ASSERT(all.size() <= Capacity);
    }

    void steer() {
        const auto count = static_cast<uint32_t>(all_.size());
        std::array<Box, Capacity> areas;
        for (uint32_t i = 0; i < count; ++i) areas[i] = begin(i);
        neighbours_.find_in(std::span(areas).first(count), [this](std::span<Find> finds) { see_found(finds); });
        for (uint32_t i = 0; i < count && !neighbours_.sleeping().empty(); ++i) see_sleeping(i);
        for (uint32_t i = 0; i < count; ++i) see_post(i);
        judge();
        for (uint32_t i = 0; i < count; ++i) mind_crowd(i);
        choose_velocities(avoiders_.data(), count);
        for (uint32_t i = 0; i < count; ++i) {
            const Avoiders& block = avoiders_[i / block_lanes];
            all_[i].velocity = {block.velocity_x[i % block_lanes], block.velocity_y[i % block_lanes]};
        }
    }

private:
    static constexpr uint32_t blocks = chunk_count(Capacity, block_lanes);

    // Gives the area to search.
    Box begin(uint32_t i) {
        const Heading& course = all_[i].course;
        const Slot slot = all_[i].slot;
        Viewer& viewer = viewers_[i];
        viewer.course = &course;
        viewer.at = bodies_[&Body::position][slot];
        viewer.view_centre = viewer.at + course.ahead * view_ahead;
        viewer.radius = bodies_[&Body::radius][slot];
        viewer.slot = slot;
        viewer.level = bodies_[&Body::level][slot];
        Avoiders& block = avoiders_[i / block_lanes];
        const uint32_t lane = i % block_lanes;
        block.ahead_x[lane] = course.ahead.x;
        block.ahead_y[lane] = course.ahead.y;
        block.speed[lane] = block.most_speed[lane] = block.most_in_queue[lane] = course.speed;
        block.drift[lane] = course.drift;
        block.room_right[lane] = course.room_right;
        return viewer.searched();
    }

    void see_found(std::span<Find> finds) {
        const Neighbour* others = neighbours_.all().data();
        const bool has_seams = seams_.any();
        uint32_t heeded = 0;
        for (const Find find : finds) {
            finds[heeded] = find;
            heeded += viewers_[find.area()].heeds(others[find.entry()], has_seams);
        }
        for (const Find find : finds.first(heeded)) see(find.area(), others[find.entry()]);
    }

    void see_sleeping(uint32_t i) {
        const Viewer& viewer = viewers_[i];
        if (viewer.course->clear_of_parking) return;
        const Point end = viewer.at + viewer.course->ahead * view_of_sleeping;
        neighbours_.sleeping().for_each(Box::spanning(viewer.at, end, small_radius), [&](const SleepingCar& car) {
            if (car.shape.touches(viewer.at, end, small_radius)) see(i, car.body);
        });
    }

    void see_post(uint32_t i) {
        const Metres radius = all_[i].course.post_radius;
        if (radius > 0_m) add_encounter(i, {all_[i].course.post, {}, {radius, radius}, true, false});
    }

    BOROUGH_ALWAYS_INLINE void see(uint32_t i, const Neighbour& other) {
        const Viewer& viewer = viewers_[i];
        const Heading& course = *viewer.course;
        if (!seams_.join(viewer.at, viewer.level, other.position, other.level)) return;
        if (!other.is_character && viewer.passes_clear_of(bodies_, other)) return;
        const Offset half_size = other.shape == Shape::box ? box_half_size(course.ahead, bodies_, other)
                                                           : Offset{other.radius, other.radius};
        const bool goes_first =
            course.queuing && dot(direction_of(bodies_[&Body::facing][other.slot]), course.ahead) > 0.3_x;
        const bool yields = other.kind == BodyKind::dynamic && !goes_first;
        add_encounter(i, {other.position, other.velocity, half_size, yields, other.is_character});
    }

    BOROUGH_ALWAYS_INLINE void add_encounter(uint32_t i, const Sighting& other) {
        if (waiting_ == encounter_of_.size()) judge();
        const Viewer& viewer = viewers_[i];
        const Heading& course = *viewer.course;
        Encounters& block = encounters_[waiting_ / block_lanes];
        const uint32_t lane = waiting_ % block_lanes;
        encounter_of_[waiting_++] = {i, other.is_character};
        block.ahead_x[lane] = course.ahead.x;
        block.ahead_y[lane] = course.ahead.y;
        block.speed[lane] = course.speed;
        block.room_left[lane] = course.room_left;
        block.room_right[lane] = course.room_right;
        block.offset_x[lane] = other.at.x - viewer.at.x;
        block.offset_y[lane] = other.at.y - viewer.at.y;
        block.velocity_x[lane] = other.velocity.x;
        block.velocity_y[lane] = other.velocity.y;
        block.touching_ahead[lane] = viewer.radius + other.half_size.x;
        block.touching_aside[lane] = viewer.radius + other.half_size.y;
        block.push[lane] = course.pushing && other.yields ? hardest_push : 0_mps;
    }

    void judge() {
        judge_encounters(encounters_.data(), waiting_);
        for (uint32_t pair = 0; pair < waiting_; ++pair) {
            const auto [i, is_with_character] = encounter_of_[pair];
            const Encounters& judged = encounters_[pair / block_lanes];
            const uint32_t from = pair % block_lanes;
            Avoiders& block = avoiders_[i / block_lanes];
            const uint32_t lane = i % block_lanes;
            block.most_speed[lane] = min(block.most_speed[lane], judged.most_speed[from]);
            block.most_in_queue[lane] = min(block.most_in_queue[lane], judged.most_in_queue[from]);
            block.urge_left[lane] = max(block.urge_left[lane], judged.urge_left[from]);
            block.urge_right[lane] = max(block.urge_right[lane], judged.urge_right[from]);
            if (is_with_character) viewers_[i].density.add(judged.aside[from]);
        }
        waiting_ = 0;
    }

    void mind_crowd(uint32_t i) {
        const Heading& course = all_[i].course;
        Avoiders& block = avoiders_[i / block_lanes];
        const Ratio pace = viewers_[i].density.pace();
        block.pace[i % block_lanes] = pace;
        block.room_left[i % block_lanes] =
            min(course.room_left, pace < crush_pace ? course.room_left_in_a_crush : 100_m);
    }

    struct Party {
        uint32_t viewer;
        bool is_with_character;
    };

    const Neighbours& neighbours_;
    Seams seams_;
    Columns<const Body> bodies_;
    std::span<Steering> all_;
    std::array<Viewer, Capacity> viewers_;
    std::array<Avoiders, blocks> avoiders_;
    std::array<Encounters, blocks> encounters_;
    std::array<Party, size_t{blocks} * block_lanes> encounter_of_{};
    uint32_t waiting_ = 0;  // of the encounters
};

}  // namespace

void steer(const Neighbours& neighbours, Columns<const Body> bodies, std::span<Steering> all) {
    // Clearing the scratch space of a whole batch would cost more than steering one.
    if (all.size() == 1) return JointSteering<1>(neighbours, bodies, all).steer();
    JointSteering<most_steered_together>(neighbours, bodies, all).steer();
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
