#include "client-sdk/c/boundary.hpp"

namespace borough::sdk {
namespace {

static_assert(BOROUGH_LAYER_DOORS == static_cast<int>(Layer::doors));
static_assert(BOROUGH_LIGHT_AMBER == static_cast<int>(Light::amber));
static_assert(BOROUGH_CUE_SKIDDING == cue::skidding);
static_assert(sizeof(Position) == 2 * sizeof(float));

borough_id c_id(Id id) { return id ? uint64_t{id.generation} << 32 | id.slot : 0; }

// The handle is the address of the span inside the client's own entity or act.
const borough_fields* c_fields(const std::span<const Field>& fields) {
    return fields.empty() ? nullptr : reinterpret_cast<const borough_fields*>(&fields);
}

std::span<const Field> fields_behind(const borough_fields* handle) {
    return handle == nullptr ? std::span<const Field>{} : *reinterpret_cast<const std::span<const Field>*>(handle);
}

borough_entity c_entity(const Entity& entity) {
    return {.id = c_id(entity.id),
            .owner = c_id(entity.owner),
            .prefab = c_text(entity.prefab),
            .kind = c_text(entity.kind),
            .activity = c_text(entity.activity),
            .fields = c_fields(entity.fields),
            .x = entity.x,
            .y = entity.y,
            .z = entity.z,
            .vx = entity.vx,
            .vy = entity.vy,
            .facing = entity.facing,
            .level = entity.level,
            .on_lead = entity.on_lead ? 1 : 0,
            .tick = entity.tick,
            .is_box = entity.footprint.is_box ? 1 : 0,
            .width = entity.footprint.width,
            .length = entity.footprint.length,
            .elevation = entity.elevation,
            .pitch = entity.pitch,
            .roll = entity.roll,
            .vehicle = c_id(entity.vehicle),
            .weapon = c_text(entity.weapon),
            .seed = entity.seed,
            .seat = entity.seat,
            .cues = entity.cues,
            .steering = entity.steering,
            .aim = entity.aim,
            .aim_pitch = entity.aim_pitch};
}

borough_ability c_ability(const AbilityStatus& ability) {
    return {c_text(ability.name), ability.button, ability.cost, ability.cooldown, ability.wait};
}

borough_held_weapon c_held_weapon(const HeldWeapon& weapon) {
    return {c_text(weapon.name), weapon.index, weapon.rounds ? static_cast<int32_t>(*weapon.rounds) : -1};
}

borough_field c_field(const Field& field) {
    return {c_id(field.entity), c_text(field.name), c_text(field.text), field.numbers.data(), field.numbers.size()};
}

borough_act c_act(const Act& act) {
    return {c_id(act.by), c_text(act.name), c_fields(act.fields), act.x, act.y, act.tick, 0, act.elevation};
}

borough_message c_message(Message message) { return {message.data(), message.size()}; }

borough_prefab c_prefab(const Prefab& prefab) {
    const Footprint& footprint = prefab.footprint;
    return {c_text(prefab.name), c_text(prefab.kind), footprint.is_box ? 1 : 0, footprint.width, footprint.length};
}

borough_feature c_feature(const Feature& feature) {
    return {.name = c_text(feature.name),
            .points = reinterpret_cast<const float*>(feature.points.data()),
            .point_count = feature.points.size(),
            .rings = feature.rings.data(),
            .ring_count = feature.rings.size(),
            .level = feature.level,
            .width = feature.width,
            .height = feature.height,
            .signal = feature.signal,
            .elevations = feature.elevations.empty() ? nullptr : feature.elevations.data()};
}

template <class Item, class F>
size_t list_of_client(borough_client* client, std::span<const Item> (Client::*get)() const, void* list, size_t capacity,
                      size_t size, F convert) {
    return guarded(client, size_t{0},
                   [&](const Client& open) { return write_list((open.*get)(), list, capacity, size, convert); });
}

int32_t one_entity(borough_client* client, const Entity* (Client::*get)() const, borough_entity* entity, size_t size) {
    const Entity* found = guarded<const Entity*>(client, nullptr, [&](const Client& open) { return (open.*get)(); });
    if (found != nullptr) write_sized(entity, size, c_entity(*found));
    return found != nullptr ? 1 : 0;
}

}  // namespace
}  // namespace borough::sdk

namespace sdk = borough::sdk;

size_t borough_entities(borough_client* client, borough_entity* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::entities, list, capacity, size, sdk::c_entity);
}

size_t borough_latest_entities(borough_client* client, borough_entity* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::latest_entities, list, capacity, size, sdk::c_entity);
}

int32_t borough_self(borough_client* client, borough_entity* entity, size_t size) {
    return sdk::one_entity(client, &sdk::Client::self, entity, size);
}

int32_t borough_vehicle(borough_client* client, borough_entity* entity, size_t size) {
    return sdk::one_entity(client, &sdk::Client::vehicle, entity, size);
}

size_t borough_occupants(borough_client* client, borough_entity* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::occupants, list, capacity, size, sdk::c_entity);
}

size_t borough_revealed(borough_client* client, borough_entity* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::revealed, list, capacity, size, sdk::c_entity);
}

int32_t borough_get_stamina(borough_client* client, borough_stamina* stamina, size_t size) {
    return sdk::guarded(client, 0, [&](const sdk::Client& open) {
        const std::optional<sdk::StaminaStatus> own = open.stamina();
        if (own) sdk::write_sized(stamina, size, borough_stamina{own->points, own->most, own->is_winded ? 1 : 0});
        return own ? 1 : 0;
    });
}

size_t borough_abilities(borough_client* client, borough_ability* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::abilities, list, capacity, size, sdk::c_ability);
}

size_t borough_arsenal(borough_client* client, borough_held_weapon* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::arsenal, list, capacity, size, sdk::c_held_weapon);
}

size_t borough_acts(borough_client* client, borough_act* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::acts, list, capacity, size, sdk::c_act);
}

size_t borough_messages(borough_client* client, borough_message* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::messages, list, capacity, size, sdk::c_message);
}

size_t borough_list_fields(const borough_fields* fields, borough_field* list, size_t capacity, size_t size) {
    return sdk::write_list(sdk::fields_behind(fields), list, capacity, size, sdk::c_field);
}

int32_t borough_find_field(const borough_fields* fields, const char* name, borough_field* field, size_t size) {
    const sdk::Field* found = name != nullptr ? sdk::find(sdk::fields_behind(fields), name) : nullptr;
    if (found != nullptr) sdk::write_sized(field, size, sdk::c_field(*found));
    return found != nullptr ? 1 : 0;
}

size_t borough_prefabs(borough_client* client, borough_prefab* list, size_t capacity, size_t size) {
    return sdk::list_of_client(client, &sdk::Client::prefabs, list, capacity, size, sdk::c_prefab);
}

size_t borough_weapons(borough_client* client, const char** names, size_t capacity) {
    return sdk::list_of_client(client, &sdk::Client::weapons, names, capacity, sizeof(const char*), sdk::c_text);
}

void borough_get_map(borough_client* client, borough_map* map, size_t size) {
    const auto info = sdk::guarded(client, sdk::MapInfo{}, [](const sdk::Client& open) { return open.map(); });
    sdk::write_sized(
        map, size,
        borough_map{info.hash, sdk::c_text(info.credit), info.baked.data(), info.baked.size(), info.low.x, info.low.y,
                    info.high.x, info.high.y, info.drives_on_left ? 1 : 0, 0, info.has_height ? 1 : 0});
}

size_t borough_features(borough_client* client, int32_t layer, borough_feature* list, size_t capacity, size_t size) {
    if (layer < 0 || layer > UINT8_MAX) return 0;
    return sdk::guarded(client, size_t{0}, [&](const sdk::Client& open) {
        return sdk::write_list(open.features(static_cast<sdk::Layer>(layer)), list, capacity, size, sdk::c_feature);
    });
}

int32_t borough_light(borough_client* client, uint32_t signal) {
    return sdk::guarded(client, int32_t{BOROUGH_LIGHT_RED},
                        [&](const sdk::Client& open) { return static_cast<int32_t>(open.light(signal)); });
}

int32_t borough_ground_elevation(borough_client* client, float x, float y, float elevation, float* ground) {
    return sdk::guarded(client, 0, [&](const sdk::Client& open) {
        const std::optional<float> found = open.ground_elevation({x, y, elevation});
        if (found && ground != nullptr) *ground = *found;
        return found ? 1 : 0;
    });
}

int32_t borough_cast_ray(borough_client* client, float from_x, float from_y, float from_elevation, float to_x,
                         float to_y, float to_elevation, borough_solid_hit* hit, size_t size) {
    return sdk::guarded(client, 0, [&](const sdk::Client& open) {
        const std::optional<sdk::SolidHit> met =
            open.cast_ray({from_x, from_y, from_elevation}, {to_x, to_y, to_elevation});
        if (!met) return 0;
        const sdk::Position3 at = met->at;
        sdk::write_sized(hit, size,
                         borough_solid_hit{at.x, at.y, at.elevation, met->normal_x, met->normal_y, met->normal_z});
        return 1;
    });
}
