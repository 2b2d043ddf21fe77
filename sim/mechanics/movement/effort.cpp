#include "sim/mechanics/movement/effort.hpp"

namespace borough {
namespace {

constexpr uint8_t running_pace = 170;

// Gives the pace that the player can keep up.
uint8_t breathe(Effort& effort, const Endurance& endurance, uint8_t pace, Seconds dt) {
    if (effort.is_winded) pace = std::min(pace, running_pace);
    const Rate spent = endurance.sprint_cost * (1_x * (pace - running_pace) / (UINT8_MAX - running_pace));
    const Rate change = pace > running_pace ? -spent : endurance.recovery;
    effort.stamina = clamp(effort.stamina + change * dt, 0_x, endurance.most);
    if (effort.stamina >= min(endurance.second_wind, endurance.most)) effort.is_winded = false;
    if (effort.stamina == 0_x) effort.is_winded = true;
    return pace;
}

}  // namespace

bool is_ready(const Ability& ability, const Effort& effort, const std::optional<Endurance>& endurance,
              const Motion& motion) {
    const bool can_pay = !endurance || effort.stamina >= ability.cost;
    const bool has_footing = ability.in_air || motion.climb == 0_mps;
    return can_pay && has_footing && effort.waits[ability.button] == 0_s;
}

void use_ability(const Ability& ability, const Footwork& footwork, Effort& effort, Motion& motion) {
    const bool follows_movement = ability.toward == Toward::movement && footwork.pace > 0;
    const Velocity added = direction_of(follows_movement ? footwork.direction : footwork.aim) * ability.speed;
    motion.velocity = clamp_length(motion.velocity + added, 99_mps);
    if (ability.lift > 0_mps) motion.climb = ability.lift;
    effort.stamina = max(effort.stamina - ability.cost, 0_x);
    effort.waits[ability.button] = ability.cooldown;
    if (ability.duration == 0_s) return;
    effort.boost = added;
    effort.boost_left = ability.duration;
}

Intent exert(Effort& effort, const std::optional<Endurance>& endurance, Footwork footwork, const Paces& paces,
             Seconds dt) {
    if (endurance) footwork.pace = breathe(effort, *endurance, footwork.pace, dt);
    Intent intent = intent_of(footwork.direction, footwork.pace, footwork.aim, footwork.jump, paces);
    intent.velocity += effort.boost;
    // What is left of a time by rounding does not take another tick.
    const auto count_down = [dt](Seconds& left) { left = left < dt + dt / 2 ? 0_s : left - dt; };
    for (Seconds& wait : effort.waits) count_down(wait);
    count_down(effort.boost_left);
    if (effort.boost_left == 0_s) effort.boost = {};
    return intent;
}

void rest(Effort& effort, const std::optional<Endurance>& endurance, Seconds dt) {
    exert(effort, endurance, {}, {}, dt);
}

}  // namespace borough
