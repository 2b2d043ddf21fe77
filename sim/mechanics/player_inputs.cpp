#include "sim/mechanics/player_inputs.hpp"

#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/interactions.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/player_events.hpp"
#include "sim/mechanics/rewind.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"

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
        if (!outcome) world.refuse(self, world.get<Body>(self).position, outcome.error().message);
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

Result<EntityId> nearest_car(const InputContext& context) {
    const Body body = context.world.get<Body>(context.self);
    std::pair<int64_t, EntityId> nearest{INT64_MAX, {}};
    const Box area = Box::around(body.position, max_body_radius * 2);
    context.locomotion.neighbours.for_each_vehicle(area, [&](const Neighbour& other) {
        const EntityId car = context.world.id_of(other.slot);
        if (context.world.has<Vehicle>(car) && is_at_hand(context.world, context.self, car))
            nearest = std::min(nearest, {length_squared(other.position - body.position), car});
    });
    if (!nearest.second) return Error{"no car is within reach"};
    return nearest.second;
}

Status enter_nearest_car(const InputContext& context, bool wants_the_wheel) {
    const Result<EntityId> car = nearest_car(context);
    if (!car) return car.error();
    const bool drives = wants_the_wheel && has_free_seat(context.world, *car, Seat::driver);
    return get_in(context.world, context.self, *car, drives ? Seat::driver : Seat::passenger);
}

Status pull_out_nearest_driver(const InputContext& context) {
    const Result<EntityId> car = nearest_car(context);
    return car ? pull_out(context.world, context.self, *car) : car.error();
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
    if (!rounds_held(world, context.self, context.input.weapon)) return Error{"the player does not carry that weapon"};
    const Weapon weapon = weapons_of(world).get(context.input.weapon);
    if (Status able = world.has<Rider>(context.self) ? Status{} : can_act(world, context.self); !able) return able;
    if (Status able = can_attack(world, context.self, weapon); !able) return able;
    ready_at = world.after(weapon.interval);
    order_attack(world, context.self, weapon, aim_of(world, context.input, weapon));
    return {};
}

void use_buttons(const InputContext& context) {
    if (context.holds(button_fire)) {
        // A held trigger is refused once, and not at every tick.
        if (const Status fired = fire(context); (context.pressed & button_fire) != 0) context.report(fired);
    }
    if ((context.pressed & button_pull_out) != 0) context.report(pull_out_nearest_driver(context));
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

void set_intent(const Locomotion& locomotion, Slot slot, const Intent& intent) {
    locomotion.characters[&Character::wish][slot] = intent.velocity;
    locomotion.characters[&Character::look][slot] = intent.facing;
    locomotion.characters[&Character::jump][slot] = intent.jump;
}

bool is_free_to_walk(const World& world, const Locomotion& locomotion, Slot slot) {
    return !locomotion.claims.taken(slot) && condition_of(world.table<Health>(), slot) == Condition::awake;
}

void move(const InputContext& context) {
    World& world = context.world;
    const PlayerInput& input = context.input;
    if (!is_free_to_walk(world, context.locomotion, context.self.slot)) return rest(world, context.self);
    const Footwork footwork{input.direction, input.pace, input.aim, context.holds(button_jump)};
    set_intent(context.locomotion, context.self.slot, exert(world, context.self, footwork, context.pressed));
}

void drive_car(const InputContext& context) {
    const EntityId car = vehicle_driven_by(context.world, context.self);
    if (!car) return;
    const PlayerInput& input = context.input;
    const Controls controls =
        controls_of(input.throttle, input.steering, context.holds(button_brake), context.holds(button_handbrake));
    set_controls(context.world.table<Vehicle>(), context.world.row_of<Vehicle>(car), controls, false);
}

// Gives the buttons that it presses.
uint32_t note_input(Columns<Player> players, uint32_t row, const PlayerInput& input, Tick now) {
    players[&Player::sequence][row] = input.sequence;
    players[&Player::applied_at][row] = now;
    players[&Player::seen_tick][row] = input.seen_tick;
    players[&Player::direction][row] = input.direction;
    players[&Player::pace][row] = input.pace;
    players[&Player::aim][row] = input.aim;
    players[&Player::aim_pitch][row] = input.has_pitch ? input.aim_pitch : Angle{};
    players[&Player::aim_distance][row] = input.aim_distance;
    players[&Player::weapon][row] = input.weapon;
    players[&Player::throttle][row] = input.throttle;
    players[&Player::steering][row] = input.steering;
    return input.buttons & ~std::exchange(players[&Player::buttons][row], input.buttons);
}

// With no input in this tick, a player goes on as it was for a moment, and then stands.
void carry_on(World& world, const Locomotion& locomotion, const Player& player) {
    const EntityId self = player.entity;
    const Tick silence = world.tick() - player.applied_at;
    const bool goes_on = silence < world.ticks(input_hold);
    const bool is_exerting = world.has<Stamina>(self) || world.has<AbilityState>(self);
    if (is_exerting && goes_on && is_free_to_walk(world, locomotion, self.slot)) {
        const Intent intent = exert(world, self, {player.direction, player.pace, player.aim}, 0);
        locomotion.characters[&Character::wish][self.slot] = intent.velocity;
    } else if (is_exerting) {
        rest(world, self);
    }
    if (silence == world.ticks(input_hold)) locomotion.characters[&Character::wish][self.slot] = {};
}

}  // namespace

void apply_player_inputs(World& world) {
    const Columns<Player> players = world.table<Player>();
    const Locomotion locomotion(world);
    for (const PlayerInput& input : world.inputs().players) {
        const uint32_t row = player_row(world, input.player);
        if (row == no_row || players[&Player::applied_at][row] == world.tick()) continue;
        const uint32_t pressed = note_input(players, row, input, world.tick());
        const InputContext context{world, locomotion, input, row, players[&Player::entity][row], pressed};
        if (!world.has<Character>(context.self)) continue;
        move(context);
        if (condition_of(world.table<Health>(), context.self.slot) != Condition::awake) continue;
        drive_car(context);
        use_buttons(context);
        if (pressed < first_game_button) continue;
        GameButtonsPressed own{players.get(row), input, pressed};
        world.registry().consult(world, own);
    }
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId player = players[&Player::entity][row];
        if (const EntityId car = vehicle_driven_by(world, player)) locomotion.claims.take(car.slot);
        const bool is_silent = players[&Player::applied_at][row] != world.tick();
        if (is_silent && world.has<Character>(player)) carry_on(world, locomotion, players.get(row));
    }
}

}  // namespace borough
