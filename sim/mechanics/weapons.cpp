#include "sim/mechanics/weapons.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "sim/mechanics/missiles.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/rewind.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/weapon_upgrade.hpp"

namespace borough {
namespace {

constexpr uint32_t max_weapons = 256;

struct AttackOrders {
    std::vector<AttackOrder> orders;
};

// The command, which is also kept in a table: the `attacks` system may have run already in this tick.
template <bool IsPending>
struct Fire {
    EntityId entity;
    WeaponName weapon;
    EntityId target;

    static constexpr std::string_view label = IsPending ? "pending_fire" : "fire";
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
    Metres elevation;
    Metres radius = 6_m;
    Ratio damage = 100_x;

    static constexpr std::string_view label = "blast";
    static constexpr auto fields() {
        return field_list(field("at", &Blast::at).required(), field("level", &Blast::level),
                          elevation_field(&Blast::elevation), field("radius", &Blast::radius).range(0_m, 200_m),
                          field("damage", &Blast::damage).not_negative());
    }
};

// A blow at a target needs no aim, and lands if the target is still near.
EntityId struck_by_blow(const World& world, const AttackOrder& order, const Figure& attacker) {
    const Figure target = figure_of(world, order.target.slot);
    const bool lands = !world.get<Body>(order.target).indoors && within(attacker, target, order.weapon.range + 0.5_m) &&
                       sees(Barriers(world), attacker, target);
    return lands ? order.target : EntityId{};
}

// What the attack meets at once, or else what it is aimed at.
Impact first_impact(World& world, const AttackOrder& order, const Figure& attacker, const Line& line,
                    const Point3& mark) {
    if (order.weapon.delivery == WeaponDelivery::instant) return trace_shot(world, line, order.attacker);
    const bool is_melee = order.weapon.delivery == WeaponDelivery::melee;
    if (is_melee && !order.target) return trace_swing(world, order, attacker, line);
    const EntityId struck = is_melee ? struck_by_blow(world, order, attacker) : EntityId{};
    return {world_box.nearest(mark.at), false, struck, mark.elevation};
}

// A round is spent only on an attack that is made.
bool is_allowed(World& world, const AttackOrder& order) {
    Attacking attacking{order.attacker, order.weapon, order.target, has_round(world, order.attacker, order.weapon)};
    if (attacking.verdict) world.registry().consult(world, attacking);
    if (attacking.verdict) {
        spend_round(world, order.attacker, order.weapon);
    } else {
        world.refuse(order.attacker, world.get<Body>(order.attacker).position, attacking.verdict.error().message);
    }
    return static_cast<bool>(attacking.verdict);
}

// A player in a car aims from where its screen shows that car: a driver's a tick ago, and a passenger's further back.
Figure figure_as_aimed(const World& world, const AttackOrder& order) {
    Figure figure = figure_of(world, order.attacker.slot);
    const EntityId car = order.target ? EntityId{} : vehicle_of(world, order.attacker);
    if (!car) return figure;
    const Body now = world.get<Body>(car);
    const Point seen = vehicle_driven_by(world, order.attacker)
                           ? now.position - now.velocity * world.dt()
                           : body_before(world, car.slot, order.aim.rewind).position;
    figure.feet.at = world_box.nearest(figure.feet.at + (seen - now.position));
    return figure;
}

void carry_out(World& world, const AttackOrder& order) {
    constexpr Metres swing_radius = 0.25_m;
    if (!world.has<Body>(order.attacker) || (order.target && !world.has<Body>(order.target))) return;
    if (!is_allowed(world, order)) return;
    const Weapon& weapon = order.weapon;
    const Figure attacker = figure_as_aimed(world, order);
    const Point3 eye = attacker.eye();
    const bool is_melee = weapon.delivery == WeaponDelivery::melee;
    const Trajectory trajectory = trajectory_of(world, order, attacker);
    // A swing ends short by its own width and the target's, so that its range is between centres as a blow's is.
    const Metres reach = is_melee ? max(weapon.range - swing_radius * 2, 0.1_m) : weapon.range;
    const Line line{eye, inside_the_world(eye + trajectory.along * reach), attacker.level,
                    is_melee ? swing_radius : 0_m, order.aim.rewind};

    const Impact impact = first_impact(world, order, attacker, line, trajectory.mark);
    const Attack attack{is_melee ? AttackType::melee : AttackType::ranged, order.target ? order.target : impact.body};
    world.emit(Act::of(attack, order.attacker, eye.at));
    const Shot shot{weapon.name, weapon.loud, impact.at, eye.elevation, impact.elevation};
    if (!is_melee) world.emit(Act::of(shot, order.attacker, eye.at));
    if (!lands_at_once(weapon)) return launch(world, order, attacker, trajectory);
    show_rewound(world, line, impact.place(), order.attacker);
    if (weapon.blast > 0_m && !is_melee)
        return burst(world, order.attacker, weapon, short_of(world, impact, eye), attacker.level);
    strike(world, order.attacker, weapon, impact.body, eye.at);
}

void carry_out_attacks(World& world) {
    fly_missiles(world);
    const Columns<Fire<true>> commands = world.table<Fire<true>>();
    for (uint32_t row = 0; row < commands.size(); ++row) {
        const Fire<true> command = commands.get(row);
        // An upgrade may have dropped it meanwhile.
        if (const Result<Weapon> weapon = find_weapon(world, command.weapon.view()))
            carry_out(world, {command.entity, *weapon, command.target});
    }
    commands.untyped().resize(0);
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
    Fire<false> command;
    if (!call.bind(schema_of<Fire<false>>(), &command)) return;
    const Result<Weapon> weapon = find_weapon(world, command.weapon.view());
    if (!weapon) return call.report("weapon", weapon.error());
    if (!call.should_apply()) return;
    if (!world.has<Body>(command.entity) || !world.has<Body>(command.target) || command.entity == command.target) {
        return call.report("", "the entity and the target must be two bodies");
    }
    if (const Status able = can_attack(world, command.entity, *weapon); !able)
        return call.report("entity", able.error());
    if (weapon->delivery == WeaponDelivery::melee && world.has<Rider>(command.target))
        return call.report("target", "the target is in a car");
    if (weapon->delivery == WeaponDelivery::melee &&
        !within(figure_of(world, command.entity.slot), figure_of(world, command.target.slot), weapon->range)) {
        return call.report("target", "the target is out of reach");
    }
    const Columns<Fire<true>> pending = world.table<Fire<true>>();
    if (pending.size() == max_entities)
        return call.report("", std::to_string(max_entities) + " attacks are waiting, which is the limit");
    pending.append({command.entity, weapon->name, command.target});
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
    const Result<Place> ground = find_ground(world.map(), command.at, {});
    const Metres elevation = person_at(world.map(), command.at, ground ? ground->level : Level{0}).eye().elevation;
    world.emit(Act::of(Shot{.to = command.at, .from_elevation = elevation, .to_elevation = elevation}, {}, command.at));
    return {};
}

Status set_off_blast(World& world, const Blast& command) {
    const Weapon weapon{.name = WeaponName::of("blast"), .damage = command.damage, .blast = command.radius};
    const Point3 ground{command.at, elevation_at(world.map(), command.at, command.level)};
    burst(world, {}, weapon, just_above(world, ground), command.level);
    return {};
}

}  // namespace

Result<Weapon> find_weapon(const World& world, std::string_view name) {
    const NamedRows<Weapon> weapons = weapons_of(world);
    const uint32_t row = weapons.find(name);
    if (row == no_row) return weapons.unknown("weapon", name);
    return weapons.get(row);
}

Status can_attack(const World& world, EntityId attacker, const Weapon& weapon) {
    const bool is_rider = world.has<Rider>(attacker);
    const bool is_awake = condition_of(world.table<Health>(), attacker.slot) == Condition::awake;
    if (!is_awake || (world.get<Body>(attacker).indoors && !is_rider))
        return Error{"the entity is dead, asleep or indoors"};
    if (is_rider && weapon.delivery == WeaponDelivery::melee) return Error{"that weapon cannot be used from a car"};
    return has_round(world, attacker, weapon);
}

void order_attack(World& world, EntityId attacker, const Weapon& weapon, EntityId target) {
    world.cache<AttackOrders>().orders.push_back({attacker, weapon, target});
}

void order_attack(World& world, EntityId attacker, const Weapon& weapon, const Aim& aim) {
    world.cache<AttackOrders>().orders.push_back({attacker, weapon, {}, aim});
}

void register_weapons(Registry& registry) {
    registry.table<Weapon>(max_weapons);
    registry.table<Fire<true>>(max_entities);
    registry.component<Missile, Body>();
    registry.component<Stature, Body>();
    registry.act<Attack>();
    registry.act<Rewound>();
    registry.command("weapon", CommandUse::set_up, define_weapon);
    registry.command("fire", CommandUse::any, fire_weapon);
    registry.command("hit", CommandUse::any, wound_entity);
    registry.command<Gunshot>(sound_gunshot);
    register_command_at(registry, &Blast::at, set_off_blast);
    registry.system(Stage::react, "attacks", carry_out_attacks);
    registry.on<ContentArriving>(take_weapons);
    register_arsenals(registry);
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
