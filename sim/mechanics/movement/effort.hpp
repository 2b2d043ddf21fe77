#pragma once

// Stamina and abilities: pure functions of a player's state and input, so that a client can predict them.

#include <optional>
#include <span>

#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {

// One for each of a game's own buttons.
inline constexpr uint32_t max_abilities = 16;

// `movement` is the way that the player goes, or the aim of one who stands.
enum class Toward : uint8_t { movement, aim };
constexpr auto choices(Toward) { return names("movement", "aim"); }

// An impulse that a player gives itself by pressing a button.
struct Ability {
    Text<32> name;
    uint8_t button = 0;
    Speed speed;       // added over the ground, and backward if it is negative
    Speed lift;        // upward
    Seconds duration;  // for which the added speed is kept up
    Toward toward = Toward::movement;
    Ratio cost;  // in stamina
    Seconds cooldown = 1_s;
    bool in_air = false;
    bool granted = true;  // to every player

    friend bool operator==(const Ability&, const Ability&) = default;

    static constexpr std::string_view label = "ability";
    static constexpr auto fields() {
        using T = Ability;
        return field_list(field("name", &T::name).required(), field("button", &T::button).range(0U, max_abilities - 1),
                          field("speed", &T::speed).range(-40_mps, 40_mps),
                          field("lift", &T::lift).range(0_mps, 20_mps),
                          field("duration", &T::duration).range(0_s, 60_s), field("toward", &T::toward),
                          field("cost", &T::cost).not_negative(), field("cooldown", &T::cooldown).range(0_s, 3600_s),
                          field("in_air", &T::in_air), field("granted", &T::granted));
    }
};

// How stamina comes and goes.
struct Endurance {
    Ratio most = 100_x;
    Rate sprint_cost = 20_hz;
    Rate recovery = 10_hz;
    Ratio second_wind = 25_x;  // one who has run out cannot sprint until there is this much

    friend bool operator==(const Endurance&, const Endurance&) = default;
};

// What changes from tick to tick.
struct Effort {
    Ratio stamina;
    bool is_winded = false;
    std::array<Seconds, max_abilities> waits{};  // by button
    Velocity boost;
    Seconds boost_left;

    friend bool operator==(const Effort&, const Effort&) = default;
};

// A player's input on foot.
struct Footwork {
    Angle direction;
    uint8_t pace = 0;
    Angle aim;
    bool jump = false;
};

// With no endurance, nothing costs anything.
bool is_ready(const Ability& ability, const Effort& effort, const std::optional<Endurance>& endurance,
              const Motion& motion);
void use_ability(const Ability& ability, const Footwork& footwork, Effort& effort, Motion& motion);

// One of these two is called in every tick, after any abilities.
Intent exert(Effort& effort, const std::optional<Endurance>& endurance, Footwork footwork, const Paces& paces,
             Seconds dt);
void rest(Effort& effort, const std::optional<Endurance>& endurance, Seconds dt);

}  // namespace borough
