#pragma once

#include "protocol/snapshot/writer.hpp"
#include "server/snapshots/area_of_interest.hpp"
#include "server/snapshots/snapshot_frame.hpp"

namespace borough {

// With more than this in range, the view shrinks to the nearest.
inline constexpr uint32_t max_view_entities = 4096;
inline constexpr uint32_t max_spectator_entities = 8192;
// Of the entities that one entity's fields refer to. Any more are told as nobody.
inline constexpr size_t max_named_entities = 8;

// One handle of a client's view.
struct ViewSlot {
    enum class State : uint8_t { free, present, leaving };

    EntityId id;
    EntityId link;        // as the client is told it
    Tick since = 0;       // when it entered or began to leave
    Tick baseline = 0;    // the newest snapshot with it that the client has acknowledged; 0 for none
    Tick link_since = 0;  // when the link or `named` last changed
    Tick sent_at = 0;
    Handle link_handle = 0;
    State state = State::free;
    uint8_t named = 0;  // a bit for each of its SharedFields::named that the client sees
    uint8_t told = 0;   // bit N: the snapshot N ticks before `sent_at` gave it, other than as a repeat
};

// Whether the client's baseline has all that goes beside the record.
inline bool has_fields_and_link(const ViewSlot& view_slot, const EntityTrack& track) {
    return view_slot.baseline != 0 && std::max(track.fields_since, view_slot.link_since) <= view_slot.baseline;
}

// Working memory that all clients of a thread share.
struct InterestScratch {
    std::vector<uint16_t> marks;  // a zero for each slot, between searches
    std::vector<ViewGrid::Nearby> nearby;
    std::vector<Handle> with_references;
};

// Which entities one client is told of, and what it has acknowledged of each.
class InterestSet {
public:
    // `phase` spreads clients' searches over the ticks.
    explicit InterestSet(uint32_t phase) : phase_(phase) {}

    void set_range(Metres radius, uint32_t most_entities);
    // The radius, or less in a crowd.
    Metres reach() const { return reach_; }

    // Makes the next update look for newcomers, which is otherwise done ten times a second.
    void search_soon() { next_search_ = 0; }
    // Once for each snapshot.
    void update(SnapshotFrame& frame, const AreaOfInterest& area, InterestScratch& scratch);
    void note_sent(Tick tick, const DatagramHandles& sent);
    // The client has decoded a datagram of that tick with those handles. It is best told of the oldest first.
    void acknowledge(Tick tick, const DatagramHandles& sent);

    // Begins to bring the handles into the cache.
    void prefetch() const;
    // By handle.
    std::span<ViewSlot> handles() { return handles_; }

    // An entity enters at the radius and leaves further out, so that one on the edge does not flicker.
    static Metres leaving_distance(Metres radius) { return radius + std::max(radius / 20, 1_m); }

private:
    void search(SnapshotFrame& frame, Point centre, InterestScratch& scratch);
    void check_references(SnapshotFrame& frame, const AreaOfInterest& area, ViewSlot& view_slot);
    void make_links(SnapshotFrame& frame, std::span<const uint16_t> marks);

    Metres radius_;
    Metres reach_;
    uint32_t most_entities_ = 0;
    uint32_t phase_;
    Tick next_search_ = 0;
    std::vector<ViewSlot> handles_;
};

}  // namespace borough
