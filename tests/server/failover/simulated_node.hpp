#pragma once

#include "protocol/transport/memory_network.hpp"
#include "server/app/operator_state.hpp"
#include "server/failover/leadership.hpp"
#include "server/failover/standby.hpp"
#include "server/session/server.hpp"
#include "tests/server/failover/referee.hpp"
#include "tests/server/failover/simulated_disk.hpp"

namespace borough::test {

inline constexpr uint32_t simulated_tick_rate = 10;

class Machine;

// All that the machines of one run share.
struct Simulation {
    explicit Simulation(uint64_t seed);

    Time now = std::chrono::seconds(100);
    Random random;
    SimulatedEtcd etcd{now, random};
    Referee referee;
    bool synchronous;
    std::chrono::seconds lease;
    Ratio etcd_failure_rate;
    Tick most_ticks_lost;  // at a takeover
    uint32_t notes = 0;
    std::set<uint64_t> ended_terms;
    std::deque<Machine> machines;
};

// A leader's term, put together as `serve` does it.
class SimulatedLeader : private TickObserver {
public:
    SimulatedLeader(Simulation& simulation, ClusterNode& node, std::unique_ptr<LeaderLease> lease, World world,
                    std::unique_ptr<Transport> port, OperatorState& operator_state);

    void update();
    // What an operator asks for.
    void post_note();
    void schedule_note();
    void change_ban(const std::string& account);
    void hand_over_or_end();

    World world;
    Leadership leadership;
    std::function<void(const TickInputs&, uint64_t hash)> record;

private:
    void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) override;
    void commit_operator_state(Leadership::Committed done);

    Simulation& simulation_;
    ClusterNode& node_;
    OperatorState& operator_state_;
    std::unique_ptr<Transport> transport_;
    Server server_;
    ReplicaHub hub_;
    uint64_t hash_;
    Time next_tick_;
    std::vector<uint32_t> posted_;
};

// A machine with a data folder, and the server that runs on it, if one does.
class Machine {
public:
    Machine(Simulation& simulation, size_t number);
    ~Machine();

    void update();
    // Each is followed by a restart after that long.
    void lose_power(Time down_for);
    void stop(Time down_for);

    // Null unless it leads, or believes that it does.
    SimulatedLeader* leader() const;
    // Null unless it stands by with a world.
    const World* replica_world() const;

    MemoryNetwork network;
    SimulatedDisk disk;
    Time hung_until{};
    Time cut_from_etcd_until{};
    Time cut_from_peers_until{};

private:
    struct Process;

    void start();
    void stand_by(std::optional<World> served);
    void lead(std::unique_ptr<LeaderLease> lease);
    void run_main_loop();
    void exit();
    std::unique_ptr<Transport> dial(const std::string& address);

    Simulation& simulation_;
    size_t number_;
    int64_t clock_drift_;  // in thousandths
    Time start_at_;
    bool was_named_ = false;  // by the last record that this run of the server saw as a standby
    Time down_for_ = std::chrono::seconds(1);
    std::unique_ptr<Process> process_;
    std::unique_ptr<EtcdClient> leaving_client_;  // finishes the calls of a process that has exited
};

}  // namespace borough::test
