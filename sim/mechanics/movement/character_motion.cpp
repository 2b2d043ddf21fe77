#include "sim/mechanics/movement/character_motion.hpp"

#include "sim/mechanics/movement/airborne.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {

void follow_intent(Motion& motion, const Intent& intent, Rate agility, Seconds dt) {
    const Ratio share = eased_share(agility, dt);
    const auto eased = [share](Speed now, Speed wanted) {
        return abs(wanted - now) < velocity_snap ? wanted : now + (wanted - now) * share;
    };
    motion.velocity = {eased(motion.velocity.x, intent.velocity.x), eased(motion.velocity.y, intent.velocity.y)};
    motion.facing = turned_toward(motion.facing, intent.facing, turn_steps(share));
}

void follow_gravity(Motion& motion, Speed jump_speed, bool jump, Seconds dt) {
    if (jump && motion.height == 0_m) motion.climb = jump_speed;
    // The mean of the climb before and after makes the arc the same at any tick rate.
    const Speed later = max(motion.climb - gravity * dt, -100_mps);
    motion.height = clamp(motion.height + (motion.climb + later) / 2 * dt, 0_m, world_limit);
    motion.climb = motion.height == 0_m ? 0_mps : later;
}

void rise_or_fall(Motion& motion, Speed jump_speed, bool jump, const Map& map, Seconds dt) {
    const Metres before = motion.height;
    if (jump && map.has_height() && is_perched(motion, map)) motion.climb = jump_speed;
    follow_gravity(motion, jump_speed, jump, dt);
    if (motion.height != before && map.has_height()) stop_at_solids(motion, before, map);
}

Motion move_character(Motion motion, const Intent& intent, const Build& build, const Map& map, Seconds dt,
                      Offset shove) {
    follow_intent(motion, intent, build.agility, dt);
    rise_or_fall(motion, build.jump_speed, intent.jump, map, dt);
    slide(motion, motion.velocity * dt + shove, build.radius, map, build.at_drop);
    return motion;
}

Intent intent_of(Angle direction, uint8_t pace, Angle aim, bool jump, const Paces& paces) {
    constexpr int32_t band = 85;
    const std::array<Speed, 5> marks{0_mps, paces.walk, paces.run, paces.sprint, paces.sprint};
    const Speed below = marks[pace / band];
    const Speed speed = below + (marks[pace / band + 1] - below) * (pace % band) / band;
    return {direction_of(direction) * speed, aim, jump};
}

}  // namespace borough
