// Leaving a walkway to get round what stands on it.

#include "sim/city/pedestrians/crossings.hpp"
#include "sim/city/pedestrians/walker.hpp"

namespace borough {
namespace {

constexpr Metres walkway_view = 3.5_m;
constexpr Metres hemmed_in_reach = 1_m;
constexpr Metres clear_stretch = 1.5_m;
constexpr Metres rejoin_step = 0.5_m;
constexpr int most_rejoin_steps = 120;
constexpr Seconds longest_detour = 90_s;

}  // namespace

bool Walking::is_obstructed(Slot slot, const Walkway& way, Offset on_way, bool is_hemmed_in) const {
    const Body body = locomotion.bodies.get(slot);
    const Point ahead = body.position + way.direction * clamp(way.length - on_way.x, 0_m, walkway_view);
    return locomotion.standing.stand_between(body.position, ahead, body.level, body.radius) ||
           (is_hemmed_in && locomotion.standing.stand_between(body.position, ahead, body.level, hemmed_in_reach));
}

Stride Walking::begin_detour(Chunk chunk, Slot slot, Metres along, Speed pace) const {
    if (!locomotion.navigators.has(slot)) {
        need_navigator_.of(chunk).push_back(slot);
        return Stride::returning;
    }
    const uint32_t row = walkers.row_of(slot);
    walkers[&Walker::detour_from][row] = walkers[&Walker::way][row];
    walkers[&Walker::furthest][row] = along + walkway_view;
    return head_for_clear_stretch(slot, pace);
}

// Its place on its route, `way` and `furthest`, runs ahead of its body to where it can rejoin. That place waits at a
// kerb as a walker does, so lights and drivers respond to it.
Stride Walking::head_for_clear_stretch(Slot slot, Speed pace) const {
    const uint32_t row = walkers.row_of(slot);
    const Body body = locomotion.bodies.get(slot);
    const Index<Walkway>& on = walkers[&Walker::way][row];
    Metres& along = walkers[&Walker::furthest][row];
    Tick& moved_at = walkers[&Walker::moved_at][row];
    const Metres to_the_left = position_on(map, map.walkways[on], body.position).y;
    for (int step = 0; step < most_rejoin_steps; ++step) {
        const Walkway& way = map.walkways[on];
        along = clamp(along, 0_m, way.length);
        const Metres aside = clamp(to_the_left, -room_on(way), room_on(way));
        const Point clear_from = place_on(map, on, along, aside).at;
        const Place rejoin = place_on(map, on, min(along + clear_stretch, way.length), aside);
        if (!locomotion.standing.stand_between(clear_from, rejoin.at, rejoin.level, body.radius + 0.3_m)) {
            moved_at = locomotion.now;
            locomotion.end_journey(slot);
            locomotion.travel(slot, {rejoin.at, rejoin.level, 0.5_m, pace});
            return Stride::returning;
        }
        if (along < way.length) {
            along += rejoin_step;
            continue;
        }
        const Index<Crossing> crossing = map.walkways[walkers[&Walker::next][row]].crossing;
        if (crossing && crossing != way.crossing &&
            !may_cross(world, locomotion.neighbours, map.crossings[crossing], locomotion.now - moved_at)) {
            locomotion.stand(slot);
            return Stride::waiting;
        }
        take_next(row, slot);
    }
    return turn_back(slot, walkers[&Walker::detour_from][row]);
}

Stride Walking::follow_detour(Slot slot, Speed pace) const {
    const uint32_t row = walkers.row_of(slot);
    // A game may have detached it.
    if (!locomotion.navigators.has(slot)) return turn_back(slot, walkers[&Walker::detour_from][row]);
    const Navigator nav = locomotion.navigators.get(locomotion.navigators.row_of(slot));
    if (nav.journey == Journey::none) return head_for_clear_stretch(slot, pace);
    if (nav.journey == Journey::failed || nav.shut_off_at != 0)
        return turn_back(slot, walkers[&Walker::detour_from][row]);
    if (nav.journey == Journey::arrived) {
        const Walkway& way = map.walkways[walkers[&Walker::way][row]];
        walkers[&Walker::detour_from][row] = {};
        walkers[&Walker::furthest][row] = min(position_on(map, way, nav.goal).x - 1_m, way.length);
        walkers[&Walker::look_again][row] = -walkway_view;
        walkers[&Walker::moved_at][row] = locomotion.now;
        return Stride::walking;
    }
    if (locomotion.now - walkers[&Walker::moved_at][row] > world.ticks(longest_detour)) {
        forget_way(slot);
    } else {
        locomotion.travel(slot, {nav.goal, nav.goal_level, nav.near_enough, pace});
    }
    return Stride::returning;
}

Stride Walking::turn_back(Slot slot, Index<Walkway> way) const {
    locomotion.stand(slot);
    set_out(slot, map.walkways[way].back);
    return Stride::blocked;
}

}  // namespace borough
