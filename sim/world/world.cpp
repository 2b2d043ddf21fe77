#include "sim/world/world.hpp"

#include "sim/state/value_text.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/suggestions.hpp"

namespace borough {
namespace {

const TickInputs& no_inputs() {
    static const TickInputs none;
    return none;
}

}  // namespace

World::World(const Registry& registry, std::shared_ptr<const Map> map, const Executor& executor)
    : registry_(&registry),
      held_registry_(registry.weak_from_this().lock()),
      map_(std::move(map)),
      executor_(&executor),
      directory_(directory_size),
      inputs_(&no_inputs()) {
    BOROUGH_ASSERT(registry.tables().size() < directory_size);
    for (const TableInfo& info : registry.tables())
        tables_.emplace_back(*info.schema, info.storage, info.key).resize(info.min_rows);
    // Built-ins go in first, so that table<T>() finds one before a game's table of the same label.
    for (const bool built_in : {true, false}) {
        for (const TableInfo& info : registry.tables()) {
            if (info.built_in != built_in) continue;
            const uint64_t key = name_key(info.declared->name);
            size_t i = key % directory_size;
            while (directory_[i].key != 0) i = (i + 1) % directory_size;
            directory_[i] = {key, registry.index_of(info)};
        }
    }
}

const Executor& World::serial() {
    static const Executor executor;
    return executor;
}

Table* World::find_table(const Schema& schema) {
    for (size_t i = name_key(schema.name) % directory_size; directory_[i].key != 0; i = (i + 1) % directory_size) {
        const size_t table = directory_[i].table;
        if (registry_->tables()[table].declared == &schema) return &tables_[table];
    }
    return nullptr;
}

EntityId World::create(Index<Prefab> prefab) {
    const Columns<SlotState> all = table<SlotState>();
    const bool* alive_flags = all[&SlotState::alive];
    lowest_free_ =
        static_cast<Slot>(std::find(alive_flags + lowest_free_, alive_flags + all.size(), false) - alive_flags);
    if (lowest_free_ == max_entities) return {};
    if (lowest_free_ == all.size()) resize_slots(all.size() + 1);
    const EntityId entity{lowest_free_, std::max(1U, all[&SlotState::generation][lowest_free_] + 1)};
    all.set(entity.slot, {entity.generation, true, prefab});
    return entity;
}

void World::destroy(EntityId entity) {
    if (!alive(entity)) return;
    for (Table& table : tables_) table.detach(entity.slot);
    table<SlotState>().set(entity.slot, {entity.generation});
    lowest_free_ = std::min(lowest_free_, entity.slot);
}

void World::undo_create(EntityId entity) {
    destroy(entity);
    table<SlotState>().set(entity.slot, {entity.generation - 1});
    if (entity.generation == 1 && entity.slot + 1 == slot_count()) resize_slots(entity.slot);
}

void World::resize_slots(uint32_t count) {
    tables_[1].resize(count);
    for (Table& table : tables_) {
        if (table.storage() == Storage::by_slot) table.resize(count);
    }
}

Result<EntityId> World::find(std::string_view name_or_id) const {
    const Columns<const Named> named = table<Named>();
    const uint32_t row = name_or_id.empty() ? no_row : named.find_row(name_or_id);
    if (row != no_row) return id_of(named.slot_of(row));
    if (const std::optional<EntityId> id = parse_entity(name_or_id)) {
        return alive(*id) ? Result<EntityId>(*id) : Error{"entity " + entity_text(*id) + ", which does not exist"};
    }
    return unknown_in_table(Named::label, "entity", name_or_id);
}

void World::emit(const Act& act) { acts_.emplace_back(act).type = registry_->shown_act(act.declared); }

void World::refuse(EntityId entity, Point at, std::string_view reason) {
    emit(Act::of(Refused{Text<128>::of(reason)}, entity, at));
}

void World::begin_tick(const TickInputs& inputs) {
    ++table<Clock>()[&Clock::tick][0];
    inputs_ = &inputs;
    acts_.clear();
}

std::shared_ptr<void>& World::cache_slot(const void* tag) const {
    for (CacheEntry& entry : caches_) {
        if (entry.tag == tag) return entry.object;
    }
    return caches_.emplace_back(CacheEntry{tag, nullptr}).object;
}

}  // namespace borough
