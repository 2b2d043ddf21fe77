#include "server/snapshots/animation.hpp"

#include "sim/city/enemies/attacks.hpp"
#include "sim/city/traffic/indicators.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

Animation animation_of_vehicle(const World& world, EntityId entity) {
    const Vehicle vehicle = world.get<Vehicle>(entity);
    const Controls controls = vehicle.controls();
    const Indicator indicator = indicator_of(world, entity.slot);
    const bool is_driven = vehicle.activity == VehicleActivity::driving;
    uint8_t cues = is_driven ? cues_of(controls, vehicle.skidding) : cues_of({}, vehicle.skidding);
    if (indicator == Indicator::left || indicator == Indicator::hazard) cues |= cue_left_indicator;
    if (indicator == Indicator::right || indicator == Indicator::hazard) cues |= cue_right_indicator;
    const Chassis chassis = chassis_of(world.get<Body>(entity), vehicle);
    return {cues, steering_angle(controls.steering, vehicle.speed, vehicle.skidding, chassis)};
}

Animation animation_of_player(const World& world, const Player& player) {
    Animation animation{.aim_pitch = player.aim_pitch};
    if (rounds_held(world, player.entity, player.weapon)) animation.weapon = player.weapon + 1;
    // On foot a player turns to face its aim.
    if (world.has<Rider>(player.entity)) animation.aim = player.aim;
    return animation;
}

}  // namespace

Animation animation_of(const World& world, EntityId entity) {
    if (world.has<Vehicle>(entity)) return animation_of_vehicle(world, entity);
    if (const uint32_t row = world.has<Playable>(entity) ? player_row_of(world, entity) : no_row; row != no_row)
        return animation_of_player(world, world.table<Player>().get(row));
    const Table* ranged = world.find_table(schema_of<Ranged>());
    if (ranged == nullptr || ranged->row_of(entity.slot) == no_row) return {};
    const WeaponName name = Columns<const Ranged>(*ranged)[&Ranged::weapon][ranged->row_of(entity.slot)];
    const uint32_t weapon = weapons_of(world).find(name.view());
    return {.weapon = static_cast<uint16_t>(weapon == no_row ? 0 : weapon + 1)};
}

}  // namespace borough
