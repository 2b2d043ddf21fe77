#pragma once

#include "protocol/recording/contents.hpp"
#include "server/app/ban_list.hpp"
#include "server/failover/node_store.hpp"
#include "tests/server/failover/simulated_etcd.hpp"

namespace borough::test {

// A data folder whose writes take time to become durable. It outlives the processes that use it.
class SimulatedDisk {
public:
    SimulatedDisk(const Time& now, Random& random) : now_(now), random_(random) {}

    void begin_file(const World& world);
    void add_tick(const TickInputs& inputs, uint64_t hash) { files_.back().ticks.push_back({inputs, hash}); }
    // Syncs the ticks so far, and then writes the ban file, if one is given, and the state.
    void save(const NodeState& state, std::optional<BanList> bans, std::function<void(const Status&)> done);
    void sync_ticks();

    void update();
    void stall_for(Time span) { stalled_until_ = now_ + span; }
    // The save that is under way stops at any of its steps.
    void lose_power();

    // Writes the newest file as it was torn, and reads that as a server would.
    std::optional<World> recover(const Registry& registry, const RecordingHeader& header);

    std::optional<NodeState> state;
    std::optional<BanList> ban_file;

private:
    struct File {
        Checkpoint first;
        std::vector<TickRecord> ticks;
        std::optional<size_t> synced;  // how many of the ticks; nothing if not even its beginning is
    };
    struct Step {
        Time due;
        std::function<void()> finish;
    };

    void add_step(std::function<void()> finish);

    const Time& now_;
    Random& random_;
    std::vector<File> files_;
    std::deque<Step> steps_;
    Time stalled_until_{};
    Time next_sync_{};
};

}  // namespace borough::test
