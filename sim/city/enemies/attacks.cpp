#include "sim/city/enemies/attacks.hpp"

#include "sim/city/enemies/perception.hpp"
#include "sim/mechanics/figures.hpp"

namespace borough {
namespace {

void flip_attacks(World& world) {
    const Columns<AttackSwitch> switches = world.table<AttackSwitch>();
    for (uint32_t row = 0; row < switches.size(); ++row) {
        AttackSwitch part = switches.get(row);
        if (world.tick() < part.flips_at) continue;
        if (part.flips_at != 0) part.mode = part.mode == AttackType::melee ? AttackType::ranged : AttackType::melee;
        part.flips_at =
            world.after(world.random(world.id_of(switches.slot_of(row)), "attack_switch").between(part.min, part.max));
        switches.set(row, part);
    }
}

// Orders an attack from each part of this type that is ready, and whose target is in range and in sight.
template <class Part, class F>
void attack_targets(World& world, AttackType type, F weapon_of) {
    const Columns<Part> parts = world.table<Part>();
    const Columns<Perception> perceptions = world.table<Perception>();
    for (uint32_t row = 0; row < parts.size(); ++row) {
        const Slot slot = parts.slot_of(row);
        if (!perceptions[&Perception::sees_target][perceptions.row_of(slot)]) continue;
        const Part part = parts.get(row);
        const EntityId id = world.id_of(slot);
        const EntityId target = target_of(world, slot);
        if (!target || world.tick() < part.ready_at || condition_of(world.table<Health>(), slot) != Condition::awake)
            continue;
        if (type == AttackType::melee && world.get<Body>(target).indoors) continue;
        const bool is_its_turn = !world.has<AttackSwitch>(id) || world.get<AttackSwitch>(id).mode == type;
        if (!is_its_turn || !within(figure_of(world, slot), figure_of(world, target.slot), part.range)) continue;
        parts[&Part::ready_at][row] = world.after(part.interval);
        if (const Result<Weapon> weapon = weapon_of(part)) {
            order_attack(world, id, *weapon, target);
        } else {
            world.refuse(id, world.get<Body>(id).position, weapon.error().message);
        }
    }
}

void order_enemy_attacks(World& world) {
    flip_attacks(world);
    attack_targets<Melee>(world, AttackType::melee, [](const Melee& melee) -> Result<Weapon> {
        return Weapon{.name = WeaponName::of("melee"),
                      .delivery = WeaponDelivery::melee,
                      .range = melee.range,
                      .damage = melee.damage,
                      .strength = melee.strength};
    });
    attack_targets<Ranged>(world, AttackType::ranged,
                           [&](const Ranged& ranged) { return find_weapon(world, ranged.weapon.view()); });
}

Status check_weapon(Spawning& spawning) {
    const Result<Weapon> weapon =
        find_weapon(spawning.world, spawning.world.get<Ranged>(spawning.entity).weapon.view());
    return weapon ? Status{} : weapon.error();
}

void register_enemy_prefabs(Registry& registry) {
    const auto person = [&](std::string_view name, std::string_view kind, std::vector<Argument> parts) {
        parts.insert(parts.end(), {{"kind", kind}, {"body", {}}, {"character", {}}, {"health", {}}});
        registry.prefab(name, std::move(parts));
    };
    person("guard", "patroller",
           {{"respawn", {}}, {"route_patrol", {}}, {"perception.hostile", false}, {"chase", {}}, {"melee", {}}});
    person("fire_elemental", "enemy",
           {{"perception.detect", 9},
            {"perception.lose", 11},
            {"chase", {}},
            {"melee.range", 2},
            {"melee.interval", 0.1_s},
            {"melee.damage", 2},
            {"melee.strength", 10},
            {"ranged", {}},
            {"attack_switch", {}},
            {"roam", {}}});
    person("mage", "enemy",
           {{"perception.detect", 12},
            {"perception.lose", 16},
            {"keep_distance.range", 11},
            {"keep_distance.dead_zone", 1},
            {"ranged.range", 11.5_m},
            {"knockback", {}},
            {"roam", {}}});
}

}  // namespace

void register_enemy_attacks(Registry& registry) {
    registry.component<Melee, Perception>();
    registry.component<Ranged, Perception>();
    registry.component<AttackSwitch, Melee, Ranged>();
    registry.on_spawn<Ranged>(check_weapon);
    registry.system(Stage::decide, "enemy_attacks", order_enemy_attacks);
    register_enemy_prefabs(registry);
}

}  // namespace borough
