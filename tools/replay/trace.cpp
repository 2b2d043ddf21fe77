#include "tools/replay/trace.hpp"

#include "sim/map/elevation.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/state/digest.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

// A tenth of a millimetre, so that a speed can be worked out from two ticks' positions.
constexpr int trace_decimals = 4;

void append_list(std::string& out, Unit unit, std::initializer_list<int32_t> raws) {
    const char* lead = "[";
    for (const int32_t raw : raws) {
        out += std::exchange(lead, ", ");
        append_number(out, unit, raw, trace_decimals);
    }
    out += ']';
}

// A reference to a row that has a name, such as a route, is written as that name.
void append_traced(std::string& out, const World& world, const FieldInfo& field, const uint8_t* cell) {
    const TableInfo* target =
        field.unit == Unit::index && field.count == 1 ? world.registry().find_labelled(field.target) : nullptr;
    const FieldInfo* name = target != nullptr ? target->schema->find("name") : nullptr;
    if (name != nullptr) {
        const Table& table = world.tables()[world.registry().index_of(*target)];
        const int64_t row = read_scalar(field.scalar, cell);
        if (row < table.size()) return append_json(out, *name, table.cell(*name, static_cast<uint32_t>(row)));
    }
    append_json(out, field, cell, trace_decimals);
}

// A turn has as many steps as a Ratio has to the unit.
Ratio signed_degrees(Angle angle) { return {angle.signed_steps() * 360}; }

// A name that is empty, or an entity that has gone.
bool is_unset(const World& world, const FieldInfo& field, const uint8_t* cell) {
    if (field.unit == Unit::text) return *cell == 0;
    if (field.unit != Unit::entity || field.size() != sizeof(EntityId)) return false;
    EntityId entity;
    std::memcpy(static_cast<void*>(&entity), cell, sizeof entity);
    return !world.alive(entity);
}

}  // namespace

Tracer::Tracer(const Registry& registry) : appearances_(registry) {
    for (const std::string_view activity : appearances_.activities()) activities_.push_back(Json(activity).text());
    for (const TableInfo& table : registry.tables()) {
        for (const FieldInfo& field : table.schema->fields) {
            if (field.trace_key.empty() || table.storage == Storage::rows) continue;
            auto key =
                std::find_if(keys_.begin(), keys_.end(), [&](const Key& k) { return k.name == field.trace_key; });
            if (key == keys_.end())
                key = keys_.insert(key, {field.trace_key, ", " + Json(field.trace_key).text() + ": "});
            key->sources.insert(key->sources.begin(), {registry.index_of(table), &field});
        }
    }
}

void set_act_members(JsonObject& object, const World& world, const Act& act) {
    std::string place;
    append_list(place, Unit::metres, {act.at.x.raw, act.at.y.raw});
    object.set("act", act.type->name).set("tick", world.tick());
    object.set("by", act.by ? Json(entity_text(act.by)) : Json()).set("at", Json::raw(place));
    for (const FieldInfo& field : act.type->fields) {
        if (field.working || !has_meaning_on(world.map(), *act.type, field)) continue;
        std::string value;
        append_traced(value, world, field, act.details.data() + field.offset);
        object.set(field.trace_key.empty() ? field.name : field.trace_key, Json::raw(value));
    }
}

void Tracer::note_acts(const World& world) {
    for (const Act& act : world.acts()) set_act_members(acts_.emplace_back(), world, act);
}

// A game that already traces a key of the same name keeps it.
void Tracer::append_measure(std::string& out, std::string_view key, Unit unit, int32_t raw) const {
    if (std::ranges::any_of(keys_, [key](const Key& traced) { return traced.name == key; })) return;
    out.append(R"(, ")").append(key).append(R"(": )");
    append_number(out, unit, raw, trace_decimals);
}

void Tracer::append_shape(std::string& out, const World& world, EntityId entity) const {
    const Map& map = world.map();
    const bool is_car = world.has<Vehicle>(entity);
    if (!is_car && !map.has_height()) return;
    if (!world.has<Body>(entity)) return append_measure(out, "elevation", Unit::metres, 0);
    const Body body = world.get<Body>(entity);
    if (map.has_height())
        append_measure(out, "elevation", Unit::metres, elevation_at(map, body.position, body.level).raw);
    if (!is_car) return;
    append_measure(out, "length", Unit::metres, (body.half_length * 2).raw);
    append_measure(out, "width", Unit::metres, (body.radius * 2).raw);
    if (!map.has_height()) return;
    const Tilt tilt = tilt_at(map, body.position, body.level, body.facing, {body.half_length, body.radius});
    append_measure(out, "pitch", Unit::ratio, signed_degrees(tilt.pitch).raw);
    append_measure(out, "roll", Unit::ratio, signed_degrees(tilt.roll).raw);
}

void Tracer::append_entity(std::string& out, const World& world, EntityId entity) const {
    const Columns<const Body> bodies = world.table<Body>();
    const bool has_body = bodies.has(entity.slot);
    const Body body = has_body ? bodies.get(entity.slot) : Body{};
    const size_t prefab = world.table<SlotState>()[&SlotState::prefab][entity.slot].value;
    const Surface surface = body.indoors ? Surface::indoors
                            : has_body   ? surface_at(world.map(), body.position, body.level)
                                         : Surface::ground;
    out += R"(, {"id": ")";
    out += entity_text(entity);
    out += prefabs_[std::min(prefab, prefabs_.size() - 1)];
    out += R"(, "pos": )";
    append_list(out, Unit::metres, {body.position.x.raw, body.position.y.raw, body.height.raw});
    out += R"(, "vel": )";
    append_list(out, Unit::speed, {body.velocity.x.raw, body.velocity.y.raw, body.climb.raw});
    out += R"(, "facing": )";
    append_number(out, Unit::angle, body.facing.raw, 2);
    out += R"(, "level": )";
    append_decimal(out, body.level, 0);
    append_shape(out, world, entity);
    out += R"(, "surface": ")";
    out += choices(surface)[static_cast<size_t>(surface)];
    out += R"(", "activity": )";
    out += activities_[shown_[entity.slot].activity];
    for (const Key& key : keys_) {
        for (const Source& source : key.sources) {
            const Table& table = world.tables()[source.table];
            const uint32_t row = table.row_of(entity.slot);
            if (row == no_row) continue;
            out += key.lead;
            if (const uint8_t* cell = table.cell(*source.field, row); is_unset(world, *source.field, cell)) {
                out += "null";
            } else {
                append_traced(out, world, *source.field, cell);
            }
            break;
        }
    }
    out += '}';
}

std::string_view Tracer::line(const World& world, uint64_t hash) {
    appearances_.collect(world, shown_);
    const NamedRows<Prefab> prefabs = prefabs_of(world);
    prefabs_.clear();
    for (uint32_t row = 0; row <= prefabs.size(); ++row) {
        const Prefab prefab = row < prefabs.size() ? prefabs.get(row) : Prefab{};
        prefabs_.push_back(R"(", "prefab": )" + Json(prefab.name.view()).text() + R"(, "kind": )" +
                           Json(prefab.kind.view()).text());
    }
    chunks_.resize(chunk_count(world.slot_count()));
    for_chunks(world.executor(), world.slot_count(), [&](Chunk chunk) {
        // Neighbouring strings share a cache line, so each is worked on from here.
        std::string text = std::move(chunks_[chunk.index]);
        text.clear();
        for (Slot slot = chunk.begin; slot < chunk.end; ++slot) {
            if (const EntityId entity = world.id_of(slot)) append_entity(text, world, entity);
        }
        chunks_[chunk.index] = std::move(text);
    });

    const auto microseconds = static_cast<double>(divide_rounded(world.tick() * millionths, world.tick_rate()));
    JsonObject head;
    head.set("tick", world.tick()).set("time", microseconds / 1e6);
    line_.assign(head.set("hash", hash_text(hash)).set("acts", acts_).text());
    line_.replace(line_.size() - 1, 1, R"(, "entities": [)");
    acts_.clear();
    for (const std::string& chunk : chunks_) {
        // The first entity has no comma before it.
        if (!chunk.empty()) line_.append(chunk, line_.back() == '[' ? 2 : 0);
    }
    return line_.append("]}\n");
}

}  // namespace borough
