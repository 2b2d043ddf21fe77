#pragma once

#include "protocol/messages/session.hpp"
#include "protocol/transport/transport.hpp"
#include "server/snapshots/priority.hpp"
#include "sim/core/prefetch.hpp"

namespace borough {

inline constexpr uint32_t max_datagrams_per_snapshot = 32;

struct EncoderSettings {
    Metres view_radius = 100_m;
    uint32_t kbit_per_second = 256;
    uint32_t tick_rate = 30;
    uint32_t most_entities = max_view_entities;
};

struct EncoderCounts {
    uint64_t snapshots = 0;
    uint64_t records = 0;
    uint64_t deferred = 0;  // records that the budget put off to a later snapshot
    uint64_t dropped_acts = 0;
    uint64_t failed_tries = 0;  // whole views that were written and did not fit
};

// Working memory that all streams of a thread share.
struct EncoderScratch {
    std::vector<SnapshotWriter> writers;
    Selection selection;
    Bytes fields;
    SnapshotEnvelope envelope;
    Bytes compact;
    InterestScratch interest;
};

// The snapshots of one client.
class DeltaEncoder {
public:
    DeltaEncoder(const EncoderSettings& settings, uint32_t phase, bool is_compact);

    void configure(const EncoderSettings& settings);
    void prefetch() const {
        interest_.prefetch();
        for (const uint32_t sequence : {waiting_acks_.newest, sequence_ + 1})
            borough::prefetch(&sent_[sequence % remembered]);
    }
    Metres reach() const { return interest_.reach(); }
    int64_t bytes_per_tick() const { return bytes_per_tick_; }
    void search_soon() { interest_.search_soon(); }
    std::span<const ViewSlot> handles() { return interest_.handles(); }

    struct SendContext {
        OwnState own;
        AreaOfInterest area;
        size_t datagram_bytes;  // the most that one may have
        uint64_t world_hash;    // 0 for a client that is not told
        ByteView exertion;      // goes with `own`
    };
    // Sends the frame's tick, within the budget.
    void send(SnapshotFrame& frame, const SendContext& context, EncoderScratch& scratch, EncoderCounts& counts,
              FunctionRef<void(ByteView)> emit);
    // Takes a reliable message out of the budget. Snapshots make room for it, but keep half.
    void charge(size_t message_bytes);
    // Any values are safe to pass.
    void acknowledge(const Acks& acks);

private:
    struct Sent {
        uint32_t sequence = 0;
        Tick tick = 0;  // 0 once it is acknowledged
        DatagramHandles handles;
    };
    struct Written {
        size_t datagrams = 0;
        int64_t wire_bytes = 0;
        uint32_t records = 0;
        uint32_t left_out = 0;
    };

    void apply_acks();
    void remember_sent(Tick tick, const DatagramHandles& handles);
    bool may_repeat(const ViewSlot& view_slot, const EntityTrack& track, Tick tick) const;
    ByteView wrap(const SnapshotDatagram& datagram, EncoderScratch& scratch) const;
    Written write(SnapshotFrame& frame, const OwnState& own, size_t capacity_bits, EncoderScratch& scratch);

    InterestSet interest_;
    bool is_compact_;
    bool loses_runs_ = false;      // of late, so that two of a change may well be too few
    bool is_over_budget_ = false;  // in the last snapshot
    uint32_t turn_;                // counts snapshots from its phase, so that clients' costly ones do not coincide
    int64_t bytes_per_tick_ = 0;
    int64_t allowance_bytes_ = 0;
    int64_t message_debt_bytes_ = 0;
    Tick allowance_at_ = 0;
    uint32_t sequence_ = 0;
    Tick acknowledged_tick_ = 0;  // the newest
    Acks waiting_acks_;
    Acks applied_acks_;
    static constexpr uint32_t remembered = 256;
    std::vector<Sent> sent_{remembered};
    std::vector<DatagramHandles> spare_handles_;  // from those that were acknowledged, and so still in the cache
};

}  // namespace borough
