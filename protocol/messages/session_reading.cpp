#include "protocol/messages/bounded.hpp"
#include "protocol/messages/envelope.hpp"
#include "protocol/messages/kit.hpp"
#include "protocol/messages/session.hpp"
#include "sim/state/packing.hpp"

namespace borough {
namespace {

Bytes limited_bytes(const flatbuffers::Vector<uint8_t>* bytes, size_t limit) {
    const ByteView all = view_of(bytes);
    return {all.begin(), all.begin() + static_cast<ptrdiff_t>(std::min(all.size(), limit))};
}

// The movement code trusts its arguments, so they are brought into the ranges that it is written for.
Metres body_size(int32_t raw) { return std::clamp(Metres{raw}, 0.05_m, 10_m); }
Speed body_speed(int32_t raw) { return std::clamp(Speed{raw}, 0_mps, 100_mps); }
Point place_in_world(int32_t x, int32_t y) {
    return {std::clamp(Metres{x}, -world_limit, world_limit), std::clamp(Metres{y}, -world_limit, world_limit)};
}

std::optional<SessionMessage> read_welcome(const wire::Welcome& welcome) {
    constexpr size_t most_names = UINT16_MAX;
    constexpr uint32_t highest_tick_rate = 1000;
    if (welcome.tick_rate() == 0 || welcome.tick_rate() > highest_tick_rate) return std::nullopt;
    const auto prefab_of = [](const wire::Prefab* one) {
        return PrefabSpec{
            short_text(one->name()),  short_text(one->kind()),       one->is_box(),
            body_size(one->radius()), body_size(one->half_length()), std::clamp(Ratio{one->mass()}, 0_x, 16000_x)};
    };
    // Many fields can point at one list.
    size_t choices_left = most_names;
    const auto field_of = [&](const wire::Field* one) {
        FieldSpec field{short_text(one->name()), static_cast<FieldSpec::Kind>(one->kind()),
                        list_of(one->choices(), choices_left, short_text)};
        choices_left -= field.choices.size();
        return field;
    };
    return Welcome{welcome.protocol(),
                   list_of(welcome.capabilities(), max_list_entries, short_text),
                   read_rules(welcome.rules()),
                   welcome.tick_rate(),
                   {welcome.view_radius()},
                   welcome.map_hash(),
                   welcome.map_bytes(),
                   list_of(welcome.prefabs(), most_names, prefab_of),
                   list_of(welcome.activities(), max_list_entries, short_text),
                   list_of(welcome.weapons(), max_list_entries, short_text),
                   list_of(welcome.acts(), most_names, short_text),
                   list_of(welcome.fields(), most_names, field_of)};
}

Avatar read_avatar(const wire::Avatar& avatar) {
    Avatar read{.entity = {avatar.slot(), avatar.generation()},
                .prefab = avatar.prefab(),
                .activity = avatar.activity(),
                .fields = limited_bytes(avatar.fields(), max_avatar_field_bytes),
                .vehicle = {avatar.vehicle_slot(), avatar.vehicle_generation()},
                .kit = limited_bytes(avatar.kit(), max_kit_bytes)};
    if (const wire::Gait* gait = avatar.gait()) {
        read.gait = {body_size(gait->radius()),      std::clamp(Rate{gait->agility()}, 0_hz, 1000_hz),
                     body_speed(gait->jump_speed()), body_speed(gait->walk()),
                     body_speed(gait->run()),        body_speed(gait->sprint())};
    }
    if (const wire::Chassis* car = avatar.chassis()) {
        const auto force = [](int32_t raw) { return std::clamp(Acceleration{raw}, 0.1_mps2, 50_mps2); };
        read.chassis = {body_size(car->half_length()),
                        body_size(car->half_width()),
                        force(car->engine()),
                        force(car->brakes()),
                        force(car->grip()),
                        body_speed(car->top_speed()),
                        std::clamp(Metres{car->turning_radius()}, 1_m, 50_m)};
    }
    return read;
}

ActBatch read_acts(const wire::Acts& acts) {
    return {acts.tick(), list_of(acts.acts(), max_acts_per_tick, [](const wire::Act* act) {
                return ActMessage{act->type(),
                                  {act->by_slot(), act->by_generation()},
                                  place_in_world(act->x(), act->y()),
                                  limited_bytes(act->fields(), max_act_field_bytes)};
            })};
}

std::optional<SessionMessage> read_lights(const wire::Lights& lights) {
    LightsMessage read{lights.tick()};
    Unpacker packed(view_of(lights.lights()));
    for (uint64_t next = 0; !packed.rest().empty();) {
        const uint64_t number = packed.number();
        const uint64_t signal = next + number / 4;
        if (packed.failed() || signal >= UINT32_MAX || number % 4 > static_cast<uint64_t>(Light::amber))
            return std::nullopt;
        read.lights.push_back({static_cast<uint32_t>(signal), static_cast<Light>(number % 4)});
        next = signal + 1;
    }
    return read;
}

std::optional<SessionMessage> read_extras(const wire::Extras& extras) {
    ExtrasMessage read{extras.tick()};
    for (Unpacker packed(view_of(extras.extras())); !packed.rest().empty();) {
        const EntityId id = unpack_id(packed);
        const uint64_t part = packed.number();
        const ByteView bytes = packed.bytes();
        if (packed.failed() || bytes.size() > max_extra_bytes) return std::nullopt;
        const bool is_known = part <= static_cast<uint8_t>(ExtraPart::solid);
        if (is_known) read.extras.push_back({id, static_cast<ExtraPart>(part), {bytes.begin(), bytes.end()}});
        if (read.extras.size() > max_extras_at_once) return std::nullopt;
    }
    return read;
}

}  // namespace

std::optional<SessionMessage> read_session_message(ByteView bytes) {
    const wire::Message* message = open_envelope(bytes);
    if (message == nullptr) return std::nullopt;
    if (const wire::Welcome* welcome = message->body_as_Welcome()) return read_welcome(*welcome);
    if (const wire::Avatar* avatar = message->body_as_Avatar()) return read_avatar(*avatar);
    if (const wire::Acts* acts = message->body_as_Acts()) return read_acts(*acts);
    if (const wire::Lights* lights = message->body_as_Lights()) return read_lights(*lights);
    if (const wire::Extras* extras = message->body_as_Extras()) return read_extras(*extras);
    if (message->body_as_MapRequest() != nullptr) return MapRequest{};
    if (message->body_as_Join() != nullptr) return JoinRequest{};
    if (const wire::Watch* watch = message->body_as_Watch())
        return Watch{place_in_world(watch->x(), watch->y()), {watch->radius()}, watch->kbit_per_second()};
    if (const wire::GameMessage* game = message->body_as_GameMessage()) {
        if (view_of(game->bytes()).size() > max_game_message_bytes) return std::nullopt;
        return GameMessage{limited_bytes(game->bytes(), max_game_message_bytes)};
    }
    if (std::optional<Goodbye> goodbye = read_goodbye(bytes)) return std::move(*goodbye);
    return OtherMessage{};
}

}  // namespace borough
