#include "server/app/cluster_member.hpp"

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "server/app/credentials.hpp"
#include "server/app/leader_loop.hpp"
#include "server/failover/standby.hpp"

namespace borough {
namespace {

class ClusterMember {
public:
    ClusterMember(ServerProcess& process, LoadedWorld loaded)
        : process_(process),
          executor_(std::move(loaded.executor)),
          setup_(std::move(loaded.setup)),
          world_(std::move(loaded.world)) {}

    void run() {
        const bool is_substitute = process_.config.failover.start_over || !process_.config.resume.empty();
        WorldCopy copy = is_substitute ? WorldCopy::substitute : WorldCopy::new_world;
        while (const std::unique_ptr<LeaderLease> lease = stand_by(copy)) {
            if (lead(*lease) == LeaderLoop::Ending::exit) break;
            process_.reopen_port();
            copy = WorldCopy::replicated;
        }
        if (world_) process_.recording.end(*world_);
    }

private:
    LeaderLoop::Ending lead(LeaderLease& lease) {
        const Tick first = world_->tick();
        log_info("leading from tick ", first, ", in term ", lease.first_record().term);
        if (Result<BanList> bans = lease.inherited_bans() ? parse_bans(*lease.inherited_bans()) : Error{}) {
            process_.bans = std::move(*bans);
            process_.save_bans([](const Status&) {});
        }
        const LeaderLoop::Ending ending = LeaderLoop(process_, *world_, setup_, &lease).run();
        process_.result.terms.push_back({lease.first_record().term, first, world_->tick()});
        return ending;
    }

    // Null if the process should end. Otherwise `world_` is the one to serve.
    std::unique_ptr<LeaderLease> stand_by(WorldCopy copy) {
        Standby standby(
            *process_.cluster, process_.registry, *executor_, replica_options(),
            [this](const std::string& address) { return dial(address); }, copy);
        Replica& replica = standby.replica();
        if (copy == WorldCopy::replicated) {
            replica.adopt(std::move(*world_), std::move(setup_));
            world_.reset();
        }
        while (replica.outcome() == Replica::Outcome::running && !stop_requested()) {
            if (std::unique_ptr<LeaderLease> lease = standby.poll()) {
                if (replica.world() == nullptr) return lease;
                auto [world, setup] = replica.take_world();
                world_.emplace(std::move(world));
                setup_ = std::move(setup);
                return lease;
            }
            if (standby.world_has_ended()) {
                log_info("the leader has ended the world");
                break;
            }
            process_.update(replica.world() != nullptr ? replica.world()->tick() : 0, steady_time());
        }
        if (replica.world() != nullptr) process_.result.world = summarise(*replica.world());
        replica.stop();
        if (replica.outcome() == Replica::Outcome::refused) throw BadInput("cannot stand by: " + replica.reason());
        return nullptr;
    }

    ReplicaOptions replica_options() {
        ReplicaOptions options;
        options.on_join = [this](const World& world, const Setup& setup) {
            world_.reset();
            process_.recording.begin(world, setup);
        };
        options.on_tick = [this](const World& world, const TickInputs& inputs, uint64_t hash) {
            process_.recording.add(world, inputs, hash);
        };
        options.on_drop = [this](const World& world) { process_.recording.end(world); };
        options.on_mismatch = [this](const Evidence& evidence) {
            process_.result.failed = true;
            process_.hooks.on_mismatch(evidence, *executor_);
            log_error("this standby has diverged from its leader, so it stops and will not take over");
        };
        return options;
    }

    std::unique_ptr<Transport> dial(const std::string& leader) const {
        const Result<Address> address = Address::resolve(leader);
        auto plain =
            address ? connect_udp(*address, {.limits = {.timeout = std::chrono::seconds(5)}}) : address.error();
        if (!plain) {
            log_warning("cannot reach the leader: ", plain.error().message);
            return nullptr;
        }
        const std::optional<ServerKey>& key = process_.listen_point.key;
        return key ? securer_with(*key, {TokenKind::replica, "standby"})(std::move(*plain)) : std::move(*plain);
    }

    ServerProcess& process_;
    std::unique_ptr<Executor> executor_;
    Setup setup_;
    std::optional<World> world_;  // the one that it serves, or would if the cluster had none
};

}  // namespace

void serve_in_cluster(ServerProcess& process, LoadedWorld loaded) { ClusterMember(process, std::move(loaded)).run(); }

}  // namespace borough
