#include "sim/mechanics/navigator.hpp"

#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/world/registry.hpp"

namespace borough {
namespace {

constexpr Metres longest_beeline = 12_m;
constexpr Seconds stall_time = 4_s;
constexpr Seconds time_before_pushing = 1.5_s;
constexpr Seconds wait_for_a_way = 5_s;
constexpr Seconds wait_for_traffic = 45_s;
constexpr uint32_t decisions_between_looks = 5;
constexpr Metres path_view = 40_m;

void ask_for_path(Navigator& nav, Tick now) {
    if (!nav.wants_path) nav.asked_at = now;
    nav.wants_path = true;
}

bool is_in_a_crowd(const Neighbours& neighbours, const Body& body) {
    int32_t near = 0;
    neighbours.for_each_joined(Box::around(body.position, 1.5_m), body.position, body.level,
                               [&](const Neighbour& other) { near += other.is_character ? 1 : 0; });
    return near > 3;
}

// One navigator's decision.
class PathFollower {
public:
    PathFollower(const World& world, const Locomotion& locomotion, Navigator& nav, Slot slot)
        : world_(world),
          locomotion_(locomotion),
          nav_(nav),
          slot_(slot),
          obstructions_(obstructions_of(world, locomotion, slot, nav)),
          body_(obstructions_.walker),
          seams_(world.map()),
          now_(locomotion.now) {}

    void decide() {
        if (nav_.journey != Journey::failed && is_aloft(world_, slot_)) return await_footing();
        const bool has_news = (nav_.watched_digest != 0 || !obstructions_.are_none()) && is_time_to_look() &&
                              (what_it_met_has_changed() || path_is_blocked());
        if (has_news) plan_again();
        if (nav_.journey == Journey::failed) return locomotion_.wish(slot_, {});
        const Metres to_goal = distance(body_.position, nav_.goal);
        if (has_arrived(to_goal)) {
            nav_.journey = Journey::arrived;
            nav_.setbacks = 0;
            nav_.shut_off_at = 0;
            nav_.held_up = false;
            return locomotion_.wish(slot_, {});
        }
        nav_.journey = Journey::under_way;
        const std::optional<Point> mark = next_mark();
        if (has_waited_in_vain(world_, nav_) && !nav_.wants_path) nav_.journey = Journey::failed;
        if (!mark || locomotion_.restraint(slot_) < 1_x) nav_.stalled_since = now_;
        if (!mark) return locomotion_.wish(slot_, {});
        notice_stall();
        head_for(*mark, to_goal);
    }

private:
    // No path starts in the air. One that has come to rest off any floor, as on a railing, steps off toward its goal.
    void await_footing() {
        nav_.journey = Journey::under_way;
        nav_.stalled_since = now_;
        nav_.shut_off_at = 0;
        ask_for_path(nav_, now_);
        if (body_.climb == 0_mps) locomotion_.wish(slot_, direction_of(nav_.goal - body_.position) * nav_.speed);
    }

    bool is_level_with_goal() const { return seams_.lead_to(body_.position, body_.level, nav_.goal, nav_.goal_level); }

    bool is_time_to_look() const { return (now_ / decision_ticks(world_) + slot_) % decisions_between_looks == 0; }
    uint8_t corner_count() const {
        return static_cast<uint8_t>(std::min<size_t>(nav_.corner_count, nav_.corners.size()));
    }

    bool what_it_met_has_changed() const {
        Obstructions all = obstructions_;
        all.shoves = false;
        return nav_.watched_digest != 0 && all.digest({nav_.watched_low, nav_.watched_high}) != nav_.watched_digest;
    }

    // To graze something does not count.
    bool path_is_blocked() const {
        Point from = body_.position;
        Level level = body_.level;
        Metres view = nav_.journey == Journey::under_way ? path_view : 0_m;
        for (uint8_t i = nav_.next_corner; i < corner_count() && view > 0_m; ++i) {
            const Point to = from + clamp_length(nav_.corners[i] - from, view);
            if (obstructions_.stand_between(from, to, level, body_.radius * 0.6_x)) return true;
            view -= distance(from, nav_.corners[i]);
            level = level_after(world_.map(), from, to, level);
            from = to;
        }
        return false;
    }

    void plan_again() {
        if (nav_.journey == Journey::failed) nav_.setbacks = std::min(nav_.setbacks, Navigator::most_setbacks);
        nav_.journey = Journey::under_way;
        nav_.short_by = {};
        ask_for_path(nav_, now_);
    }

    bool has_arrived(Metres to_goal) const {
        const bool is_as_near_as_it_can_be = to_goal <= nav_.short_by && within(nav_.goal, nav_.path_goal, 0.25_m);
        return (to_goal <= nav_.near_enough || is_as_near_as_it_can_be) && is_level_with_goal() &&
               !locomotion_.barriers.stand_between(body_.position, nav_.goal, body_.level);
    }

    // Gates open for people.
    bool gate_stops_it(Point to) const {
        return world_.table<Animal>().has(slot_) && locomotion_.barriers.gate_between(body_.position, to, body_.level);
    }

    bool is_in_plain_reach(Point to, Metres stops_short = {}) const {
        if (!way_is_clear(world_.map(), body_.position, to, body_.level, body_.radius) || gate_stops_it(to))
            return false;
        if (obstructions_.are_none()) return true;
        const Point stop = to + clamp_length(body_.position - to, stops_short);
        return !obstructions_.stand_between(body_.position, stop, body_.level, body_.radius * 0.9_x);
    }

    bool can_make_a_beeline() const {
        const Metres longest = nav_.hurrying ? longest_beeline : 2_m;
        return within(body_.position, nav_.goal, longest) && is_level_with_goal() &&
               nav_.setbacks <= Navigator::most_setbacks && is_in_plain_reach(nav_.goal, nav_.near_enough * 0.8_x);
    }

    // Turning early is smoother, but only if the next corner is not round a wall, a kerb or the end of a ramp.
    bool can_cut(Point corner, Point later) const {
        const Map& map = world_.map();
        const Level by_corner = level_after(map, corner, later, level_after(map, body_.position, corner, body_.level));
        const auto is_road_from = [&](Point from) {
            return surface_at(map, from + clamp_length(later - from, 2_m), body_.level) == Surface::carriageway;
        };
        if (is_road_from(body_.position) && !is_road_from(corner)) return false;
        return is_in_plain_reach(later) && level_after(map, body_.position, later, body_.level) == by_corner;
    }

    void pass_corners() {
        const Metres stride = nav_.speed * 0.15_s;
        for (; nav_.next_corner < corner_count(); ++nav_.next_corner) {
            const Point corner = nav_.corners[nav_.next_corner];
            const bool has_later = nav_.next_corner + 1 < corner_count();
            const bool passed = within(body_.position, corner, has_later ? 0.15_m : max(stride, 0.15_m)) ||
                                (has_later && within(body_.position, corner, stride * 2 + 0.6_m) &&
                                 can_cut(corner, nav_.corners[nav_.next_corner + 1]));
            if (!passed) break;
        }
    }

    // The place to head for now. Until a path comes, that is the goal itself. None while it waits for a way to open.
    std::optional<Point> next_mark() {
        if (can_make_a_beeline()) {
            nav_.wants_path = false;
            nav_.corner_count = 0;
            nav_.shut_off_at = 0;
            nav_.watched_digest = 0;
            return nav_.goal;
        }
        pass_corners();
        const bool has_corner = nav_.next_corner < corner_count();
        const bool may_have_more = corner_count() == nav_.corners.size();
        const bool waits = nav_.shut_off_at != 0 && !has_corner && !may_have_more;
        const bool runs_out = !has_corner || (may_have_more && nav_.next_corner + 1 == corner_count());
        const bool goal_has_moved = !within(nav_.goal, nav_.path_goal, 0.5_m + distance(body_.position, nav_.goal) / 5);
        const Point mark = has_corner ? nav_.corners[nav_.next_corner] : nav_.goal;
        if (goal_has_moved || (runs_out && !waits) || gate_stops_it(mark)) ask_for_path(nav_, now_);
        return waits ? std::nullopt : std::optional(mark);
    }

    bool is_pushing() const { return now_ - nav_.stalled_since > world_.ticks(time_before_pushing); }

    void notice_stall() {
        if (!within(body_.position, nav_.stalled_at, 0.75_m) || nav_.wants_path) {
            nav_.stalled_at = body_.position;
            nav_.stalled_since = now_;
        } else if (now_ - nav_.stalled_since > world_.ticks(stall_time)) {
            // A queue at a door may stand for minutes, and is no reason to give up.
            const bool queues = is_in_a_crowd(locomotion_.neighbours, body_);
            nav_.stalled_since = now_;
            if (!queues || world_.random(world_.id_of(slot_), "navigator.queue").chance(0.01_x)) ++nav_.setbacks;
            ask_for_path(nav_, now_);
        } else if (!nav_.held_up && is_pushing() && is_time_to_look()) {
            nav_.held_up = is_held_up(world_, locomotion_.neighbours, body_);
            if (nav_.held_up) ask_for_path(nav_, now_);
        }
    }

    void head_for(Point mark, Metres to_goal) const {
        // A goal on another level is not nearly reached, however close it is.
        const Metres stops_at = max(nav_.near_enough, nav_.short_by);
        const bool is_close = to_goal < stops_at + longest_beeline;
        const bool is_level = is_close ? is_level_with_goal() : body_.level == nav_.goal_level;
        const Metres to_go = is_level ? max(to_goal - stops_at, 0_m) : 100_m;
        const Metres to_mark = distance(body_.position, mark);
        Heading course{direction_of(mark - body_.position, to_mark), min(nav_.speed, to_go * 2.5_hz + 0.4_mps)};
        // Slow enough not to overshoot a corner.
        course.speed = min(course.speed, to_mark * 3_hz + 1.5_mps);
        if (!obstructions_.are_none()) course.straight_for = min(to_mark, to_go + 0.01_m);
        course.pushing = is_pushing();
        course.among_cars = course.pushing;
        // If all in a queue pushed, they would be squeezed through a door. One that never did could stand behind
        // idlers.
        const bool has_lost_patience = (now_ / world_.ticks(2_s) + slot_) % 32 == 0;
        course.queuing = course.pushing && !has_lost_patience && is_in_a_crowd(locomotion_.neighbours, body_);
        // Whoever stands at the goal is why we came, and no hindrance.
        if (to_goal < nav_.near_enough + 1_m) course.room_left = course.room_right = 0_m;
        locomotion_.steer(slot_, course);
    }

    const World& world_;
    const Locomotion& locomotion_;
    Navigator& nav_;
    Slot slot_;
    Obstructions obstructions_;
    const Body& body_;
    Seams seams_;
    Tick now_;
};

void follow_paths(World& world) {
    const Locomotion locomotion(world);
    for_chunks(world.executor(), locomotion.navigators.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            if (locomotion.navigators[&Navigator::journey][row] == Journey::none) return;
            Navigator nav = locomotion.navigators.get(row);
            PathFollower(world, locomotion, nav, locomotion.navigators.slot_of(row)).decide();
            locomotion.navigators.set(row, nav);
        });
    });
}

}  // namespace

Obstructions obstructions_of(const World& world, const Locomotion& locomotion, Slot slot, const Navigator& nav) {
    const Neighbours* waiting = nav.held_up ? &locomotion.neighbours : nullptr;
    return {world, locomotion.standing, locomotion.bodies.get(slot), nav.goal, nav.shoves, waiting};
}

bool has_waited_in_vain(const World& world, const Navigator& nav) {
    if (nav.shut_off_at == 0) return false;
    return world.tick() - nav.shut_off_at >= world.ticks(nav.held_up ? wait_for_traffic : wait_for_a_way);
}

void register_navigation(Registry& registry) {
    registry.system(Stage::decide, "navigation", follow_paths);
    registry.system(Stage::decide, "paths", serve_paths);
}

}  // namespace borough
