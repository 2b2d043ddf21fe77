#pragma once

#include <unordered_map>

#include "protocol/messages/session.hpp"
#include "protocol/snapshot/format.hpp"
#include "sim/core/prefetch.hpp"

namespace borough {

// A record, and the snapshots that gave it.
struct ReceivedRecord {
    Tick first = 0;
    Tick last = 0;  // of an earlier one. For the newest, ask ReceivedView::last_confirmed()
    Record record;
    uint32_t hash = 0;
    EntityId link;
};

struct SeenEntity {
    EntityId id;  // nobody if the handle is free
    ReceivedRecord newest;
    std::vector<ReceivedRecord> earlier;  // oldest first
    Bytes fields;                         // packed, as they were last told

    // Oldest first, up to earlier.size().
    const ReceivedRecord& received_record(size_t index) const {
        return index < earlier.size() ? earlier[index] : newest;
    }
    // The last that began at or before the tick, or else the first.
    size_t index_at(double tick) const {
        size_t index = earlier.size();
        while (index > 0 && received_record(index).first > tick) --index;
        return index;
    }
};

// A client's side of the snapshots: the entities in its view, with the baselines that the server may still use.
class ReceivedView {
public:
    // Sightings are also kept for `history` ticks, to interpolate between.
    ReceivedView(uint32_t tick_rate, Tick history, ViewOps ops = ViewOps::first_release)
        : dt_(1_s / static_cast<int32_t>(tick_rate)), history_(history), ops_(ops) {}

    enum class Outcome : uint8_t {
        applied,
        stale,     // a repeat, or overtaken by a later tick
        mismatch,  // it does not decode to what the server meant
    };
    // Any bits are safe to pass. Only a datagram that is applied changes anything.
    Outcome accept(const SnapshotDatagram& datagram);

    Tick tick() const { return tick_; }
    Seconds dt() const { return dt_; }
    const Acks& acks() const { return acks_; }
    // From the last datagram that was applied, if it had it.
    const std::optional<OwnState>& own() const { return own_; }
    // By handle.
    const std::vector<SeenEntity>& entities() const { return entities_; }
    const SeenEntity* find(EntityId id) const;
    // That of entities()[handle], or no_prefab, with no wait for the rest of the entity.
    uint16_t prefab_at(size_t handle) const { return unchanged_states_[handle].prefab; }
    // The last snapshot that gave one of entities().
    Tick last_confirmed(const SeenEntity& entity) const { return unchanged_states_[&entity - entities_.data()].last; }

    void prefetch() const {
        prefetch_bytes(unchanged_states_.data(), unchanged_states_.size() * sizeof(UnchangedState));
    }
    // For a loop over entities(), which would otherwise wait for what each points to.
    void prefetch_after(const SeenEntity& entity) const;

private:
    struct Update {
        Update(ViewOp kind, Handle of, Tick from) : op(kind), handle(of), baseline(from) {}

        ViewOp op;
        Handle handle;
        Tick baseline;
        RecordChange change;
        std::optional<EntityId> link;  // if it is to be replaced, as is the next
        std::optional<Bytes> fields;
        EntityId id;  // nobody for one that leaves
        ReceivedRecord received_record;
    };

    // All that it takes to hear that an entity is as it was, which is most of any snapshot.
    struct UnchangedState {
        Tick first = UINT32_MAX;  // of the newest sighting
        Tick last = 0;
        uint32_t checksum = 0;
        uint16_t prefab = no_prefab;
    };

    bool decode(const SnapshotDatagram& datagram, std::optional<OwnState>& own);
    Update& read_update(BitReader& in, ViewOp op, Handle handle, Tick baseline, Tick tick);
    // Works out each update's record from its baseline, and adds it to the checksum.
    bool resolve_updates(Tick tick, uint32_t& checksum);
    bool resolve(Update& update) const;
    void apply(Update& update);
    void drop_spent_records(SeenEntity& entity, Tick baseline) const;
    void remove(Handle handle);

    Seconds dt_;
    Tick history_;
    ViewOps ops_;
    Tick tick_ = 0;
    Acks acks_;
    std::optional<OwnState> own_;
    std::vector<SeenEntity> entities_;
    std::unordered_map<Slot, Handle> handle_of_slot_;
    std::vector<UnchangedState> unchanged_states_;  // by handle
    std::vector<Update> updates_;
    std::vector<Handle> unchanged_;
};

}  // namespace borough
