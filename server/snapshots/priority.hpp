#pragma once

// Which entities a snapshot has when the client's budget cannot take them all.

#include "server/snapshots/interest_set.hpp"

namespace borough {

class Ranking {
public:
    struct Entry {
        float urgency;
        Handle handle;
        uint32_t bits;
    };

    void clear() { entries_.clear(); }
    // `urgency` is not negative.
    void add(Handle handle, float urgency, uint32_t bits) { entries_.push_back({urgency, handle, bits}); }
    // For one that goes with the last that was added.
    void add_to_last(float urgency, uint32_t bits) {
        entries_.back().urgency = std::max(entries_.back().urgency, urgency);
        entries_.back().bits += bits;
    }
    // In no order. They are taken by falling urgency, and then by handle, for as long as any bits are left.
    std::span<const Entry> most_urgent(int64_t bits);

private:
    std::vector<Entry> entries_;
    std::vector<Entry> chosen_;
    std::vector<Entry> marginal_;
};

enum class Fate : uint8_t { sent, deferred, needless, as_the_one_before };

// Of one client's handles, for one snapshot.
class Selection {
public:
    // All are to be sent, except parked cars that the client has.
    void begin(const SnapshotFrame& frame, std::span<const ViewSlot> handles);
    // In place of the costs that writing would find.
    void guess_costs(const SnapshotFrame& frame, std::span<const ViewSlot> handles);
    // Defers all but about that many bits' worth.
    void keep_most_urgent(SnapshotFrame& frame, std::span<const ViewSlot> handles, const AreaOfInterest& area,
                          int64_t bits);

    std::vector<Fate> fates;  // by handle, as is the next
    std::vector<uint16_t> cost_bits;

private:
    Ranking ranking_;
};

}  // namespace borough
