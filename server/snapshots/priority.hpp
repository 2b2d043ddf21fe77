#pragma once

// Which entities a snapshot has when the client's budget cannot take them all.

#include "server/snapshots/interest_set.hpp"

namespace borough {

// The time since it was last sent over its distance, so near and important things go first and none starves.
float urgency_of(SnapshotFrame& frame, const ViewSlot& view_slot, Point centre);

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
    // In no order. They are taken by falling urgency, and then by handle, for as long as any bits are left.
    std::span<const Entry> most_urgent(int64_t bits);

private:
    std::vector<Entry> entries_;
    std::vector<Entry> chosen_;
    std::vector<Entry> marginal_;
};

}  // namespace borough
