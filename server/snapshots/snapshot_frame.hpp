#pragma once

#include "protocol/snapshot/writer.hpp"
#include "server/snapshots/replicated_schema.hpp"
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
    // The change that was last asked for in this snapshot, and the baselines that it is right for.
    Tick change_from = 0;
    Tick change_until = 0;
    uint64_t change_bits = 0;
    uint8_t change_size = 0;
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

// The world as records, with a short history that all clients share. Only entities that somebody looks at cost time
// or memory.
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
    Seconds dt() const { return dt_; }

    const EntityTrack& track(Slot slot) {
        if (tracks_[slot].refreshed_at != tick_) refresh(slot);
        return tracks_[slot];
    }
    // By slot. Only those that track() has been called for in this snapshot are current.
    const EntityTrack* tracks() const { return tracks_.data(); }
    // Says that the next few snapshots will want it. Those are made ready in order of slot, which is far cheaper.
    void expect(Slot slot) { expected_[slot] = expected_snapshots; }
    // Of a track whose `fields_since` is set.
    const SharedFields& fields(Slot slot) const { return *fields_[slot]; }
    uint16_t prefab_of(Slot slot) const;
    uint8_t activity_of(Slot slot) const { return shown_[slot].activity; }
    // These need track() first.
    const Record& record(Slot slot) const { return records_[slot]; }
    // From earlier_record() to record(). Most clients ask for the same one.
    CodedChange change_since(Slot slot, Tick baseline) {
        EntityTrack& track = tracks_[slot];
        if (baseline < track.change_from || baseline >= track.change_until) code_change(slot, baseline);
        return {track.change_bits, track.change_size};
    }
    // Cars in parking places. Neither needs track() first.
    bool has_parked_cars() const { return has_parked_cars_; }
    bool is_parked(Slot slot) const;
    // Players, and whatever moves at a run or faster.
    bool is_important(Slot slot) const;
    // The record that track() gave at a tick before its last change. Null if that is too long ago.
    const Record* earlier_record(Slot slot, Tick tick) const;

    struct Nearby {
        Slot slot;
        int64_t distance_squared;
    };
    // The bodies that are outdoors, on any level. The list lasts until the next call.
    std::span<Nearby> find_near(Point centre, Metres radius);

    // Scratch with a zero for each slot, to be left as it was found.
    std::vector<uint16_t>& marks() { return marks_; }

private:
    static constexpr uint8_t expected_snapshots = 14;  // a search interval at the highest tick rate

    struct History {
        struct Entry {
            Record record;
            Tick since = 0;
        };
        alignas(64) std::array<Entry, history_depth> entries;
    };
    struct Placed {
        Point position;
        Slot slot;
    };

    // Of the entry at that tick, or history_depth.
    uint32_t index_at(Slot slot, Tick tick) const;
    void refresh_expected();
    void refresh(Slot slot);
    void refresh_fields(Slot slot, bool is_new);
    void code_change(Slot slot, Tick baseline);
    void sort_into_cells();

    const World& world_;
    Appearances appearances_;
    std::optional<ReplicatedSchema> schema_;
    Tick tick_ = 0;
    Seconds dt_;
    bool has_parked_cars_ = false;
    std::vector<Appearance> shown_;
    std::vector<EntityTrack> tracks_;
    std::vector<Record> records_;
    BitWriter change_bits_;
    std::vector<std::unique_ptr<History>> histories_;
    std::vector<std::unique_ptr<SharedFields>> fields_;
    SharedFields fresh_fields_;
    std::vector<uint16_t> marks_;
    std::vector<uint8_t> expected_;  // for how many more snapshots
    std::vector<Slot> changing_;     // scratch

    Tick sorted_at_ = 0;
    std::vector<uint32_t> cell_starts_;
    std::vector<Placed> placed_;
    std::vector<Nearby> nearby_;
};

}  // namespace borough
