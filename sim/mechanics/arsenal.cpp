#include "sim/mechanics/arsenal.hpp"

#include "sim/mechanics/body.hpp"

namespace borough {
namespace {

template <bool Gives>
struct Handover {
    EntityId entity;
    WeaponName weapon;
    uint16_t rounds = unlimited_rounds;

    static constexpr std::string_view label = Gives ? "give" : "take";
    static constexpr auto fields() {
        using T = Handover;
        return field_list(field("entity", &T::entity).required(), field("weapon", &T::weapon).required(),
                          field("rounds", &T::rounds).highest_means("unlimited"));
    }
};

// `count` if it is not there.
uint32_t place_in(const Arsenal& arsenal, uint32_t weapon_row) {
    const uint8_t* first = arsenal.weapons.data();
    return static_cast<uint32_t>(std::find(first, first + arsenal.count, weapon_row) - first);
}

Status add_rounds(Arsenal& arsenal, uint32_t weapon_row, uint16_t rounds) {
    const uint32_t place = place_in(arsenal, weapon_row);
    if (place == max_held_weapons)
        return Error{"the entity has " + std::to_string(max_held_weapons) + " weapons, which is its limit"};
    if (place == arsenal.count) arsenal.weapons[arsenal.count++] = static_cast<uint8_t>(weapon_row);
    uint16_t& held = arsenal.rounds[place];
    const bool is_unlimited = held == unlimited_rounds || rounds == unlimited_rounds;
    if (!is_unlimited && held + rounds >= unlimited_rounds)
        return Error{"that would make more than " + std::to_string(unlimited_rounds - 1) +
                     " rounds, which is the limit"};
    held = is_unlimited ? unlimited_rounds : static_cast<uint16_t>(held + rounds);
    return {};
}

// To take an unlimited number is to take the weapon itself.
Status remove_rounds(Arsenal& arsenal, uint32_t weapon_row, uint16_t rounds) {
    const uint32_t place = place_in(arsenal, weapon_row);
    if (place == arsenal.count) return Error{"the entity does not have that weapon"};
    uint16_t& held = arsenal.rounds[place];
    if (rounds != unlimited_rounds) {
        if (held != unlimited_rounds) held = static_cast<uint16_t>(held - std::min(held, rounds));
        return {};
    }
    std::shift_left(arsenal.weapons.begin() + place, arsenal.weapons.end(), 1);
    std::shift_left(arsenal.rounds.begin() + place, arsenal.rounds.end(), 1);
    --arsenal.count;
    arsenal.weapons[arsenal.count] = 0;
    arsenal.rounds[arsenal.count] = 0;
    return {};
}

Status issue_weapons(Spawning& spawning) {
    const Columns<const Weapon> weapons = spawning.world.table<Weapon>();
    Arsenal arsenal;
    for (uint32_t row = 0; row < weapons.size(); ++row) {
        const uint16_t issue = weapons[&Weapon::issue][row];
        if (Status added = issue > 0 ? add_rounds(arsenal, row, issue) : Status{}; !added) return added;
    }
    spawning.world.put(spawning.entity, arsenal);
    return {};
}

template <bool Gives>
void hand_over(CommandCall& call) {
    World& world = call.world;
    Handover<Gives> command;
    if (!call.bind(schema_of<Handover<Gives>>(), &command)) return;
    const uint32_t row = weapons_of(world).find(command.weapon.view());
    if (row == no_row) return call.report("weapon", weapons_of(world).unknown("weapon", command.weapon.view()));
    if (!call.should_apply()) return;
    if (!world.has<Arsenal>(command.entity))
        return call.report("entity", "the entity has no \"arsenal\": give its prefab `arsenal = {}`");
    Arsenal arsenal = world.get<Arsenal>(command.entity);
    call.report(Gives ? add_rounds(arsenal, row, command.rounds) : remove_rounds(arsenal, row, command.rounds));
    if (call.problems.empty()) world.put(command.entity, arsenal);
}

}  // namespace

void for_each_held(const World& world, EntityId entity, FunctionRef<void(uint32_t, uint16_t)> visit) {
    const Columns<const Weapon> weapons = world.table<Weapon>();
    if (!world.has<Arsenal>(entity)) {
        for (uint32_t row = 0; row < weapons.size(); ++row) {
            if (weapons[&Weapon::carried][row]) visit(row, unlimited_rounds);
        }
        return;
    }
    const Arsenal arsenal = world.get<Arsenal>(entity);
    for (uint32_t place = 0; place < arsenal.count; ++place) {
        if (arsenal.weapons[place] < weapons.size()) visit(arsenal.weapons[place], arsenal.rounds[place]);
    }
}

std::optional<uint16_t> rounds_held(const World& world, EntityId entity, uint32_t weapon_row) {
    std::optional<uint16_t> found;
    for_each_held(world, entity, [&](uint32_t row, uint16_t rounds) {
        if (row == weapon_row) found = rounds;
    });
    return found;
}

Status has_round(const World& world, EntityId entity, const Weapon& weapon) {
    if (!world.has<Arsenal>(entity)) return {};
    const uint32_t row = weapons_of(world).find(weapon.name.view());
    // An enemy's own blows are no weapon of the world's.
    if (row == no_row) return {};
    const std::optional<uint16_t> rounds = rounds_held(world, entity, row);
    if (!rounds) return Error{"the entity does not have that weapon"};
    return *rounds > 0 ? Status{} : Error{"that weapon is out of ammunition"};
}

void spend_round(World& world, EntityId entity, const Weapon& weapon) {
    if (!world.has<Arsenal>(entity)) return;
    Arsenal arsenal = world.get<Arsenal>(entity);
    if (remove_rounds(arsenal, weapons_of(world).find(weapon.name.view()), 1)) world.put(entity, arsenal);
}

void take_from_all(World& world, uint32_t weapon_row) {
    const Columns<Arsenal> arsenals = world.table<Arsenal>();
    for (uint32_t row = 0; row < arsenals.size(); ++row) {
        Arsenal arsenal = arsenals.get(row);
        if (remove_rounds(arsenal, weapon_row, unlimited_rounds)) arsenals.set(row, arsenal);
    }
}

void register_arsenals(Registry& registry) {
    registry.component<Arsenal, Body>();
    registry.on_spawn<Arsenal>(issue_weapons);
    registry.command("give", CommandUse::any, hand_over<true>);
    registry.command("take", CommandUse::any, hand_over<false>);
}

}  // namespace borough
