#pragma once

#include "server/app/server_process.hpp"
#include "server/failover/leadership.hpp"

namespace borough {

// One stretch of serving a world: all of a lone server's life, or one term of a leader's.
class LeaderLoop : private TickObserver {
public:
    enum class Ending : uint8_t {
        exit,      // the world has ended, or gone to an heir as this process was told to stop
        stand_by,  // it has handed over on request, or lost its lease
    };

    // `lease` is null without etcd.
    LeaderLoop(ServerProcess& process, World& world, const Setup& setup, LeaderLease* lease);

    ~LeaderLoop() override { process_.leader = nullptr; }

    Ending run();

    // For the start of that tick, which is to come. `applied` is then given the world. False if too many are waiting.
    bool schedule(Tick tick, std::vector<Command> commands, std::function<void(const World&)> applied);
    // After a change to the process's.
    void apply_bans();
    // False if there is no heir.
    bool request_handover();

    World& world() const { return world_; }
    Server& server() { return server_; }
    const Server& server() const { return server_; }
    const ReplicaHub& hub() const { return hub_; }
    const Leadership* leadership() const { return leadership_ ? &*leadership_ : nullptr; }
    bool is_draining() const { return drain_ends_.has_value(); }
    // The total of each of Server::tick_parts().
    const std::vector<std::chrono::duration<double>>& part_times() const { return part_times_; }

private:
    struct Batch {
        std::vector<Command> commands;
        std::function<void(const World&)> applied;
    };

    void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) override;
    // Between ticks, and after each pass over the network. False once it is time to stop.
    bool update();
    bool should_stop(Time now);
    Ending stop(WallClock& clock);
    bool has_lost_lease() const { return leadership_ && !leadership_->lease().holds(); }
    bool awaits_heir(Time now);
    bool has_drained(Time now);
    bool has_stood_empty(Time now);
    bool has_heir() const { return leadership_ && !leadership_->in_sync().heirs().empty(); }
    void submit_due();

    ServerProcess& process_;
    World& world_;
    std::optional<Leadership> leadership_;
    std::unique_ptr<Transport> transport_;
    Server server_;
    ReplicaHub hub_;
    std::unique_ptr<HostBridge> host_bridge_;

    std::multimap<Tick, Batch> batches_;
    size_t commands_waiting_ = 0;
    bool handover_requested_ = false;
    std::optional<Time> drain_ends_;
    std::optional<Time> last_occupied_;
    std::chrono::steady_clock::time_point lap_began_;
    std::vector<std::chrono::duration<double>> part_times_;
    std::optional<Time> heir_due_;
};

}  // namespace borough
