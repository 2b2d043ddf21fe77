#pragma once

// A server, its replicas and its clients in one thread, with a simulated link and clock.

#include <list>

#include "client-sdk/src/session.hpp"
#include "protocol/transport/memory_network.hpp"
#include "server/replication/replica.hpp"
#include "server/replication/replica_hub.hpp"
#include "server/session/server.hpp"

namespace borough::test {

// The city's, with those flips.
Registry flipped_city(std::initializer_list<std::string_view> flips = {});

struct ClusterReplica {
    explicit ClusterReplica(Registry its_registry) : registry(std::move(its_registry)) {}

    Registry registry;
    std::optional<Replica> replica;
    std::vector<Evidence> evidence;
    bool paused = false;  // as a stopped process is
    bool busy = false;    // it keeps its connection, and checks one tick a second

    Replica* operator->() { return &*replica; }
};

class Cluster : private TickObserver {
public:
    explicit Cluster(uint64_t seed, Registry servers = flipped_city(), HubOptions options = {.wait_for_threads = true});

    ClusterReplica& add_replica(Registry its_registry = flipped_city(), bool keep_going = false);
    sdk::Session& add_client();

    void run(Tick ticks);
    // Ends as `serve` does, and runs on until every replica that is not paused has an outcome.
    void end();

    Registry registry;
    Setup setup;
    World world;
    MemoryNetwork network;
    std::unique_ptr<Transport> transport;
    ReplicaHub hub;
    Server server;
    std::list<ClusterReplica> replicas;
    std::list<sdk::Session> clients;
    size_t player_inputs = 0;  // that the server has applied

private:
    void after_tick(const World&, const TickInputs& inputs, uint64_t) override {
        player_inputs += inputs.players.size();
    }
    void pass_time();

    Random random_;
    Time now_{};
    uint32_t passes_ = 0;
};

}  // namespace borough::test
