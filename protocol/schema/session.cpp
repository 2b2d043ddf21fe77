#include "protocol/schema/session.hpp"

#include "protocol/schema/envelope.hpp"

namespace borough {
namespace {

std::optional<SessionMessage> read_welcome(const wire::Welcome& welcome) {
    constexpr size_t most_prefabs = UINT16_MAX;
    constexpr uint32_t highest_tick_rate = 1000;
    if (welcome.tick_rate() == 0 || welcome.tick_rate() > highest_tick_rate) return std::nullopt;
    const auto prefab_of = [](const wire::Prefab* one) {
        return PrefabName{short_text(one->name()), short_text(one->kind())};
    };
    return Welcome{welcome.protocol(),
                   list_of(welcome.capabilities(), max_list_entries, short_text),
                   read_rules(welcome.rules()),
                   welcome.tick_rate(),
                   {welcome.view_radius()},
                   welcome.map_hash(),
                   welcome.map_bytes(),
                   list_of(welcome.prefabs(), most_prefabs, prefab_of),
                   list_of(welcome.activities(), max_list_entries, short_text)};
}

// The movement code trusts its arguments, so they are brought into the ranges that it is written for.
Avatar read_avatar(const wire::Avatar& avatar) {
    Avatar read{{avatar.slot(), avatar.generation()}};
    if (const wire::Gait* gait = avatar.gait()) {
        const auto speed = [](int32_t raw) { return std::clamp(Speed{raw}, 0_mps, 100_mps); };
        read.gait = {std::clamp(Metres{gait->radius()}, 0.05_m, 10_m),
                     std::clamp(Rate{gait->agility()}, 0_hz, 1000_hz),
                     speed(gait->jump_speed()),
                     speed(gait->walk()),
                     speed(gait->run()),
                     speed(gait->sprint())};
    }
    return read;
}

}  // namespace

Bytes encode(const Welcome& welcome) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<wire::Prefab>> each_prefab;
    each_prefab.reserve(welcome.prefabs.size());
    for (const PrefabName& prefab : welcome.prefabs) {
        each_prefab.push_back(wire::CreatePrefabDirect(builder, prefab.name.c_str(), prefab.kind.c_str()));
    }
    const auto capabilities = builder.CreateVectorOfStrings(welcome.capabilities);
    const auto rules = write_rules(builder, welcome.rules);
    const auto prefabs = builder.CreateVector(each_prefab);
    const auto activities = builder.CreateVectorOfStrings(welcome.activities);
    return seal_envelope(builder, wire::CreateWelcome(builder, welcome.protocol, capabilities, rules, welcome.tick_rate,
                                                      welcome.view_radius.raw, welcome.map_hash, welcome.map_bytes,
                                                      prefabs, activities));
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
    return seal_envelope(builder, wire::CreateAvatar(builder, avatar.entity.slot, avatar.entity.generation, gait));
}

std::optional<SessionMessage> read_session_message(ByteView bytes) {
    const wire::Message* message = open_envelope(bytes);
    if (message == nullptr) return std::nullopt;
    if (const wire::Welcome* welcome = message->body_as_Welcome()) return read_welcome(*welcome);
    if (const wire::Avatar* avatar = message->body_as_Avatar()) return read_avatar(*avatar);
    if (message->body_as_MapRequest() != nullptr) return MapRequest{};
    if (message->body_as_Join() != nullptr) return JoinRequest{};
    if (std::optional<Goodbye> goodbye = read_goodbye(bytes)) return std::move(*goodbye);
    return OtherMessage{};
}

Bytes encode(const InputsDatagram& inputs) {
    flatbuffers::FlatBufferBuilder builder(512);
    wire::InputFrame* out = nullptr;
    const auto frames = builder.CreateUninitializedVectorOfStructs(inputs.frames.size(), &out);
    for (const InputFrame& frame : inputs.frames) {
        *out++ = {frame.seen_tick, frame.buttons, frame.direction.raw, frame.aim.raw, frame.pace};
    }
    builder.Finish(wire::CreateInputs(builder, inputs.newest, frames, inputs.acks.newest, inputs.acks.mask));
    return bytes_of(builder);
}

Bytes encode(const SnapshotDatagram& snapshot) {
    flatbuffers::FlatBufferBuilder builder(snapshot.bits.size() + 128);
    const auto bits = builder.CreateVector(snapshot.bits.data(), snapshot.bits.size());
    builder.Finish(wire::CreateSnapshot(builder, snapshot.tick, snapshot.sequence, snapshot.checksum, bits));
    return bytes_of(builder);
}

std::optional<InputsDatagram> read_inputs(ByteView bytes) {
    const auto* inputs = verified_root<wire::Inputs>(bytes);
    if (inputs == nullptr) return std::nullopt;
    InputsDatagram read{inputs->newest(), {}, {inputs->ack(), inputs->ack_mask()}};
    if (inputs->frames() == nullptr) return read;
    if (inputs->frames()->size() > std::min(max_input_frames, inputs->newest())) return std::nullopt;
    read.frames = list_of(inputs->frames(), max_input_frames, [](const wire::InputFrame* frame) {
        return InputFrame{frame->seen_tick(), frame->buttons(), {frame->direction()}, {frame->aim()}, frame->pace()};
    });
    return read;
}

std::optional<SnapshotDatagram> read_snapshot(ByteView bytes) {
    const auto* snapshot = verified_root<wire::Snapshot>(bytes);
    if (snapshot == nullptr) return std::nullopt;
    return SnapshotDatagram{snapshot->tick(), snapshot->sequence(), snapshot->checksum(), view_of(snapshot->bits())};
}

}  // namespace borough
