#pragma once

#include <memory>

#include "sim/core/executor.hpp"
#include "sim/core/random.hpp"
#include "sim/map/map.hpp"
#include "sim/state/columns.hpp"
#include "sim/world/act.hpp"
#include "sim/world/tables.hpp"

namespace borough {

class Registry;
struct TickInputs;

// The tables of one registry on one map. Its tables are its whole state; all else here can be rebuilt from them.
class World {
public:
    // Empty: set_up() or load() fills it. The registry and the executor must outlive it.
    World(const Registry& registry, std::shared_ptr<const Map> map, const Executor& executor = serial());
    // A copy would share caches. Save and load instead.
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    World(World&&) = default;
    World& operator=(World&&) = default;

    const Registry& registry() const { return *registry_; }
    const Map& map() const { return *map_; }
    const std::shared_ptr<const Map>& shared_map() const { return map_; }
    const Executor& executor() const { return *executor_; }
    static const Executor& serial();

    // Time. While systems run, tick() is the tick that they are making.
    Tick tick() const { return clock()[&Clock::tick][0]; }
    uint32_t tick_rate() const { return clock()[&Clock::tick_rate][0]; }
    Seconds dt() const { return 1_s / static_cast<int32_t>(tick_rate()); }
    // To the nearest tick, and at least one.
    Tick ticks(Seconds duration) const {
        return static_cast<Tick>(
            std::max<int64_t>(1, shift_rounded(int64_t{duration.raw} * tick_rate(), fraction_bits)));
    }
    Tick after(Seconds duration) const { return tick() + ticks(duration); }
    Random random(EntityId entity, Purpose purpose) const {
        return {clock()[&Clock::seed][0], tick(), entity, purpose};
    }

    // Tables.
    template <class T>
    Columns<T> table() {
        return Columns<T>(tables_[index_of(key_of<T>)]);
    }
    template <class T>
    Columns<const T> table() const {
        return Columns<const T>(tables_[index_of(key_of<T>)]);
    }
    template <class T>
    T single() const {
        return table<T>().get(0);
    }
    // Null if the registry has no table of that very schema.
    Table* find_table(const Schema& schema);
    const Table* find_table(const Schema& schema) const { return const_cast<World*>(this)->find_table(schema); }
    // In the registry's order.
    std::span<Table> tables() { return tables_; }
    std::span<const Table> tables() const { return tables_; }

    // Entities. Only serial code may add or remove entities and components.
    uint32_t slot_count() const { return slots().size(); }
    // Nobody if the slot is free.
    EntityId id_of(Slot slot) const {
        const bool used = slot < slot_count() && slots()[&SlotState::alive][slot];
        return used ? EntityId{slot, slots()[&SlotState::generation][slot]} : EntityId{};
    }
    bool alive(EntityId entity) const { return entity && id_of(entity.slot) == entity; }
    // With no components. Nobody if the world is full.
    EntityId create(Index<Prefab> prefab = {});
    void destroy(EntityId entity);
    // Takes back the latest create() as if it had never been, so that a refused spawn changes nothing.
    void undo_create(EntityId entity);
    // By name, or by id such as "7.1".
    Result<EntityId> find(std::string_view name_or_id) const;

    // no_row if the entity has gone or lacks the component.
    template <class T>
    uint32_t row_of(EntityId entity) const {
        return alive(entity) ? table<T>().row_of(entity.slot) : no_row;
    }
    template <class T>
    bool has(EntityId entity) const {
        return row_of<T>(entity) != no_row;
    }
    template <class T>
    T get(EntityId entity) const {
        BOROUGH_ASSERT(has<T>(entity));
        return table<T>().get(table<T>().row_of(entity.slot));
    }
    // Adds the component if need be. The entity must have those that it needs.
    template <class T>
    void put(EntityId entity, const T& value) {
        BOROUGH_ASSERT(alive(entity));
        table<T>().set(table<T>().untyped().attach(entity.slot), value);
    }

    // This tick's inputs and acts. Parallel systems collect their acts in Effects<Act>.
    const TickInputs& inputs() const { return *inputs_; }
    std::span<const Act> acts() const { return acts_; }
    void emit(const Act& act);
    // Gives a `refused` act, which tells a player why what it asked for did not happen.
    void refuse(EntityId entity, Point at, std::string_view reason);
    void begin_tick(const TickInputs& inputs);

    // Scratch space and derived data, made on first use by serial code and dropped by a load. What it holds from an
    // earlier tick must never change a result. T is built from the World if it can be.
    template <class T>
    T& cache() const {
        static constexpr char tag = 0;
        std::shared_ptr<void>& held = cache_slot(&tag);
        if (held) return *static_cast<T*>(held.get());
        std::shared_ptr<T> made;
        if constexpr (std::is_constructible_v<T, const World&> && !std::is_aggregate_v<T>) {
            made = std::make_shared<T>(*this);
        } else {
            made = std::make_shared<T>();
        }
        // Building T may have added caches, and moved `held`.
        cache_slot(&tag) = made;
        return *made;
    }

private:
    template <class T>
    static constexpr uint64_t key_of = name_key(T::label);
    static constexpr size_t directory_size = 512;

    struct DirectoryEntry {
        uint64_t key = 0;
        size_t table = 0;
    };
    struct CacheEntry {
        const void* tag;
        std::shared_ptr<void> object;
    };

    size_t index_of(uint64_t key) const {
        size_t i = key % directory_size;
        for (; directory_[i].key != key; i = (i + 1) % directory_size) {
            const bool table_is_registered = directory_[i].key != 0;
            BOROUGH_ASSERT(table_is_registered);
        }
        return directory_[i].table;
    }
    Columns<const Clock> clock() const { return Columns<const Clock>(tables_[0]); }
    Columns<const SlotState> slots() const { return Columns<const SlotState>(tables_[1]); }
    // Tables that are stored by slot always have a row for every slot.
    void resize_slots(uint32_t count);
    std::shared_ptr<void>& cache_slot(const void* tag) const;

    const Registry* registry_;
    std::shared_ptr<const Registry> held_registry_;  // if it is one that scripts made
    std::shared_ptr<const Map> map_;
    const Executor* executor_;
    std::vector<Table> tables_;
    std::vector<DirectoryEntry> directory_;
    const TickInputs* inputs_;
    std::vector<Act> acts_;
    mutable std::vector<CacheEntry> caches_;
    Slot lowest_free_ = 0;  // no lower slot is free
};

}  // namespace borough
