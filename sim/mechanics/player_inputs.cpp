#include "sim/mechanics/player_inputs.hpp"

#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/player_events.hpp"
#include "sim/mechanics/rewind.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/mechanics/weapons.hpp"

namespace borough {
namespace {

// One player's input for this tick.
struct InputContext {
    World& world;
    const Locomotion& locomotion;
    const PlayerInput& input;
    uint32_t row;
    EntityId self;
    uint32_t pressed;

    bool holds(uint32_t button) const { return (input.buttons & button) != 0; }
    void report(const Status& outcome) const {
        if (outcome) return;
        world.emit(Act::of(Refused{Text<128>::of(outcome.error().message)}, self, world.get<Body>(self).position));
    }
};

// Of those within reach, one that it can be done to, and then the nearest to where the player points.
EntityId choose_person(const InputContext& context, How how) {
    const World& world = context.world;
    const Body body = world.get<Body>(context.self);
    const Figure self = figure_of(world, context.self.slot, body);
    const Metres reach = world.single<InteractionTuning>().reach;
    const Point pointed_at = body.position + direction_of(context.input.aim) * (reach / 2);
    std::tuple<bool, int64_t, EntityId> best{true, INT64_MAX, {}};
    const auto consider = [&](Slot slot) {
        const Point at = context.locomotion.bodies[&Body::position][slot];
        if (slot == context.self.slot || !context.locomotion.characters.has(slot) || !within(at, body.position, reach))
            return;
        if (!within(self, figure_of(world, slot), reach)) return;
        const EntityId id = world.id_of(slot);
        best = std::min(best, {!can_interact(world, context.self, id, how), length_squared(at - pointed_at), id});
    };
    for_each_in_space(world.map(), context.locomotion.neighbours, Box::around(body.position, reach), body.level,
                      [&](const Neighbour& other) { consider(other.slot); });
    for (const Slot slot : context.locomotion.neighbours.dead()) consider(slot);
    return std::get<2>(best);
}

Status enter_nearest_car(const InputContext& context, bool wants_the_wheel) {
    const Body body = context.world.get<Body>(context.self);
    std::pair<int64_t, EntityId> nearest{INT64_MAX, {}};
    const Box area = Box::around(body.position, max_body_radius * 2);
    context.locomotion.neighbours.for_each_vehicle(area, [&](const Neighbour& other) {
        const EntityId car = context.world.id_of(other.slot);
        if (context.world.has<Vehicle>(car) && is_at_hand(context.world, context.self, car))
            nearest = std::min(nearest, {length_squared(other.position - body.position), car});
    });
    if (!nearest.second) return Error{"no car is within reach"};
    const bool drives = wants_the_wheel && !driver_in(context.world, nearest.second);
    return get_in(context.world, context.self, nearest.second, drives ? Seat::driver : Seat::passenger);
}

Aim aim_of(const World& world, const PlayerInput& input, const Weapon& weapon) {
    const bool has_distance = input.aim_distance != 0;
    return {input.aim, has_distance ? aim_distance_step * input.aim_distance : weapon.range, rewind_of(world, input),
            input.has_pitch ? std::optional(input.aim_pitch) : std::nullopt, has_distance};
}

Status fire(const InputContext& context) {
    World& world = context.world;
    Tick& ready_at = world.table<Player>()[&Player::ready_at][context.row];
    if (world.tick() < ready_at) return {};
    if (Status able = can_act(world, context.self); !able) return able;
    const Columns<const Weapon> weapons = world.table<Weapon>();
    if (context.input.weapon >= weapons.size() || !weapons[&Weapon::carried][context.input.weapon])
        return Error{"the player does not carry that weapon"};
    const Weapon weapon = weapons_of(world).get(context.input.weapon);
    ready_at = world.after(weapon.interval);
    order_attack(world, context.self, weapon, aim_of(world, context.input, weapon));
    return {};
}

void use_buttons(const InputContext& context) {
    if (context.holds(button_fire)) {
        // A held trigger is refused once, and not at every tick.
        if (const Status fired = fire(context); (context.pressed & button_fire) != 0) context.report(fired);
    }
    if ((context.pressed & (button_enter | button_ride)) != 0) {
        context.report(context.world.has<Rider>(context.self)
                           ? get_out(context.world, context.self)
                           : enter_nearest_car(context, (context.pressed & button_enter) != 0));
    }
    for (const auto& [button, how] : {std::pair{button_talk, How::talk},
                                      {button_knock_out, How::knock_out},
                                      {button_search, How::search},
                                      {button_wake, How::wake}}) {
        if ((context.pressed & button) == 0) continue;
        const EntityId target = choose_person(context, how);
        context.report(target ? interact(context.world, context.self, target, how) : Error{"nobody is within reach"});
    }
}

void move(const InputContext& context, const Paces& paces) {
    const PlayerInput& input = context.input;
    const Slot slot = context.self.slot;
    if (const EntityId car = vehicle_driven_by(context.world, context.self)) {
        set_controls(context.world.table<Vehicle>(), context.world.row_of<Vehicle>(car),
                     controls_of(input.throttle, input.steering, context.holds(button_brake)), false);
    } else if (!context.locomotion.claims.taken(slot)) {
        const Intent intent = intent_of(input.direction, input.pace, input.aim, context.holds(button_jump), paces);
        context.locomotion.characters[&Character::wish][slot] = intent.velocity;
        context.locomotion.characters[&Character::look][slot] = intent.facing;
        context.locomotion.characters[&Character::jump][slot] = intent.jump;
    }
}

}  // namespace

void apply_player_inputs(World& world) {
    const Columns<Player> players = world.table<Player>();
    const Locomotion locomotion(world);
    const Paces paces = world.single<PersonTuning>().paces();
    for (const PlayerInput& input : world.inputs().players) {
        const uint32_t row = player_row(world, input.player);
        if (row == no_row || players[&Player::applied_at][row] == world.tick()) continue;
        players[&Player::sequence][row] = input.sequence;
        players[&Player::applied_at][row] = world.tick();
        players[&Player::seen_tick][row] = input.seen_tick;
        const uint32_t pressed = input.buttons & ~players[&Player::buttons][row];
        players[&Player::buttons][row] = input.buttons;
        const InputContext context{world, locomotion, input, row, players[&Player::entity][row], pressed};
        if (!world.has<Character>(context.self)) continue;
        if (condition_of(world.table<Health>(), context.self.slot) != Condition::awake) continue;
        move(context, paces);
        use_buttons(context);
        if (pressed < first_game_button) continue;
        GameButtonsPressed own{players.get(row), input, pressed};
        world.registry().consult(world, own);
    }
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId player = players[&Player::entity][row];
        if (const EntityId car = vehicle_driven_by(world, player)) locomotion.claims.take(car.slot);
        const bool falls_silent = world.tick() - players[&Player::applied_at][row] == world.ticks(input_hold);
        if (falls_silent && world.has<Character>(player)) locomotion.characters[&Character::wish][player.slot] = {};
    }
}

}  // namespace borough
