#pragma once

#include "server/app/server_process.hpp"
#include "server/failover/leadership.hpp"

namespace borough {

// One stretch of serving a world: all of a lone server's life, or one term of a leader's.
class LeaderLoop : private TickObserver {
public:
    enum class Ending : uint8_t {
        exit,      // the world has ended, or gone to a server that this one is not going to follow
        stand_by,  // it has handed over on request, or lost its lease
    };
    // Given the world once the commands are applied, or null if that is never to be.
    using Applied = std::function<void(const World*)>;

    // `leadership` is null without etcd.
    LeaderLoop(ServerProcess& process, World& world, Setup& setup, Leadership* leadership);
    ~LeaderLoop() override { process_.leader = nullptr; }

    Ending run();

    // For the next tick. False if it has too many already.
    bool submit(std::vector<Command> commands, Applied applied);
    // After a change to the process's. `done` is called, from any thread, once the change would survive a failure.
    void commit_operator_state(Leadership::Committed done);
    // The same for the ticks so far, under --synchronous. Otherwise it is called at once.
    void commit_ticks(Leadership::Committed done);
    // Upgrades the world to that scenario between two ticks.
    void reload(GivenScenario scenario, ReloadDone done) {
        reloads_.emplace_back(std::move(scenario), std::move(done));
    }
    // False if no standby can take over.
    bool request_handover();

    World& world() const { return world_; }
    Server& server() { return server_; }
    const Server& server() const { return server_; }
    const ReplicaHub& hub() const { return hub_; }
    const Leadership* leadership() const { return leadership_; }
    bool is_draining() const { return drain_ends_.has_value(); }
    // The total of each of Server::tick_parts().
    const std::vector<std::chrono::duration<double>>& part_times() const { return part_times_; }

private:
    void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) override;
    // Between ticks, and after each pass over the network. False once it is time to stop.
    bool update();
    void apply_reload(const GivenScenario& scenario, const ReloadDone& done);
    void go_on_with(UpgradedWorld upgraded);
    bool should_stop(Time now);
    Ending stop(WallClock& clock);
    void step_down(WallClock& clock);
    bool awaits_heir(Time now);
    bool has_drained(Time now);
    bool has_stood_empty(Time now);
    bool has_waited_in_vain(Time now);
    bool can_hand_over() const { return leadership_ != nullptr && leadership_->can_hand_over(); }

    ServerProcess& process_;
    World& world_;
    Setup& setup_;
    Leadership* leadership_;
    std::unique_ptr<Transport> transport_;
    Server server_;
    ReplicaHub hub_;
    std::unique_ptr<HostBridge> host_bridge_;

    std::vector<Applied> awaiting_tick_;
    std::deque<std::pair<GivenScenario, ReloadDone>> reloads_;
    Tick recorded_from_;  // a recording needs a tick before the next can begin
    size_t commands_submitted_ = 0;
    bool handover_requested_ = false;
    std::optional<Time> heir_due_;
    std::optional<Time> drain_ends_;
    std::optional<Time> last_occupied_;
    std::optional<Time> first_player_due_;
    std::chrono::steady_clock::time_point lap_began_;
    std::vector<std::chrono::duration<double>> part_times_;
};

}  // namespace borough
