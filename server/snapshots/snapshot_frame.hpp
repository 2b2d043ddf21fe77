#pragma once

#include <atomic>
#include <mutex>

#include "protocol/snapshot/writer.hpp"
#include "server/snapshots/replicated_schema.hpp"
#include "server/snapshots/view_grid.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/appearance.hpp"

namespace borough {

// How many different records of an entity are kept as baselines. One that changes in every snapshot is sent whole to
// a client whose acknowledgement is older than that.
inline constexpr uint32_t history_depth = 16;

// What each client needs of an entity in each snapshot, in one cache line.
struct alignas(64) EntityTrack {
    EntityId id;  // nobody if the slot has nothing to be seen
    Point position;
    EntityId link;
    Tick refreshed_at = 0;
    Tick since = 0;  // when the record last changed
    uint32_t hash = 0;
    Tick fields_since = 0;  // when its fields last changed; 0 if it has never had any
    // Its last change as this snapshot codes it, and the first baseline that it is right for.
    Tick change_from = 0;
    uint64_t change_bits = 0;
    uint8_t change_size = 0;    // 0 if it has not been coded
    bool names_others = false;  // in its fields
    uint8_t history_end = 0;    // where the next earlier record goes
    uint8_t history_size = 0;
};
static_assert(sizeof(EntityTrack) == 64);

// What everyone may see of an entity beside its record.
struct SharedFields {
    Bytes packed;
    std::vector<EntityId> named;  // those that the fields refer to, which a client may not see
};

// The world as records, with a short history that all clients share. Only entities that somebody looks at are
// recorded. Between one begin_snapshot() and the next, the world stands still and any thread may ask.
class SnapshotFrame {
public:
    explicit SnapshotFrame(const World& world)
        : world_(world), appearances_(world.registry()), schema_(std::in_place, world) {}

    const World& world() const { return world_; }
    const ReplicatedSchema& schema() const { return *schema_; }
    const std::vector<std::string_view>& activities() const { return appearances_.activities(); }

    // When a reload has changed what the world is made of.
    void take_new_content() {
        appearances_ = Appearances(world_.registry());
        schema_.emplace(world_);
    }

    // Once for each snapshot, before the calls below.
    void begin_snapshot();
    Tick tick() const { return tick_; }
    size_t slot_count() const { return tracks_.size(); }
    Seconds dt() const { return dt_; }

    const EntityTrack& track(Slot slot) {
        if (std::atomic_ref(tracks_[slot].refreshed_at).load(std::memory_order_acquire) != tick_)
            refresh_unexpected(slot);
        return tracks_[slot];
    }
    // By slot. Only those that track() has been called for in this snapshot are current.
    const EntityTrack* tracks() const { return tracks_.data(); }
    // Says that the next few snapshots will want it. Those are made ready in order of slot, which is far cheaper.
    void expect(Slot slot) { std::atomic_ref(expected_[slot]).store(expected_snapshots, std::memory_order_relaxed); }
    // Of a track whose `fields_since` is set.
    const SharedFields& fields(Slot slot) const { return *fields_[slot]; }
    uint16_t prefab_of(Slot slot) const;
    uint8_t activity_of(Slot slot) const { return shown_[slot].activity; }
    // These need track() first.
    const Record& record(Slot slot) const { return records_[slot]; }
    // From earlier_record() to record(), if that is the one which was coded for all clients.
    CodedChange change_since(Slot slot, Tick baseline) const {
        const EntityTrack& track = tracks_[slot];
        return baseline >= track.change_from ? CodedChange{track.change_bits, track.change_size} : CodedChange{};
    }
    // Cars in parking places. Neither needs track() first.
    bool has_parked_cars() const { return has_parked_cars_; }
    bool is_parked(Slot slot) const;
    // Players, and whatever moves at a run or faster.
    bool is_important(Slot slot) const;
    // The record that track() gave at a tick before its last change. Null if that is too long ago.
    const Record* earlier_record(Slot slot, Tick tick) const;

    // Made on first use in each snapshot, so ask once before sharing the frame between threads.
    const ViewGrid& grid();

private:
    static constexpr uint8_t expected_snapshots = 14;  // a search interval at the highest tick rate

    struct History {
        struct Entry {
            Record record;
            Tick since = 0;
        };
        alignas(64) std::array<Entry, history_depth> entries;
    };

    // Of the entry at that tick, or history_depth.
    uint32_t index_at(Slot slot, Tick tick) const;
    void refresh_expected(Chunk slots);
    void refresh_unexpected(Slot slot);
    // Brings all of the track up to date but its record. True if that must be replaced, by `record`.
    bool observe(Slot slot, Record& record);
    void replace_record(Slot slot, const Record& record);
    void refresh_fields(Slot slot, bool is_new);
    void code_last_change(Slot slot);

    const World& world_;
    Appearances appearances_;
    std::optional<ReplicatedSchema> schema_;
    Tick tick_ = 0;
    Seconds dt_;
    bool has_parked_cars_ = false;
    std::vector<Appearance> shown_;
    std::vector<EntityTrack> tracks_;
    std::vector<Record> records_;
    std::vector<std::unique_ptr<History>> histories_;
    std::vector<std::unique_ptr<SharedFields>> fields_;
    std::vector<uint8_t> expected_;  // for how many more snapshots
    std::array<std::mutex, 64> refreshing_;
    Tick sorted_at_ = 0;
    ViewGrid grid_;
};

}  // namespace borough
