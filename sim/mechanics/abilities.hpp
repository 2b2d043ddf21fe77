#pragma once

// A player's own paces, stamina and abilities. movement/effort.hpp has their rules.

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/movement/effort.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// In place of those of PersonTuning.
struct OwnPaces {
    Speed walk = Paces{}.walk;
    Speed run = Paces{}.run;
    Speed sprint = Paces{}.sprint;

    static constexpr std::string_view label = "paces";
    static constexpr auto fields() {
        using T = OwnPaces;
        return field_list(field("walk", &T::walk).range(0_mps, 20_mps), field("run", &T::run).range(0_mps, 20_mps),
                          field("sprint", &T::sprint).range(0_mps, 20_mps));
    }
};

struct Stamina {
    Ratio points = 16000_x;  // it is cut to `most` on spawning
    Ratio most = Endurance{}.most;
    Rate sprint_cost = Endurance{}.sprint_cost;
    Rate recovery = Endurance{}.recovery;
    Ratio second_wind = Endurance{}.second_wind;
    bool winded = false;

    static constexpr std::string_view label = "stamina";
    static constexpr auto fields() {
        using T = Stamina;
        return field_list(
            field("points", &T::points).not_negative(), field("most", &T::most).not_negative(),
            field("sprint_cost", &T::sprint_cost).not_negative(), field("recovery", &T::recovery).not_negative(),
            field("second_wind", &T::second_wind).not_negative(), field("winded", &T::winded).read_only());
    }
};

// An entity gains it when it first needs it.
struct AbilityState {
    uint16_t granted = 0;  // these two have a bit for each button, and outrank Ability::granted
    uint16_t revoked = 0;
    std::array<Seconds, max_abilities> waits{};
    Velocity boost;
    Seconds boost_left;

    static constexpr std::string_view label = "ability_state";
    static constexpr auto fields() {
        using T = AbilityState;
        return field_list(field("granted", &T::granted).working(), field("revoked", &T::revoked).working(),
                          field("waits", &T::waits).not_negative().working(),
                          field("boost", &T::boost).range(-40_mps, 40_mps).working(),
                          field("boost_left", &T::boost_left).not_negative().working());
    }
};

struct AbilityUsed {
    Text<32> name;

    static constexpr std::string_view label = "ability";
    static constexpr auto fields() { return field_list(field("name", &AbilityUsed::name).seen_by(Audience::everyone)); }
};

// For Registry::on(): a game's say in an ability that is about to be used.
struct UsingAbility {
    EntityId entity;
    std::string_view name;
    Status verdict;

    static constexpr std::string_view label = "using_ability";
};

Paces paces_of(const World& world, EntityId entity);
std::optional<Endurance> endurance_of(const World& world, EntityId entity);
Effort effort_of(const World& world, EntityId entity);
// Those that the entity may use, in the order in which they apply.
void for_each_ability(const World& world, EntityId entity, FunctionRef<void(const Ability&)> visit);
// What is left of its cooldown, or nothing if the entity may not use it.
Result<std::optional<Seconds>> wait_for_ability(const World& world, EntityId entity, std::string_view name);

// Uses the abilities whose buttons were pressed, and gives the intent. One of these two is called in every tick.
Intent exert(World& world, EntityId entity, const Footwork& footwork, uint32_t pressed);
void rest(World& world, EntityId entity);

// The components, and the commands `ability`, `grant` and `revoke`.
void register_abilities(Registry& registry);

}  // namespace borough
