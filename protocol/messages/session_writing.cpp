#include "protocol/messages/bounded.hpp"
#include "protocol/messages/envelope.hpp"
#include "protocol/messages/session.hpp"
#include "sim/state/packing.hpp"

namespace borough {
namespace {

template <class T, class F>
auto write_list(flatbuffers::FlatBufferBuilder& builder, const std::vector<T>& list, F write) {
    std::vector<decltype(write(list[0]))> each;
    each.reserve(list.size());
    for (const T& item : list) each.push_back(write(item));
    return builder.CreateVector(each);
}

flatbuffers::Offset<flatbuffers::Vector<uint8_t>> write_bytes(flatbuffers::FlatBufferBuilder& builder,
                                                              const Bytes& bytes) {
    return bytes.empty() ? 0 : builder.CreateVector(bytes);
}

}  // namespace

Bytes encode(const Welcome& welcome) {
    flatbuffers::FlatBufferBuilder builder;
    const auto capabilities = builder.CreateVectorOfStrings(welcome.capabilities);
    const auto rules = write_rules(builder, welcome.rules);
    const auto prefabs = write_list(builder, welcome.prefabs, [&](const PrefabSpec& prefab) {
        return wire::CreatePrefabDirect(builder, prefab.name.c_str(), prefab.kind.c_str(), prefab.is_box,
                                        prefab.radius.raw, prefab.half_length.raw, prefab.mass.raw);
    });
    const auto activities = builder.CreateVectorOfStrings(welcome.activities);
    const auto weapons = builder.CreateVectorOfStrings(welcome.weapons);
    const auto acts = builder.CreateVectorOfStrings(welcome.acts);
    const auto fields = write_list(builder, welcome.fields, [&](const FieldSpec& field) {
        const auto name = builder.CreateString(field.name);
        const auto choices = builder.CreateVectorOfStrings(field.choices);
        return wire::CreateField(builder, name, static_cast<wire::FieldKind>(field.kind), choices);
    });
    return seal_envelope(builder, wire::CreateWelcome(builder, welcome.protocol, capabilities, rules, welcome.tick_rate,
                                                      welcome.view_radius.raw, welcome.map_hash, welcome.map_bytes,
                                                      prefabs, activities, weapons, acts, fields));
}

Bytes encode(MapRequest) {
    flatbuffers::FlatBufferBuilder builder;
    return seal_envelope(builder, wire::CreateMapRequest(builder));
}

Bytes encode(JoinRequest) {
    flatbuffers::FlatBufferBuilder builder;
    return seal_envelope(builder, wire::CreateJoin(builder));
}

Bytes encode(const Avatar& avatar) {
    flatbuffers::FlatBufferBuilder builder;
    flatbuffers::Offset<wire::Gait> gait;
    if (const std::optional<Gait>& own = avatar.gait) {
        gait = wire::CreateGait(builder, own->radius.raw, own->agility.raw, own->jump_speed.raw, own->walk.raw,
                                own->run.raw, own->sprint.raw);
    }
    flatbuffers::Offset<wire::Chassis> chassis;
    if (const std::optional<Chassis>& car = avatar.chassis) {
        chassis = wire::CreateChassis(builder, car->half_length.raw, car->half_width.raw, car->engine.raw,
                                      car->brakes.raw, car->grip.raw, car->top_speed.raw, car->turning_radius.raw);
    }
    const auto fields = write_bytes(builder, avatar.fields);
    const auto kit = write_bytes(builder, avatar.kit);
    return seal_envelope(builder, wire::CreateAvatar(builder, avatar.entity.slot, avatar.entity.generation, gait,
                                                     avatar.prefab, avatar.activity, fields, avatar.vehicle.slot,
                                                     avatar.vehicle.generation, chassis, kit));
}

Bytes encode(const Watch& watch) {
    flatbuffers::FlatBufferBuilder builder;
    return seal_envelope(builder, wire::CreateWatch(builder, watch.focus.x.raw, watch.focus.y.raw, watch.radius.raw,
                                                    watch.kbit_per_second));
}

Bytes encode(const ActBatch& told) {
    flatbuffers::FlatBufferBuilder builder;
    const auto acts = write_list(builder, told.acts, [&](const ActMessage& act) {
        const auto fields = write_bytes(builder, act.fields);
        return wire::CreateAct(builder, act.type, act.by.slot, act.by.generation, act.at.x.raw, act.at.y.raw, fields);
    });
    return seal_envelope(builder, wire::CreateActs(builder, told.tick, acts));
}

Bytes encode(const LightsMessage& message) {
    Bytes packed;
    uint32_t next = 0;
    for (const auto& [signal, light] : message.lights) {
        Packer(packed).number(uint64_t{signal - next} * 4 + static_cast<uint64_t>(light));
        next = signal + 1;
    }
    flatbuffers::FlatBufferBuilder builder;
    return seal_envelope(builder, wire::CreateLights(builder, message.tick, write_bytes(builder, packed)));
}

Bytes encode(const ExtrasMessage& message) {
    Bytes packed;
    Packer out(packed);
    for (const Extra& extra : message.extras) {
        pack_id(out, extra.id);
        out.number(static_cast<uint8_t>(extra.part));
        out.bytes(extra.bytes);
    }
    flatbuffers::FlatBufferBuilder builder;
    return seal_envelope(builder, wire::CreateExtras(builder, message.tick, write_bytes(builder, packed)));
}

Bytes encode(const GameMessage& message) {
    flatbuffers::FlatBufferBuilder builder;
    return seal_envelope(builder, wire::CreateGameMessage(builder, write_bytes(builder, message.bytes)));
}

}  // namespace borough
