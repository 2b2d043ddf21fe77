#include "protocol/recording/contents.hpp"

#include "sim/world/checkpoint.hpp"
#include "sim/world/scripts.hpp"

namespace borough {
namespace {

void pack_command(Packer& out, const Command& command) {
    out.text(command.name);
    out.list(command.arguments, [&](const Argument& argument) {
        out.text(argument.key);
        out.number(static_cast<uint8_t>(argument.value.kind));
        out.list(argument.value.numbers, [&](int64_t number) { out.signed_number(number); });
        out.list(argument.value.texts, [&](const std::string& text) { out.text(text); });
    });
}

Value unpack_value(Unpacker& in) {
    using Kind = Value::Kind;
    const uint64_t kind = in.number();
    in.require(kind <= static_cast<uint64_t>(Kind::texts));
    Value value(static_cast<Kind>(kind), {});
    in.list(value.numbers, [&] { return in.signed_number(); });
    in.list(value.texts, [&] { return in.text(); });
    if (value.kind == Kind::flag || value.kind == Kind::number) in.require(value.numbers.size() == 1);
    if (value.kind == Kind::text) in.require(value.texts.size() == 1);
    return value;
}

Command unpack_command(Unpacker& in) {
    Command command{in.text()};
    in.list(command.arguments, [&] { return Argument{in.text(), unpack_value(in)}; });
    return command;
}

// A column that is left out reads as its default, so inputs with no pitch take no room for one.
Bytes packed_player_inputs(std::span<const PlayerInput> inputs) {
    Bytes table;
    if (inputs.empty()) return table;
    const auto is_pitched = [](const PlayerInput& input) { return input.has_pitch || input.aim_pitch != Angle{}; };
    const bool any_pitch = std::ranges::any_of(inputs, is_pitched);
    std::vector<const FieldInfo*> columns;
    for (const FieldInfo& field : schema_of<PlayerInput>().fields) {
        const bool is_of_pitch = field.name == "aim_pitch" || field.name == "has_pitch";
        if (any_pitch || !is_of_pitch) columns.push_back(&field);
    }
    ArchiveWriter writer(table, 1);
    writer.begin_table(PlayerInput::label, Storage::rows, static_cast<uint32_t>(inputs.size()), columns.size());
    const auto* first = reinterpret_cast<const uint8_t*>(inputs.data());
    for (const FieldInfo* field : columns) writer.add_column(*field, first + field->offset, sizeof(PlayerInput));
    return table;
}

std::vector<PlayerInput> unpack_player_inputs(Unpacker& in, uint64_t count) {
    const ByteView bytes = in.bytes();
    if (count == 0 || in.failed()) return {};
    const Result<Archive> archive = Archive::parse(bytes);
    const StoredTable* table = archive ? archive->find(PlayerInput::label) : nullptr;
    in.require(table != nullptr && table->rows == count);
    if (table == nullptr || in.failed()) return {};
    std::vector<PlayerInput> inputs(count);
    const auto no_rows = [](std::string_view) { return 0U; };
    in.require(static_cast<bool>(read_structs(*table, schema_of<PlayerInput>(), inputs.data(), no_rows)));
    return inputs;
}

}  // namespace

Checkpoint checkpoint_of(const World& world) {
    Checkpoint checkpoint{world.tick(), hash_of(world)};
    save(world, checkpoint.state);
    return checkpoint;
}

Result<World> load(const Registry& registry, std::shared_ptr<const Map> map, const Checkpoint& checkpoint,
                   const Executor& executor) {
    const std::string which = "the checkpoint of tick " + std::to_string(checkpoint.tick);
    Result<World> world = load(registry, std::move(map), checkpoint.state, executor);
    if (!world) return Error{which + " does not load: " + world.error().message};
    if (world->tick() != checkpoint.tick) return Error{which + " holds tick " + std::to_string(world->tick())};
    return world;
}

Result<World> load(const Registry& program, const RecordingHeader& header, const Checkpoint& checkpoint,
                   const Executor& executor) {
    const auto registry = registry_for(program, header.setup);
    if (!registry) return registry.error();
    return load(**registry, header.map, checkpoint, executor);
}

uint64_t packed_items(const TickInputs& inputs) {
    uint64_t items = 1 + inputs.players.size() + inputs.commands.size();
    for (const Command& command : inputs.commands) {
        for (const Argument& each : command.arguments) items += 1 + each.value.numbers.size() + each.value.texts.size();
    }
    return items;
}

void pack(Packer& out, const Setup& setup) {
    out.fixed(setup.seed);
    out.number(setup.tick_rate);
    out.list(setup.commands, [&](const Command& command) { pack_command(out, command); });
    out.list(setup.events, [&](const Event& event) {
        out.number(event.tick);
        pack_command(out, event.command);
    });
}

Setup unpack_setup(Unpacker& in) {
    Setup setup{in.fixed(), in.number32()};
    in.list(setup.commands, [&] { return unpack_command(in); });
    in.list(setup.events, [&] { return Event{in.number32(), unpack_command(in)}; });
    const auto earlier = [](const Event& a, const Event& b) { return a.tick < b.tick; };
    in.require(setup.tick_rate > 0 && std::is_sorted(setup.events.begin(), setup.events.end(), earlier));
    return setup;
}

void pack(Packer& out, const Checkpoint& checkpoint) {
    out.number(checkpoint.tick);
    out.fixed(checkpoint.hash);
    out.bytes(checkpoint.state);
}

Checkpoint unpack_checkpoint(Unpacker& in) { return {in.number32(), in.fixed(), in.copied_bytes()}; }

void pack(Packer& out, std::span<const TickRecord> ticks) {
    std::vector<PlayerInput> players;
    out.list(ticks, [&](const TickRecord& tick) {
        out.fixed(tick.hash);
        out.list(tick.inputs.commands, [&](const Command& command) { pack_command(out, command); });
        out.number(tick.inputs.players.size());
        players.insert(players.end(), tick.inputs.players.begin(), tick.inputs.players.end());
    });
    out.bytes(packed_player_inputs(players));
}

std::vector<TickRecord> unpack_ticks(Unpacker& in) {
    std::vector<TickRecord> ticks;
    uint64_t total = 0;
    in.list(ticks, [&] {
        TickRecord tick{.hash = in.fixed()};
        in.list(tick.inputs.commands, [&] { return unpack_command(in); });
        const uint32_t players = in.number32();
        in.spend(players);
        if (!in.failed()) tick.inputs.players.resize(players);
        total += players;
        return tick;
    });
    const std::vector<PlayerInput> players = unpack_player_inputs(in, total);
    if (in.failed()) return {};
    auto next = players.begin();
    for (TickRecord& tick : ticks) {
        for (PlayerInput& input : tick.inputs.players) input = *next++;
    }
    return ticks;
}

}  // namespace borough
