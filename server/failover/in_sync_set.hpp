#pragma once

// A leader's judgement of which standbys may take over, and of which ticks its clients may therefore see.

#include <map>
#include <span>

#include "server/failover/election_state.hpp"
#include "sim/core/ids.hpp"

namespace borough {

// An heir that is further behind than this is struck off.
inline constexpr std::chrono::milliseconds max_heir_lag{700};
// How long a standby must keep up to become an heir: at first, and again after it was struck off.
inline constexpr std::chrono::milliseconds probation{500};
inline constexpr std::chrono::milliseconds probation_again{5000};

// Of a standby that is connected and in no dispute.
struct StandbyProgress {
    NodeId node;
    Tick confirmed;
};

class InSyncSet {
public:
    // `inherited` are heirs already, and have the usual lag in which to connect.
    InSyncSet(bool synchronous, uint32_t tick_rate, Tick tick, std::span<const NodeId> inherited);

    // Call it at least once between ticks. `written` says that etcd can name none but heirs(). True if they have
    // changed.
    bool update(std::span<const StandbyProgress> standbys, Tick newest, bool written);

    // Those who have confirmed at least that tick.
    std::vector<NodeId> heirs(Tick at_least = 0) const;
    // The last tick that clients may see. When it is synchronous, all whom etcd might name as heirs have that tick.
    Tick may_show() const;
    // Heirs or not.
    bool has_standbys() const { return !standbys_.empty(); }
    uint64_t strikes() const { return strikes_; }

private:
    enum class Stage : uint8_t {
        on_probation,
        awaited,  // until it has all that clients saw before they began to wait for it
        heir,
        struck,  // and still awaited, until etcd knows
    };

    struct Standby {
        Stage stage = Stage::on_probation;
        Tick eligible_at = 0;
        Tick confirmed = 0;
        bool has_come = false;
        bool is_here = false;
    };

    Tick ticks_in(std::chrono::milliseconds span) const { return static_cast<Tick>(span.count() * tick_rate_ / 1000); }
    bool advance(NodeId node, Standby& standby, Tick newest, bool written);

    bool synchronous_;
    uint32_t tick_rate_;
    Tick first_tick_;
    Tick shown_ = 0;
    std::map<NodeId, Standby> standbys_;
    uint64_t strikes_ = 0;
};

}  // namespace borough
