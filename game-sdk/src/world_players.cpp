// World: players, and their cars, weapons, timers and regions.

#include "game-sdk/src/access.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "sim/mechanics/regions.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/timers.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough::game {

std::vector<Player> World::players() const {
    const Columns<const borough::Player> table = Access::inner(*this).table<borough::Player>();
    std::vector<Player> players;
    for (uint32_t row = 0; row < table.size(); ++row) players.push_back(public_player(table.get(row)));
    return players;
}

std::optional<Player> World::player_of(EntityId entity) const {
    const Columns<const borough::Player> table = Access::inner(*this).table<borough::Player>();
    const uint32_t row = player_row_of(Access::inner(*this), entity);
    return row < table.size() ? std::optional(public_player(table.get(row))) : std::nullopt;
}

bool World::holds(const Player& player, std::string_view action) const {
    const SimWorld& world = Access::inner(*this);
    const uint32_t bit = button_named(world, action);
    const uint32_t row = player_row(world, player.id);
    if (row == no_row) return false;
    const borough::Player now = world.table<borough::Player>().get(row);
    return (now.buttons & bit) != 0 && world.tick() - now.applied_at <= world.ticks(input_hold);
}

World::Input World::input(const Player& player) const {
    const SimWorld& world = Access::inner(*this);
    const uint32_t row = player_row(world, player.id);
    if (row == no_row) return {};
    const borough::Player now = world.table<borough::Player>().get(row);
    Input input{.direction = now.direction,
                .aim = now.aim,
                .aim_pitch = now.aim_pitch,
                .aim_distance = aim_distance_step * now.aim_distance};
    if (rounds_held(world, now.entity, now.weapon)) input.weapon = weapons_of(world).name(now.weapon);
    if (world.tick() - now.applied_at > world.ticks(input_hold)) return input;
    const borough::Controls controls = controls_of(now.throttle, now.steering, false);
    input.pace = 1_x * now.pace / pace_walk;
    input.throttle = controls.throttle;
    input.steering = controls.steering;
    for_each_button(world, [&](std::string_view name, uint32_t bit) {
        if ((now.buttons & bit) != 0) input.buttons.emplace_back(name);
    });
    return input;
}

Status World::drive(EntityId car, const Controls& controls) {
    return run(full_name(NameKind::command, "control"), {{"entity", car},
                                                         {"throttle", std::clamp(controls.throttle, -1_x, 1_x)},
                                                         {"brake", std::clamp(controls.brake, 0_x, 1_x)},
                                                         {"steering", std::clamp(controls.steering, -1_x, 1_x)},
                                                         {"handbrake", controls.handbrake}});
}

World::Controls World::controls(EntityId car) const {
    const SimWorld& world = Access::inner(*this);
    if (!world.has<Vehicle>(car)) return {};
    const borough::Controls controls = world.get<Vehicle>(car).controls();
    return {controls.throttle, controls.brake, controls.steering, controls.handbrake};
}

EntityId World::driver(EntityId car) {
    SimWorld& world = Access::inner(*this);
    if (!is_settled_) embody_motorist(world, car);
    const EntityId driver = driver_in(world, car);
    if (world.has<Commuter>(driver))
        world.table<Commuter>()[&Commuter::is_known][world.row_of<Commuter>(driver)] = true;
    return driver;
}

std::vector<EntityId> World::riders(EntityId car) const {
    const SimWorld& world = Access::inner(*this);
    std::map<std::pair<uint8_t, EntityId>, EntityId> by_seat;
    for_each_rider(world, car, [&](EntityId id, const Rider& rider) { by_seat[{rider.seat_number(), id}] = id; });
    std::vector<EntityId> riders;
    riders.reserve(by_seat.size());
    for (const auto& [seat, id] : by_seat) riders.push_back(id);
    return riders;
}

std::optional<uint32_t> World::rounds(EntityId entity, std::string_view weapon) const {
    const SimWorld& world = Access::inner(*this);
    const uint32_t row = weapons_of(world).find(weapon);
    if (row == no_row) throw BadInput(with_suggestion(world, weapons_of(world).unknown("weapon", weapon)).message);
    return exists(entity) ? rounds_held(world, entity, row) : std::nullopt;
}

std::optional<Seconds> World::cooldown(EntityId entity, std::string_view ability) const {
    const std::optional<Seconds> wait = wait_for_ability(Access::inner(*this), entity, ability).or_throw();
    return exists(entity) ? wait : std::nullopt;
}

std::optional<Seconds> World::time_left(std::string_view timer, EntityId entity) const {
    const std::optional<Tick> left = ticks_left(Access::inner(*this), timer, entity);
    if (!left) return std::nullopt;
    return Seconds{saturate(divide_rounded(int64_t{*left} * fixed_one, tick_rate()))};
}

std::vector<EntityId> World::inside(EntityId region) const { return those_inside(Access::inner(*this), region); }

}  // namespace borough::game
