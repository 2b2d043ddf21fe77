#include "sim/city/pedestrians/walker.hpp"

#include "sim/city/pedestrians/crossings.hpp"
#include "sim/core/prefetch.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres kerb_approach = 2_m;
constexpr Metres room_round_a_car = 3_m;  // beyond the edge of a crossing
constexpr Metres straying = 3_m;
constexpr Metres longest_way_in = 30_m;  // from a door
constexpr Seconds walker_patience = 2_s;
constexpr int patiences_until_blocked = 6;
constexpr int patiences_at_crossing = 45;  // where there may be a queue

struct NavigatorRequests : Effects<Slot> {};

// With no route, a crossing is a last resort and turning back is after that.
Index<Walkway> stroll_on(const Map& map, const Walkway& way, Random random) {
    const Slice<Walkway> out = map.walk_nodes[way.to].out;
    Index<Walkway> chosen = way.back;
    uint32_t best = 0;
    for (uint32_t i = 0; i < out.count; ++i) {
        const uint32_t merit = (map.walkways[out[i]].crossing ? 1U : 0x10000U) + random.below(0xffff);
        if (out[i] != way.back && merit > best) {
            best = merit;
            chosen = out[i];
        }
    }
    return chosen;
}

// The nearest prop ahead that is about in line with the walker.
Index<Prop> prop_ahead(const Map& map, const Walkway& way, Point at) {
    Index<Prop> nearest;
    Metres least = 4.5_m;
    map.prop_index().for_each(Box::spanning(at, at + way.direction * least, 1.2_m), [&](uint32_t index) {
        const Prop& prop = map.props[index];
        const Metres ahead = dot(prop.at - at, way.direction);
        const bool in_line = abs(cross(way.direction, prop.at - at)) < map.prop_kinds[prop.kind].radius + 0.9_m;
        if (prop.level != way.level || !in_line || ahead <= 0_m || ahead >= least) return;
        least = ahead;
        nearest = {index};
    });
    return nearest;
}

// Past the end, or past the line that halves a corner.
bool has_rounded(const Map& map, const Walkway& way, const Walkway& next, Point at, Metres remaining) {
    if (remaining < 0.25_m) return true;
    if (remaining > min(way.half_width, next.half_width) || next.to == way.from) return false;
    return dot(at - map.walk_nodes[way.to].at, way.direction + next.direction) > 0_m;
}

void follow_strip(Heading& course, const Walkway& way, const Walkway& next, Offset on_way, Ratio side, Speed pace) {
    // The room narrows toward a narrower walkway like a funnel.
    const Metres remaining = max(way.length - on_way.x - 0.5_m, 0_m);
    const Metres room = min(room_on(way), room_on(next) + remaining / 3);
    const bool is_shared = way.surface == Surface::shared;
    const Metres wanted = is_shared ? (side > 0_x ? room : -room) : room * side;
    course = {way.direction, pace, clamp((wanted - on_way.y) * 0.4_hz, -0.25_mps, 0.25_mps), room - on_way.y,
              room + on_way.y};
    course.room_left_in_a_crush = -on_way.y - min(room, 0.3_m);
    course.among_cars = is_shared || way.crossing;
    const Metres outside = abs(on_way.y) - room - 0.1_m;
    if (outside > 0_m) course.speed = pace * max(1_x - outside / 0.6_m, 0.1_x);
}

// For a walker whose level is not that at the walkway's start. Near either end a ramp may be the reason.
bool has_left_level_of(const Map& map, Index<Walkway> on, Metres along, Point at, Level level) {
    const Metres length = map.walkways[on].length;
    if (!map.has_height()) return along > straying && length - along > straying;
    const Place abreast = place_on(map, on, clamp(along, 0_m, length), 0_m);
    if (abreast.level == level) return false;
    const Metres rise = elevation_at(map, abreast.at, abreast.level) - elevation_at(map, at, level);
    return abs(rise) >= standing_height || (along > straying && length - along > straying);
}

}  // namespace

Walking::Walking(World& of_world, uint32_t chunks)
    : world(of_world),
      map(world.map()),
      locomotion(world),
      walkers(world.table<Walker>()),
      need_navigator_(world.cache<NavigatorRequests>()),
      patience_ticks_(world.ticks(walker_patience)) {
    need_navigator_.reset(chunks);
}

void Walking::finish() const {
    need_navigator_.for_each([this](Slot slot) { locomotion.navigators.untyped().attach(slot); });
}

void Walking::fetch_state(Slot slot) const {
    using W = Walker;
    locomotion.prefetch(slot);
    walkers.prefetch(walkers.row_of(slot), &W::way, &W::next, &W::side, &W::cleared_to_cross, &W::prop, &W::look_again,
                     &W::furthest, &W::moved_at, &W::detour_from);
}

void Walking::fetch_ways(const Table& component, Chunk rows) const {
    if (map.walkways.empty()) return;
    const Index<Walkway>* ways = walkers[&Walker::way];
    const Index<Walkway>* nexts = walkers[&Walker::next];
    const Index<Prop>* props = walkers[&Walker::prop];
    // With no branch to mispredict, a missing index fetches the last row.
    const auto last_way = static_cast<uint32_t>(map.walkways.size() - 1);
    const auto last_prop = static_cast<uint32_t>(std::max<size_t>(map.props.size(), 1) - 1);
    const Walkway* all_ways = map.walkways.data();
    const Prop* all_props = map.props.data();
    std::array<const Walkway*, most_steered_together> on;
    const uint32_t count = std::min(rows.end - rows.begin, most_steered_together);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t row = walkers.row_of(component.slot_of(rows.begin + i));
        on[i] = all_ways + std::min(uint32_t{ways[row].value}, last_way);
        const Walkway* next = all_ways + std::min(uint32_t{nexts[row].value}, last_way);
        prefetch(&on[i]->from);
        prefetch(&on[i]->crossing);
        prefetch(&next->half_width);
        prefetch(&next->crossing);
        prefetch(all_props + std::min(uint32_t{props[row].value}, last_prop));
    }
    for (uint32_t i = 0; i < count; ++i) prefetch(&map.walk_nodes[on[i]->from]);
}

void Walking::set_out(Slot slot, Index<Walkway> way) const {
    const uint32_t row = walkers.row_of(slot);
    Random random = world.random(world.id_of(slot), "walker.set_out");
    // Most keep right, which lets two streams pass.
    const Ratio side = random.chance(0.7_x) ? random.between(-1_x, 0_x) : random.between(-1_x, 1_x);
    const Metres along = position_on(map, map.walkways[way], locomotion.bodies[&Body::position][slot]).x;
    walkers.set(row, {.way = way,
                      .next = stroll_on(map, map.walkways[way], random),
                      .side = side,
                      .look_again = -1_m,
                      .furthest = clamp(along, -1_m, 1000_m),
                      .moved_at = locomotion.now});
}

// Says whether it had to choose for itself.
bool Walking::take_next(uint32_t row, Slot slot) const {
    const Index<Walkway> entered = walkers[&Walker::way][row] = walkers[&Walker::next][row];
    walkers[&Walker::cleared_to_cross][row] = false;
    walkers[&Walker::look_again][row] = walkers[&Walker::furthest][row] = -straying;
    const Walkway& way = map.walkways[entered];
    const Slice<Walkway> out = map.walk_nodes[way.to].out;
    uint8_t& fork = walkers[&Walker::next_fork][row];
    const std::array<uint8_t, 24>& forks = walkers[&Walker::forks][row];
    const bool is_fork = out.count > 2;
    const bool has_route = is_fork && fork < std::min<size_t>(walkers[&Walker::fork_count][row], forks.size());
    walkers[&Walker::next][row] = has_route ? out[forks[fork++] % out.count]
                                            : stroll_on(map, way, world.random(world.id_of(slot), "walker.stroll"));
    return (is_fork && !has_route) || out.count == 1;
}

Stride Walking::return_to_walkways(Chunk chunk, Slot slot, Speed pace) const {
    const Body body = locomotion.bodies.get(slot);
    const Index<Walkway> nearest = walkway_to_rejoin(map, body.position, body.level);
    if (!nearest) return Stride::nowhere;
    const Walkway& way = map.walkways[nearest];
    const Point start = map.walk_nodes[way.from].at;
    const auto level_at = [&](Point from, Point to) { return level_after(map, from, to, way.level); };
    Point entry = nearest_on_segment(body.position, start, map.walk_nodes[way.to].at);
    // Beyond a ramp the walkway is overhead or underfoot, and cannot be joined.
    if (level_at(start, entry) != way.level) entry = start;
    if (within(body.position, entry, way.half_width + 1_m) && !wall_between(map, body.position, entry, body.level) &&
        level_at(entry, body.position) == body.level) {
        set_out(slot, dot(direction_of(body.facing), way.direction) >= 0_x ? nearest : way.back);
        return Stride::strolling;
    }
    if (!locomotion.navigators.has(slot)) {
        need_navigator_.of(chunk).push_back(slot);
        return Stride::returning;
    }
    Goal goal{entry, way.level, 0.5_m, pace};
    // Its way may lead over another level. To choose afresh there could send it to and fro on a ramp for ever.
    if (const Navigator nav = locomotion.navigators.get(locomotion.navigators.row_of(slot));
        nav.journey == Journey::under_way && nav.goal_level != body.level && within(nav.goal, body.position, 40_m))
        goal = {nav.goal, nav.goal_level, goal.near_enough, pace};
    return locomotion.travel(slot, goal) == Journey::failed ? Stride::nowhere : Stride::returning;
}

Stride Walking::advance(Chunk chunk, Slot slot, Speed pace, SteeringBatch& walks, Index<Walkway> goal) const {
    const uint32_t row = walkers.row_of(slot);
    const Index<Walkway>& on = walkers[&Walker::way][row];
    const Index<Walkway>& onto = walkers[&Walker::next][row];
    if (!map.walkways.has(on) || !map.walkways.has(onto)) return return_to_walkways(chunk, slot, pace);
    if (map.walkways.has(walkers[&Walker::detour_from][row])) {
        if (const Stride stride = follow_detour(slot, pace); stride != Stride::walking) return stride;
    }
    const Point at = locomotion.bodies[&Body::position][slot];
    Tick& moved_at = walkers[&Walker::moved_at][row];
    bool& cleared = walkers[&Walker::cleared_to_cross][row];

    Stride stride = Stride::walking;
    Offset on_way = position_on(map, map.walkways[on], at);
    const auto must_wait = [&] {
        const Walkway& way = map.walkways[on];
        const Index<Crossing> crossing = map.walkways[onto].crossing;
        if (!crossing || crossing == way.crossing || cleared || way.length - on_way.x > kerb_approach) return false;
        const bool clear = may_cross(world, locomotion.neighbours, map.crossings[crossing], locomotion.now - moved_at);
        cleared = clear && way.length - on_way.x < 0.8_m;
        return !clear;
    };
    bool waits = must_wait();
    const auto is_done_with = [&](const Walkway& way) {
        return has_rounded(map, way, map.walkways[onto], at, way.length - on_way.x) && on != goal && way.back != goal;
    };
    for (int hops = 0; hops < 3 && !waits && is_done_with(map.walkways[on]); ++hops) {
        if (take_next(row, slot)) stride = Stride::strolling;
        on_way = position_on(map, map.walkways[on], at);
        waits = must_wait();
    }
    const Walkway& way = map.walkways[on];
    const Level level = locomotion.bodies[&Body::level][slot];
    const bool wrong_level = level != way.level && has_left_level_of(map, on, on_way.x, at, level);
    if (wrong_level || abs(on_way.y) > way.half_width + longest_way_in || on_way.x < -way.half_width - straying) {
        forget_way(slot);
        return Stride::returning;
    }

    const bool is_on_strip = abs(on_way.y) <= way.half_width && on_way.x >= 0_m;
    if ((is_on_strip ? locomotion.standing.has_loose() : !locomotion.standing.empty()) && !waits) {
        const bool is_hemmed_in = locomotion.now - moved_at > patience_ticks_ / 2;
        const bool looks = is_hemmed_in || on_way.x >= walkers[&Walker::look_again][row];
        if (looks && is_obstructed(slot, way, on_way, is_hemmed_in)) return begin_detour(chunk, slot, on_way.x, pace);
    }

    Metres& furthest = walkers[&Walker::furthest][row];
    const bool at_kerb = waits && way.length - on_way.x < kerb_approach;
    const bool is_at_crossing = way.crossing || map.walkways[onto].crossing;
    const Tick longest_hold = patience_ticks_ * (is_at_crossing ? patiences_at_crossing : patiences_until_blocked);
    if (on_way.x > furthest + 0.3_m || locomotion.restraint(slot) < 1_x) {
        furthest = min(on_way.x, way.length);
        moved_at = locomotion.now;
    } else if (!at_kerb && locomotion.now - moved_at > longest_hold) {
        if (wall_between(map, at, place_on(map, on, on_way.x, 0_m).at, locomotion.bodies[&Body::level][slot])) {
            forget_way(slot);
        } else {
            set_out(slot, way.back);
        }
        return Stride::blocked;
    }

    Heading& course = walks.add(slot);
    follow_strip(course, way, map.walkways[onto], on_way, walkers[&Walker::side][row], pace);
    course.clear_of_parking = is_on_strip;
    course.pushing = !waits && locomotion.now - moved_at > patience_ticks_;
    const bool is_hemmed_in = locomotion.now - moved_at > patience_ticks_ / 3 || abs(on_way.y) > room_on(way);
    if (way.crossing && is_hemmed_in && car_stands_near(locomotion.neighbours, at, way.level)) {
        course.room_left += room_round_a_car;
        course.room_right += room_round_a_car;
        course.speed = pace;
    }
    if (waits) {
        course.speed = clamp((way.length - on_way.x - 0.4_m) * 1.5_hz, -0.5_mps, course.speed);
        course.drift = {};
    }
    Index<Prop>& prop = walkers[&Walker::prop][row];
    if (Metres& look_again = walkers[&Walker::look_again][row]; on_way.x >= look_again) {
        prop = prop_ahead(map, way, at);
        look_again = min(on_way.x, way.length) + (prop ? min(dot(map.props[prop].at - at, way.direction), 2_m) : 2_m);
    }
    if (map.props.has(prop)) {
        course.post = map.props[prop].at;
        course.post_radius = map.prop_kinds[map.props[prop].kind].radius;
    }
    if (waits && course.speed < 0.3_mps) walks.face(angle_of(map.walkways[onto].direction));
    return waits && stride == Stride::walking ? Stride::waiting : stride;
}

}  // namespace borough
