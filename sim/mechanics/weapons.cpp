#include "sim/mechanics/weapons.hpp"

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/impacts.hpp"
#include "sim/mechanics/weapon_upgrade.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

constexpr uint32_t max_weapons = 256;
constexpr Metres missile_radius = 0.15_m;

// A body in flight.
struct Missile {
    WeaponName weapon;
    EntityId by;
    Point last_position;
    Metres range_left;

    static constexpr std::string_view label = "missile";
    static constexpr auto fields() {
        using T = Missile;
        return field_list(field("weapon", &T::weapon).working().traced_as("weapon"), field("by", &T::by).working(),
                          field("last_position", &T::last_position).working(),
                          field("range_left", &T::range_left).working());
    }
};

struct AttackOrder {
    EntityId attacker;
    Weapon weapon;
    EntityId target;  // nobody if it is aimed
    Aim aim;
};

struct AttackOrders {
    std::vector<AttackOrder> orders;
};

struct Fire {
    EntityId entity;
    WeaponName weapon;
    EntityId target;

    static constexpr std::string_view label = "fire";
    static constexpr auto fields() {
        return field_list(field("entity", &Fire::entity).required(), field("weapon", &Fire::weapon).required(),
                          field("target", &Fire::target).required());
    }
};

struct Wound {
    EntityId entity;
    Ratio damage;
    Point from;

    static constexpr std::string_view label = "hit";
    static constexpr auto fields() {
        return field_list(field("entity", &Wound::entity).required(),
                          field("damage", &Wound::damage).not_negative().required(), field("from", &Wound::from));
    }
};

struct Gunshot {
    Point at;

    static constexpr std::string_view label = "gunshot";
    static constexpr auto fields() { return field_list(field("at", &Gunshot::at).required()); }
};

struct Blast {
    Point at;
    Level level = 0;
    Metres radius = 6_m;
    Ratio damage = 100_x;

    static constexpr std::string_view label = "blast";
    static constexpr auto fields() {
        return field_list(field("at", &Blast::at).required(), field("level", &Blast::level),
                          field("radius", &Blast::radius).range(0_m, 200_m),
                          field("damage", &Blast::damage).not_negative());
    }
};

// A little short of a wall, so that a burst is on this side of it.
Point short_of(Point end, Point from) { return end + clamp_length(from - end, 0.05_m); }

void launch(World& world, const AttackOrder& order, const Body& body, Direction along, Metres throw_distance) {
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "missile");
    const EntityId missile = world.create(prefab ? *prefab : Index<Prefab>{});
    if (!missile) return;
    const Metres range = order.weapon.delivery == WeaponDelivery::thrown ? std::min(throw_distance, order.weapon.range)
                                                                         : order.weapon.range;
    // Clear of the thrower, whom it would otherwise shove. Its first stretch of flight is still traced from there.
    const Metres start = std::min(body.radius + missile_radius * 2, range);
    world.put(missile, Body{.position = world_box.nearest(body.position + along * start),
                            .velocity = along * order.weapon.speed,
                            .height = 1.2_m,
                            .facing = angle_of(along),
                            .level = body.level,
                            .kind = BodyKind::kinematic,
                            .radius = missile_radius});
    world.put(missile, Missile{order.weapon.name, order.attacker, body.position, range});
}

// A blow at a target needs no aim, and lands if the target is still near.
EntityId struck_by_blow(const World& world, const AttackOrder& order, const Body& body) {
    const Body target = world.get<Body>(order.target);
    const bool lands = target.level == body.level && !target.indoors &&
                       within(body.position, target.position, order.weapon.range + 0.5_m) &&
                       Barriers(world).can_see(body.position, target.position, body.level);
    return lands ? order.target : EntityId{};
}

void carry_out(World& world, const AttackOrder& order) {
    constexpr Metres swing_radius = 0.25_m;
    if (!world.has<Body>(order.attacker) || (order.target && !world.has<Body>(order.target))) return;
    const Weapon& weapon = order.weapon;
    const Body body = world.get<Body>(order.attacker);
    const bool is_melee = weapon.delivery == WeaponDelivery::melee;
    const Offset way = order.target ? world.get<Body>(order.target).position - body.position
                                    : direction_of(order.aim.direction) * order.aim.distance;
    const Direction along = order.target ? direction_of(way) : direction_of(order.aim.direction);
    // A swing ends short by its own width and the target's, so that its range is between centres as a blow's is.
    const Metres reach = is_melee ? std::max(weapon.range - swing_radius * 2, 0.1_m) : weapon.range;
    const Line line{body.position, world_box.nearest(body.position + along * reach), body.level,
                    is_melee ? swing_radius : 0_m, order.aim.rewind};

    Impact impact{world_box.nearest(body.position + way)};
    if (is_melee && order.target) {
        impact.body = struck_by_blow(world, order, body);
    } else if (lands_at_once(weapon)) {
        impact = trace_line(world, line, order.attacker);
    }
    world.emit(
        Act::of(Attack{is_melee ? AttackType::melee : AttackType::ranged, order.target ? order.target : impact.body},
                order.attacker, body.position));
    if (!is_melee) world.emit(Act::of(Shot{weapon.name, weapon.loud, impact.at}, order.attacker, body.position));
    if (!lands_at_once(weapon)) return launch(world, order, body, along, length(way));
    show_rewound(world, line, impact.at, order.attacker);
    if (weapon.blast > 0_m && !is_melee)
        return burst(world, order.attacker, weapon, short_of(impact.at, line.from), body.level);
    strike(world, order.attacker, weapon, impact.body, body.position);
}

void fly_missiles(World& world) {
    const Columns<Missile> missiles = world.table<Missile>();
    // Backward, as removing a row moves the last one.
    for (uint32_t row = missiles.size(); row-- > 0;) {
        const EntityId id = world.id_of(missiles.slot_of(row));
        const Missile missile = missiles.get(row);
        const Body body = world.get<Body>(id);
        const Metres flown = distance(missile.last_position, body.position);
        const Point end = between(missile.last_position, body.position, missile.range_left.raw, flown.raw);
        const Impact impact =
            trace_line(world, {missile.last_position, end, body.level, missile_radius}, missile.by, id);
        if (!impact.stopped && flown < missile.range_left && flown > 0_m) {
            missiles.set(row, {missile.weapon, missile.by, body.position, missile.range_left - flown});
            continue;
        }
        world.destroy(id);
        const Result<Weapon> weapon = find_weapon(world, missile.weapon.view());
        const Point landed = short_of(impact.at, missile.last_position);
        if (weapon && weapon->blast > 0_m) burst(world, missile.by, *weapon, landed, body.level);
        if (weapon && weapon->blast == 0_m) strike(world, missile.by, *weapon, impact.body, missile.last_position);
    }
}

void carry_out_attacks(World& world) {
    fly_missiles(world);
    std::vector<AttackOrder>& orders = world.cache<AttackOrders>().orders;
    for (const AttackOrder& order : orders) carry_out(world, order);
    orders.clear();
}

// One with the name of an earlier weapon alters it.
void define_weapon(CommandCall& call) {
    const Columns<Weapon> weapons = call.world.table<Weapon>();
    Weapon weapon;
    if (!call.bind(schema_of<Weapon>(), &weapon)) return;
    const uint32_t row = std::min(weapons_of(call.world).holding(weapon.name.view()), weapons.size());
    if (row >= max_weapons)
        return call.report("", "the world has " + std::to_string(max_weapons) + " weapons, which is its limit");
    if (row == weapons.size()) weapons.append(weapon);
    weapon = weapons.get(row);
    call.bind(schema_of<Weapon>(), &weapon);
    weapons.set(row, weapon);
}

void fire_weapon(CommandCall& call) {
    World& world = call.world;
    Fire command;
    if (!call.bind(schema_of<Fire>(), &command)) return;
    const Result<Weapon> weapon = find_weapon(world, command.weapon.view());
    if (!weapon) return call.report("weapon", weapon.error());
    if (!call.should_apply()) return;
    if (!world.has<Body>(command.entity) || !world.has<Body>(command.target) || command.entity == command.target) {
        return call.report("", "the entity and the target must be two bodies");
    }
    const Body body = world.get<Body>(command.entity);
    if (body.indoors || condition_of(world.table<Health>(), command.entity.slot) != Condition::awake) {
        return call.report("entity", "the entity is dead, asleep or indoors");
    }
    if (weapon->delivery == WeaponDelivery::melee &&
        !within(body.position, world.get<Body>(command.target).position, weapon->range)) {
        return call.report("target", "the target is out of reach");
    }
    order_attack(world, command.entity, *weapon, command.target);
}

void wound_entity(CommandCall& call) {
    Wound command;
    if (!call.bind(schema_of<Wound>(), &command) || !call.should_apply()) return;
    if (!call.world.has<Health>(command.entity)) return call.report("entity", "the entity has no \"health\"");
    if (!is_living(call.world, command.entity)) return call.report("entity", "the entity is dead");
    const Body body = call.world.get<Body>(command.entity);
    if (call.command.find("from") == nullptr)
        command.from = world_box.nearest(body.position - direction_of(body.facing) * 1_m);
    hurt(call.world, {}, {command.entity, {}, command.damage, command.from});
}

Status sound_gunshot(World& world, const Gunshot& command) {
    world.emit(Act::of(Shot{.to = command.at}, {}, command.at));
    return {};
}

Status set_off_blast(World& world, const Blast& command) {
    burst(world, {}, {.name = WeaponName::of("blast"), .damage = command.damage, .blast = command.radius}, command.at,
          command.level);
    return {};
}

}  // namespace

Result<Weapon> find_weapon(const World& world, std::string_view name) {
    const NamedRows<Weapon> weapons = weapons_of(world);
    const uint32_t row = weapons.find(name);
    if (row == no_row) return weapons.unknown("weapon", name);
    return weapons.get(row);
}

void order_attack(World& world, EntityId attacker, const Weapon& weapon, EntityId target) {
    world.cache<AttackOrders>().orders.push_back({attacker, weapon, target});
}

void order_attack(World& world, EntityId attacker, const Weapon& weapon, const Aim& aim) {
    world.cache<AttackOrders>().orders.push_back({attacker, weapon, {}, aim});
}

void register_weapons(Registry& registry) {
    registry.table<Weapon>(max_weapons);
    registry.component<Missile, Body>();
    registry.act<Attack>();
    registry.act<Rewound>();
    registry.command("weapon", CommandUse::set_up, define_weapon);
    registry.command("fire", CommandUse::any, fire_weapon);
    registry.command("hit", CommandUse::any, wound_entity);
    registry.command<Gunshot>(sound_gunshot);
    registry.command<Blast>(set_off_blast);
    registry.system(Stage::react, "attacks", carry_out_attacks);
    registry.on<ContentArriving>(take_weapons);
    registry.prefab("missile", {{"body.kind", "kinematic"}, {"body.radius", missile_radius}});

    const auto built_in = [&](std::string_view name, std::string_view delivery, std::vector<Argument> arguments) {
        arguments.insert(arguments.end(), {{"name", name}, {"delivery", delivery}});
        registry.set_up_command({"weapon", std::move(arguments)});
    };
    built_in("pistol", "instant", {{"range", 60}, {"damage", 34}, {"loud", true}, {"interval", 0.3_s}});
    built_in("dart", "instant", {{"range", 25}, {"sleep", 30}, {"interval", 1}});
    built_in("fireball", "projectile", {{"range", 30}, {"damage", 10}, {"speed", 10}, {"interval", 1}});
    built_in("grenade", "thrown",
             {{"range", 30}, {"damage", 120}, {"speed", 14}, {"blast", 6}, {"strength", 8}, {"interval", 2}});
    built_in("fists", "melee", {{"range", 1.5_m}, {"damage", 10}, {"strength", 1}});
}

}  // namespace borough
