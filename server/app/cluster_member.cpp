#include <ctime>
#include <thread>

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "server/app/credentials.hpp"
#include "server/app/leader_loop.hpp"
#include "server/app/server_process.hpp"
#include "server/failover/standby.hpp"

namespace borough {
namespace {

using namespace std::chrono_literals;

// Unlike the steady clock it runs on while the machine is suspended, as etcd's does.
Time time_since_boot() {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) + Time(now.tv_nsec / 1000);
}

class ClusterMember {
public:
    ClusterMember(ServerProcess& process, LoadedWorld loaded)
        : process_(process),
          etcd_(connect_etcd(process.cluster->etcd)),
          node_{process.cluster->settings, *etcd_, time_since_boot, process.store},
          executor_(std::move(loaded.executor)),
          setup_(std::move(loaded.setup)),
          world_(std::move(loaded.world)),
          scenario_(std::move(loaded.scenario)),
          own_upgrade_(std::move(loaded.upgrade)),
          is_new_(loaded.is_new) {}
    ~ClusterMember() { process_.standby = nullptr; }

    void run() {
        while (std::unique_ptr<LeaderLease> lease = stand_by()) {
            if (lead(std::move(lease)) == LeaderLoop::Ending::exit) break;
            process_.reopen_port();
        }
        if (world_) process_.recording.end(*world_);
    }

private:
    LeaderLoop::Ending lead(std::unique_ptr<LeaderLease> lease) {
        log_upgrade(std::exchange(own_upgrade_, {}), world_->tick());
        process_.begin_serving(*world_, setup_, is_new_);
        process_.announce_ready();
        is_new_ = false;
        has_led_ = true;
        // A host that is slow to open costs the lease once, and is then open for the next claim.
        process_.open_host();
        if (!lease->holds()) return LeaderLoop::Ending::stand_by;

        const uint64_t term = lease->record().term;
        const Tick first = world_->tick();
        log_info("leading from tick ", first, ", in term ", term);
        Leadership leadership(node_, std::move(lease), *world_);
        const LeaderLoop::Ending ending = LeaderLoop(process_, *world_, setup_, &leadership).run();
        process_.result.terms.push_back({term, first, world_->tick()});
        return ending;
    }

    // Null if the process should end. Otherwise `world_` is the one to serve.
    std::unique_ptr<LeaderLease> stand_by() {
        StandbyOptions options{.replica = replica_options(), .start_over = process_.config.failover.start_over};
        options.dial = [this](const std::string& address) { return dial(address); };
        if (!is_new_) options.stored_tick = world_->tick();
        Standby standby(node_, process_.registry, *executor_, std::move(options));
        Replica& replica = standby.replica();
        if (has_led_) {
            replica.adopt(std::move(*world_), std::move(setup_));
            world_.reset();
        }

        process_.standby = &standby;
        std::unique_ptr<LeaderLease> lease = await_lead(standby);
        process_.standby = nullptr;
        if (lease && replica.world() != nullptr) {
            auto [world, setup] = replica.take_world();
            world_.emplace(std::move(world));
            setup_ = std::move(setup);
            is_new_ = false;
        }
        if (lease) return lease;
        if (replica.world() != nullptr) process_.result.world = summarise(*replica.world());
        replica.stop();
        if (replica.outcome() == Replica::Outcome::refused) throw BadInput("cannot stand by: " + replica.reason());
        return nullptr;
    }

    std::unique_ptr<LeaderLease> await_lead(Standby& standby) {
        Replica& replica = standby.replica();
        // A script that starts a new world expects to play in it as soon as the server is ready.
        const Time first_election_ends = steady_time() + std::max<Time>(candidate_wait, node_.settings.lease) + 2s;
        while (replica.outcome() == Replica::Outcome::running && !stop_requested()) {
            const bool may_found_world = is_new_ && !standby.has_followed() && steady_time() < first_election_ends;
            if (!may_found_world) process_.announce_ready();
            if (replica.hung_up() && replica.behind() == 0) std::this_thread::sleep_for(2ms);
            replica.wait(replica.is_fed() ? 10ms : 2ms);
            if (std::unique_ptr<LeaderLease> lease = standby.poll(steady_time())) return lease;
            if (standby.world_has_ended()) {
                log_info("the leader has ended the world");
                break;
            }
            process_.update(replica.world() != nullptr ? replica.world()->tick() : 0, steady_time());
        }
        return nullptr;
    }

    ReplicaOptions replica_options() {
        ReplicaOptions options;
        options.simulators = process_.hooks.simulators;
        options.on_join = [this](const World& world, const Setup& setup) {
            if (world_ && !is_new_) {
                log_info("this server's own world had reached tick ", world_->tick(), ", and it now follows the ",
                         "leader's from tick ", world.tick(), "; its own remains in its recording");
            }
            if (scenario_ && (scenario_->setup.commands != setup.commands || scenario_->setup.events != setup.events)) {
                log_warning(
                    "the leader's scenario is not the one that this server started with, and the leader's applies");
            }
            world_.reset();
            own_upgrade_ = {};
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
        options.upgrade = [this](const RecordingHeader& leaders, const Checkpoint& checkpoint, bool is_rehearsal) {
            auto upgraded = upgrade_checkpoint(process_.registry, leaders, checkpoint, scenario_, *executor_);
            if (upgraded) (is_rehearsal ? log_rehearsal : log_upgrade)(upgraded->report, checkpoint.tick);
            return upgraded;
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
    std::unique_ptr<Coordinator> etcd_;
    ClusterNode node_;
    std::unique_ptr<Executor> executor_;
    Setup setup_;
    std::optional<World> world_;  // the one that it serves, or would if the cluster had none
    std::optional<GivenScenario> scenario_;
    UpgradeReport own_upgrade_;  // of the world that it came with, until that is served or given up
    bool is_new_;
    bool has_led_ = false;
};

}  // namespace

void serve_in_cluster(ServerProcess& process, LoadedWorld loaded) { ClusterMember(process, std::move(loaded)).run(); }

}  // namespace borough
