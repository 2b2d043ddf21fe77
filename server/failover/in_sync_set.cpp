#include "server/failover/in_sync_set.hpp"

#include <algorithm>

#include "protocol/io/log.hpp"

namespace borough {

InSyncSet::InSyncSet(bool synchronous, uint32_t tick_rate, Tick tick, std::span<const NodeId> inherited)
    : synchronous_(synchronous), tick_rate_(tick_rate), first_tick_(tick) {
    for (const NodeId node : inherited) standbys_[node].stage = Stage::heir;
}

bool InSyncSet::update(std::span<const StandbyProgress> standbys, Tick newest, bool written) {
    shown_ = std::max(shown_, std::min(may_show(), newest));
    for (auto& [node, standby] : standbys_) standby.is_here = false;
    for (const StandbyProgress& progress : standbys) {
        const Standby newcomer{.eligible_at = newest + ticks_in(probation)};
        Standby& standby = standbys_.try_emplace(progress.node, newcomer).first->second;
        standby.confirmed = std::max(standby.confirmed, progress.confirmed);
        standby.has_come = standby.is_here = true;
    }
    bool changed = false;
    for (auto& [node, standby] : standbys_) changed = advance(node, standby, newest, written) || changed;
    std::erase_if(standbys_,
                  [](const auto& each) { return each.second.stage == Stage::on_probation && !each.second.is_here; });
    return changed;
}

bool InSyncSet::advance(NodeId node, Standby& standby, Tick newest, bool written) {
    const bool gone = standby.has_come && !standby.is_here;
    const Tick reached = standby.stage == Stage::heir ? std::max(standby.confirmed, first_tick_) : standby.confirmed;
    const bool fit = !gone && newest - reached <= ticks_in(max_heir_lag);
    switch (standby.stage) {
        case Stage::on_probation:
            if (!fit) standby.eligible_at = std::max(standby.eligible_at, newest + ticks_in(probation));
            if (newest >= standby.eligible_at) standby.stage = Stage::awaited;
            return false;
        case Stage::awaited:
            if (!fit) standby.stage = Stage::on_probation;
            if (!fit || standby.confirmed == 0 || (synchronous_ && standby.confirmed < shown_)) return false;
            standby.stage = Stage::heir;
            log_info("standby ", node, " can now take over", synchronous_ ? ", and snapshots wait for it" : "");
            return true;
        case Stage::heir:
            if (fit) return false;
            standby.stage = Stage::struck;
            ++strikes_;
            log_warning("standby ", node, " is struck off, as it ",
                        gone ? "has gone or disagrees" : "has fallen behind", "; carrying on with ", heirs().size(),
                        " that can take over");
            return true;
        case Stage::struck:
            if (!written) return false;
            standby.stage = Stage::on_probation;
            standby.eligible_at = newest + ticks_in(probation_again);
            return false;
    }
    return false;
}

std::vector<NodeId> InSyncSet::heirs(Tick at_least) const {
    std::vector<NodeId> nodes;
    for (const auto& [node, standby] : standbys_) {
        if (standby.stage == Stage::heir && standby.confirmed >= at_least) nodes.push_back(node);
    }
    return nodes;
}

Tick InSyncSet::may_show() const {
    Tick tick = UINT32_MAX;
    for (const auto& [node, standby] : standbys_) {
        if (synchronous_ && standby.stage != Stage::on_probation) tick = std::min(tick, standby.confirmed);
    }
    return tick;
}

}  // namespace borough
