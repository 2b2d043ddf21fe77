#include "sim/mechanics/locomotion.hpp"

#include "sim/map/elevation.hpp"

namespace borough {

Locomotion::Locomotion(World& world)
    : neighbours(neighbours_of(world)),
      standing(world.cache<StandingBodies>()),
      barriers(world),
      claims(world.cache<Claims>()),
      bodies(world.table<Body>()),
      characters(world.table<Character>()),
      navigators(world.table<Navigator>()),
      now(world.tick()) {}

Journey Locomotion::travel(Slot slot, const Goal& goal) const {
    const uint32_t row = navigators.row_of(slot);
    if (row == no_row) return Journey::failed;
    Navigator nav = navigators.get(row);
    // What it is after will come down somewhere.
    if (goal.level == no_floor && neighbours.seams().any()) {
        if (nav.journey == Journey::none) wish(slot, {});
        return Journey::under_way;
    }
    const bool has_moved = goal.at != nav.goal || goal.level != nav.goal_level;
    const bool is_another = !within(goal.at, nav.goal, 2_m) || goal.level != nav.goal_level;
    if (nav.journey == Journey::none || is_another) {
        nav = {.journey = Journey::under_way, .stalled_at = bodies[&Body::position][slot], .stalled_since = now};
    } else if (nav.journey == Journey::failed) {
        // The goal stays where it failed, so one that creeps away is tried again only once it is elsewhere.
        return Journey::failed;
    } else if (has_moved && nav.journey == Journey::arrived &&
               !within(bodies[&Body::position][slot], goal.at, goal.near_enough)) {
        nav.journey = Journey::under_way;
    }
    nav.near_enough = has_moved ? goal.near_enough : max(nav.near_enough, goal.near_enough);
    nav.goal = world_box.nearest(goal.at);
    nav.goal_level = goal.level;
    nav.speed = goal.speed;
    nav.hurrying = goal.hurrying;
    navigators.set(row, nav);
    return nav.journey;
}

void Locomotion::steer(std::span<Steering> all) const {
    for (Steering& one : all) one.course.speed = one.course.speed * restraint(one.slot);
    borough::steer(neighbours, bodies, all);
    for (const Steering& one : all) {
        wish(one.slot, one.velocity);
        if (one.facing) face(one.slot, *one.facing);
    }
}

}  // namespace borough
