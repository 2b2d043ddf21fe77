#include "server/snapshots/replicated_schema.hpp"

#include "protocol/messages/packed_fields.hpp"
#include "sim/mechanics/audiences.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

// The first of the Welcome's fields.
enum : uint8_t { shape_index, radius_index, half_length_index, player_name_index, seed_index };

FieldSpec::Kind kind_of(const FieldInfo& info) {
    using Kind = FieldSpec::Kind;
    switch (info.unit) {
        case Unit::choice: return Kind::choice;
        case Unit::text: return Kind::text;
        case Unit::entity: return Kind::entity;
        case Unit::angle: return Kind::angle;
        default: break;
    }
    if (info.unit >= Unit::ratio) return Kind::fixed;
    return info.scalar == Scalar::u64 ? Kind::unsigned_integer : Kind::integer;
}

void pack_field(Bytes& out, const ReplicatedSchema::ShownField& field, const uint8_t* cell, size_t most_bytes,
                ReplicatedSchema::MayName may_name) {
    const FieldInfo& info = *field.info;
    const size_t before = out.size();
    if (info.unit == Unit::text) {
        const std::string_view padded(reinterpret_cast<const char*>(cell), info.count);
        pack_text(out, field.index, padded.substr(0, padded.find('\0')));
    } else {
        thread_local std::vector<int64_t> numbers;
        numbers.resize(info.count);
        for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = read_scalar(info.scalar, cell, i);
        for (size_t i = 0; info.unit == Unit::entity && i < numbers.size(); i += 2) {
            const EntityId named{static_cast<Slot>(numbers[i]), static_cast<uint32_t>(numbers[i + 1])};
            if (!named || !may_name(named)) numbers[i] = numbers[i + 1] = 0;
        }
        pack_numbers(out, field.index, numbers);
    }
    if (out.size() > most_bytes) out.resize(before);
}

// An owner sees what its team does, and a team what everyone does.
bool is_shown_to(Audience marked, Audience audience) { return width_of(marked) >= width_of(audience); }

Audience wider_of(Audience a, Audience b) { return is_shown_to(a, b) ? a : b; }

}  // namespace

ReplicatedSchema::ReplicatedSchema(const World& world) : world_(world) {
    const NamedRows<Prefab> prefabs = prefabs_of(world);
    for (uint32_t row = 0; row < prefabs.size(); ++row) {
        const Prefab prefab = prefabs.get(row);
        const auto body = Blueprint(world, Index<Prefab>{row}).get<Body>();
        prefabs_.push_back({std::string(prefab.name.view()), std::string(prefab.kind.view()), body.shape == Shape::box,
                            body.radius, body.half_length, body.kind == BodyKind::driven ? body.mass : 0_x});
    }
    add(std::string(shape_field), *schema_of<Body>().find("shape"));
    add(std::string(radius_field), *schema_of<Body>().find("radius"));
    add(std::string(half_length_field), *schema_of<Body>().find("half_length"));
    add("player.name", *schema_of<Player>().find("name"));
    add(std::string(seed_field), *schema_of<AppearanceSeed>().find("seed"));
    add_components();
    add_acts();
}

ReplicatedSchema::ShownField ReplicatedSchema::add(std::string name, const FieldInfo& info) {
    fields_.push_back({std::move(name), kind_of(info), {info.choices.begin(), info.choices.end()}});
    return {&info, static_cast<uint32_t>(fields_.size() - 1), info.audience};
}

void ReplicatedSchema::add_components() {
    for (const TableInfo& table : world_.registry().tables()) {
        const std::string_view label = table.schema->name;
        if (table.storage == Storage::rows) continue;
        ShownComponent shown{world_.registry().index_of(table), Audience::server};
        for (const FieldInfo& field : table.schema->fields) {
            const Audience audience = audience_of(world_, table, field);
            if (audience == Audience::server) continue;
            shown.fields.push_back(add(std::string(label).append(".").append(field.name), field));
            shown.fields.back().audience = audience;
            shown.audience = wider_of(shown.audience, audience);
            has_team_fields_ = has_team_fields_ || audience == Audience::team;
        }
        if (!shown.fields.empty()) components_.push_back(std::move(shown));
    }
}

void ReplicatedSchema::add_acts() {
    for (const Schema* schema : world_.registry().acts()) {
        ActType type{schema, static_cast<uint16_t>(acts_.size()),
                     schema->fields.empty() ? Audience::everyone : Audience::server};
        for (const FieldInfo& field : schema->fields) {
            if (field.audience == Audience::server || !has_meaning_on(world_.map(), *schema, field)) continue;
            type.fields.push_back(add(std::string(field.name), field));
            type.audience = wider_of(type.audience, field.audience);
        }
        if (type.audience != Audience::server) acts_.push_back(std::move(type));
    }
}

void ReplicatedSchema::describe(Welcome& welcome) const {
    welcome.prefabs = prefabs_;
    welcome.fields = fields_;
    for (const ActType& type : acts_) welcome.acts.emplace_back(type.schema->name);
    if (world_.registry().find_table(Weapon::label) == nullptr) return;
    const NamedRows<Weapon> weapons = weapons_of(world_);
    for (uint32_t row = 0; row < weapons.size(); ++row) welcome.weapons.emplace_back(weapons.name(row));
}

void ReplicatedSchema::begin_snapshot() {
    shows_fields_.resize(world_.slot_count());
    const auto note_footprints = [this](Chunk slots) { note_odd_footprints(slots); };
    for_chunks(world_.executor(), world_.slot_count(), note_footprints, 8 * chunk_rows);
    const auto note_owners = [this](const Table& table) {
        for (const Slot slot : table.owners()) shows_fields_[slot] = 1;
        if (table.storage() != Storage::by_slot) return;
        for (Slot slot = 0; slot < table.size(); ++slot) shows_fields_[slot] |= table.present()[slot];
    };
    note_owners(world_.table<AppearanceSeed>().untyped());
    for (const ShownComponent& component : components_) {
        if (is_shown_to(component.audience, Audience::everyone)) note_owners(world_.tables()[component.table]);
    }
    const Columns<const Player> players = world_.table<Player>();
    player_row_of_slot_.resize(world_.slot_count(), UINT16_MAX);
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId entity = players[&Player::entity][row];
        if (!world_.alive(entity)) continue;
        player_row_of_slot_[entity.slot] = static_cast<uint16_t>(row);
        shows_fields_[entity.slot] = 1;
    }
}

void ReplicatedSchema::note_odd_footprints(Chunk slots) {
    const Columns<const Body> bodies = world_.table<Body>();
    const Index<Prefab>* prefab_of = world_.table<SlotState>()[&SlotState::prefab];
    const Shape* shapes = bodies[&Body::shape];
    const Metres* radii = bodies[&Body::radius];
    const Metres* half_lengths = bodies[&Body::half_length];
    const std::span<const PrefabSpec> prefabs = prefabs_;
    uint8_t* is_odd = shows_fields_.data();
    for (Slot slot = slots.begin; slot < slots.end; ++slot) {
        const PrefabSpec* prefab = prefab_of[slot].value < prefabs.size() ? &prefabs[prefab_of[slot].value] : nullptr;
        const bool is_box = shapes[slot] == Shape::box;
        is_odd[slot] = prefab == nullptr || is_box != prefab->is_box || radii[slot] != prefab->radius ||
                       (is_box && half_lengths[slot] != prefab->half_length);
    }
}

void ReplicatedSchema::pack_footprint(Bytes& out, Slot slot) const {
    const Columns<const Body> bodies = world_.table<Body>();
    const uint32_t row = world_.table<SlotState>()[&SlotState::prefab][slot].value;
    const PrefabSpec* prefab = row < prefabs_.size() ? &prefabs_[row] : nullptr;
    const auto pack_if = [&](bool differs, uint32_t index, int64_t value) {
        if (differs) pack_numbers(out, index, {&value, 1});
    };
    const bool is_box = bodies[&Body::shape][slot] == Shape::box;
    const Metres radius = bodies[&Body::radius][slot];
    pack_if(prefab == nullptr || is_box != prefab->is_box, shape_index, is_box ? 1 : 0);
    pack_if(prefab == nullptr || radius != prefab->radius, radius_index, radius.raw);
    if (!is_box) return;
    const Metres half_length = bodies[&Body::half_length][slot];
    pack_if(prefab == nullptr || half_length != prefab->half_length, half_length_index, half_length.raw);
}

template <class F>
void ReplicatedSchema::pack_components(Bytes& out, Slot slot, Audience audience, F is_wanted, size_t most_bytes,
                                       MayName may_name) const {
    for (const ShownComponent& component : components_) {
        if (!is_shown_to(component.audience, audience)) continue;
        const Table& table = world_.tables()[component.table];
        const uint32_t row = table.row_of(slot);
        if (row == no_row) continue;
        for (const ShownField& field : component.fields) {
            if (is_wanted(field.audience)) pack_field(out, field, table.cell(*field.info, row), most_bytes, may_name);
        }
    }
}

void ReplicatedSchema::pack_for_team(Bytes& out, Slot slot, size_t most_bytes, MayName may_name) const {
    out.clear();
    const auto is_wanted = [](Audience marked) { return marked == Audience::team; };
    pack_components(out, slot, Audience::team, is_wanted, most_bytes, may_name);
}

void ReplicatedSchema::pack_entity(Bytes& out, Slot slot, Audience audience, size_t most_bytes,
                                   MayName may_name) const {
    out.clear();
    pack_footprint(out, slot);
    const Columns<const Player> players = world_.table<Player>();
    const uint32_t player = player_row_of_slot_[slot];
    if (player < players.size() && players[&Player::entity][player] == world_.id_of(slot))
        pack_text(out, player_name_index, players[&Player::name][player].view());

    const Columns<const AppearanceSeed> seeds = world_.table<AppearanceSeed>();
    if (const uint32_t row = seeds.row_of(slot); row != no_row)
        pack_numbers(out, seed_index, std::array<int64_t, 1>{seeds[&AppearanceSeed::seed][row]});
    const auto is_wanted = [audience](Audience marked) { return is_shown_to(marked, audience); };
    pack_components(out, slot, audience, is_wanted, most_bytes, may_name);
}

const ReplicatedSchema::ActType* ReplicatedSchema::type_of(const Act& act) const {
    const auto found = std::ranges::find(acts_, act.type, &ActType::schema);
    return found == acts_.end() ? nullptr : &*found;
}

Bytes ReplicatedSchema::pack_act(const Act& act, const ActType& type, Audience audience, MayName may_name) {
    Bytes out;
    for (const ShownField& field : type.fields) {
        if (is_shown_to(field.audience, audience))
            pack_field(out, field, act.details.data() + field.info->offset, max_act_field_bytes, may_name);
    }
    return out;
}

}  // namespace borough
