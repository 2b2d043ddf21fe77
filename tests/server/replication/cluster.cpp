#include "tests/server/replication/cluster.hpp"

#include "protocol/io/log.hpp"
#include "sim/city/city.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/simulators.hpp"
#include "tools/replay/perturb.hpp"

namespace borough::test {
namespace {

using std::chrono::milliseconds;

constexpr uint32_t passes_per_tick = 3;
constexpr Time pass_time_step{1'000'000 / (30 * passes_per_tick)};
constexpr LinkFaults bad_link{.loss = 0.15, .duplication = 0.1, .delay = milliseconds(40), .jitter = milliseconds(80)};

HubOptions simulating(HubOptions options, const Registry& registry) {
    if (!options.simulators) options.simulators = local_simulators(registry);
    return options;
}

}  // namespace

Registry flipped_city(std::initializer_list<std::string_view> flips) {
    Registry registry = city_registry();
    for (const std::string_view flip : flips) perturb(registry, flip).or_throw();
    return registry;
}

Cluster::Cluster(uint64_t seed, Registry servers, HubOptions options)
    : registry(std::move(servers)),
      setup(two_people(seed)),
      world(world_of(registry, setup)),
      network(seed, bad_link),
      transport(network.listen(transport_limits({}))),
      hub(*transport, world, setup, simulating(std::move(options), registry)),
      server(world, setup, *transport),
      random_(seed, 0, {}, "test.cluster") {
    set_log_level(LogLevel::off);
    server.add_observer(*this);
    server.add_observer(hub);
    server.add_role(replica_role, hub);
}

ClusterReplica& Cluster::add_replica(Registry its_registry, bool keep_going) {
    ClusterReplica& added = replicas.emplace_back(std::move(its_registry));
    ReplicaOptions options{[this] { return network.connect(); }, replicas.size(), keep_going};
    options.simulators = local_simulators(added.registry);
    options.on_mismatch = [&added](const Evidence& evidence) { added.evidence.push_back(evidence); };
    added.replica.emplace(added.registry, World::serial(), std::move(options));
    return added;
}

sdk::Session& Cluster::add_client() { return clients.emplace_back(network.connect(), "walker"); }

void Cluster::pass_time() {
    now_ += pass_time_step;
    ++passes_;
    server.poll(now_);
    for (sdk::Session& client : clients) {
        if (random_.chance(0.05_x))
            client.set_input({.direction = static_cast<float>(random_.below(7)), .pace = sdk::run});
        client.update(now_);
    }
    for (ClusterReplica& each : replicas) {
        if (each.paused || (each.busy && passes_ % (30 * passes_per_tick) != 0)) continue;
        for (int turn = 0; turn < (each.busy ? 1 : 8); ++turn) each->poll(now_);
    }
}

void Cluster::run(Tick ticks) {
    for (Tick tick = 0; tick < ticks; ++tick) {
        for (uint32_t pass = 0; pass < passes_per_tick; ++pass) pass_time();
        server.tick(now_);
    }
}

void Cluster::end() {
    const Time limit = now_ + std::chrono::seconds(60);
    while (!server.wind_down(now_) && now_ < limit) pass_time();
    server.stop(now_);
    const auto running = [](ClusterReplica& each) {
        return !each.paused && each->outcome() == Replica::Outcome::running;
    };
    while (std::any_of(replicas.begin(), replicas.end(), running) && now_ < limit) pass_time();
}

}  // namespace borough::test
