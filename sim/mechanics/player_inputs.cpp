#include "sim/mechanics/player_inputs.hpp"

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
EntityId choose_person(const InputContext& hands, How how) {
    const World& world = hands.world;
    const Body body = world.get<Body>(hands.self);
    const Metres reach = world.single<InteractionTuning>().reach;
    const Point pointed_at = body.position + direction_of(hands.input.aim) * (reach / 2);
    std::tuple<bool, int64_t, EntityId> best{true, INT64_MAX, {}};
    const auto consider = [&](Slot slot) {
        const Point at = hands.locomotion.bodies[&Body::position][slot];
        if (slot == hands.self.slot || !hands.locomotion.characters.has(slot) || !within(at, body.position, reach))
            return;
        const EntityId id = world.id_of(slot);
        best = std::min(best, {!can_interact(world, hands.self, id, how), length_squared(at - pointed_at), id});
    };
    hands.locomotion.neighbours.for_each(Box::around(body.position, reach), body.level,
                                         [&](const Neighbour& other) { consider(other.slot); });
    for (const Slot slot : hands.locomotion.neighbours.dead()) consider(slot);
    return std::get<2>(best);
}

Status enter_nearest_car(const InputContext& hands, bool wants_the_wheel) {
    const Body body = hands.world.get<Body>(hands.self);
    std::pair<int64_t, EntityId> nearest{INT64_MAX, {}};
    const Box area = Box::around(body.position, max_body_radius * 2);
    hands.locomotion.neighbours.for_each_vehicle(area, body.level, [&](const Neighbour& other) {
        const EntityId car = hands.world.id_of(other.slot);
        if (hands.world.has<Vehicle>(car) && is_at_hand(hands.world, hands.self, car))
            nearest = std::min(nearest, {length_squared(other.position - body.position), car});
    });
    if (!nearest.second) return Error{"no car is within reach"};
    const bool drives = wants_the_wheel && !driver_in(hands.world, nearest.second);
    return get_in(hands.world, hands.self, nearest.second, drives ? Seat::driver : Seat::passenger);
}

Status fire(const InputContext& hands) {
    World& world = hands.world;
    Tick& ready_at = world.table<Player>()[&Player::ready_at][hands.row];
    if (world.tick() < ready_at) return {};
    if (Status able = can_act(world, hands.self); !able) return able;
    const Columns<const Weapon> weapons = world.table<Weapon>();
    if (hands.input.weapon >= weapons.size() || !weapons[&Weapon::carried][hands.input.weapon])
        return Error{"the player does not carry that weapon"};
    const Weapon weapon = weapons.get(hands.input.weapon);
    ready_at = world.after(weapon.interval);
    const Metres distance = hands.input.aim_distance == 0 ? weapon.range : aim_distance_step * hands.input.aim_distance;
    order_attack(world, hands.self, weapon, Aim{hands.input.aim, distance, rewind_of(world, hands.input)});
    return {};
}

void use_buttons(const InputContext& hands) {
    if (hands.holds(button_fire)) {
        // A held trigger is refused once, and not at every tick.
        if (const Status fired = fire(hands); (hands.pressed & button_fire) != 0) hands.report(fired);
    }
    if ((hands.pressed & (button_enter | button_ride)) != 0) {
        hands.report(hands.world.has<Rider>(hands.self)
                         ? get_out(hands.world, hands.self)
                         : enter_nearest_car(hands, (hands.pressed & button_enter) != 0));
    }
    for (const auto& [button, how] : {std::pair{button_talk, How::talk},
                                      {button_knock_out, How::knock_out},
                                      {button_search, How::search},
                                      {button_wake, How::wake}}) {
        if ((hands.pressed & button) == 0) continue;
        const EntityId target = choose_person(hands, how);
        hands.report(target ? interact(hands.world, hands.self, target, how) : Error{"nobody is within reach"});
    }
}

void move(const InputContext& hands, const Paces& paces) {
    const PlayerInput& input = hands.input;
    const Slot slot = hands.self.slot;
    if (const EntityId car = vehicle_driven_by(hands.world, hands.self)) {
        set_controls(hands.world.table<Vehicle>(), hands.world.row_of<Vehicle>(car),
                     controls_of(input.throttle, input.steering, hands.holds(button_brake)), false);
    } else if (!hands.locomotion.claims.taken(slot)) {
        const Intent intent = intent_of(input.direction, input.pace, input.aim, hands.holds(button_jump), paces);
        hands.locomotion.characters[&Character::wish][slot] = intent.velocity;
        hands.locomotion.characters[&Character::look][slot] = intent.facing;
        hands.locomotion.characters[&Character::jump][slot] = intent.jump;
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
        const uint32_t pressed = input.buttons & ~std::exchange(players[&Player::buttons][row], input.buttons);
        const InputContext hands{world, locomotion, input, row, players[&Player::entity][row], pressed};
        if (!world.has<Character>(hands.self)) continue;
        if (condition_of(world.table<Health>(), hands.self.slot) != Condition::awake) continue;
        move(hands, paces);
        use_buttons(hands);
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
