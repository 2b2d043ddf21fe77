#pragma once

// The weapons that one entity has, and their ammunition.

#include "sim/mechanics/weapons.hpp"

namespace borough {

inline constexpr uint32_t max_held_weapons = 32;
inline constexpr uint16_t unlimited_rounds = UINT16_MAX;

// With one, an entity can use only the weapons that are in it.
struct Arsenal {
    uint8_t count = 0;
    std::array<uint8_t, max_held_weapons> weapons{};  // rows of the world's
    std::array<uint16_t, max_held_weapons> rounds{};

    static constexpr std::string_view label = "arsenal";
    static constexpr auto fields() {
        return field_list(field("count", &Arsenal::count).range(0U, max_held_weapons).working(),
                          field("weapons", &Arsenal::weapons).working(), field("rounds", &Arsenal::rounds).working());
    }
};

// Calls visit(row, rounds) for each weapon that a player with that entity may choose.
void for_each_held(const World& world, EntityId entity, FunctionRef<void(uint32_t, uint16_t)> visit);
// Nothing if such a player does not have it.
std::optional<uint16_t> rounds_held(const World& world, EntityId entity, uint32_t weapon_row);

// An entity with no arsenal never runs out.
Status has_round(const World& world, EntityId entity, const Weapon& weapon);
void spend_round(World& world, EntityId entity, const Weapon& weapon);

// From every arsenal, for a weapon that the world no longer has.
void take_from_all(World& world, uint32_t weapon_row);

// The component, `give` and `take`.
void register_arsenals(Registry& registry);

}  // namespace borough
