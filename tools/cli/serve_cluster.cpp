#include "tools/cli/serve_cluster.hpp"

#include "server/failover/standby.hpp"
#include "server/ops/log.hpp"
#include "tools/cli/credentials.hpp"
#include "tools/cli/evidence_keeper.hpp"
#include "tools/cli/serving.hpp"

namespace borough::cli {
namespace {

class ClusterMember {
public:
    ClusterMember(Station& station, OpenedWorld opened)
        : station_(station),
          executor_(std::move(opened.executor)),
          setup_(std::move(opened.setup)),
          world_(std::move(opened.world)) {}

    ExitStatus run() {
        const ServeOptions& options = station_.options;
        Copy copy = options.failover.start_over || !options.resume.empty() ? Copy::substitute : Copy::new_world;
        station_.context.report.set("mismatch", nullptr).set("terms", terms_);
        while (const std::unique_ptr<Tenure> tenure = stand_by(copy)) {
            if (lead(*tenure) == Serving::Ending::exit) break;
            station_.reopen_port();
            copy = Copy::replicated;
        }
        if (world_) station_.chronicle.end(*world_);
        return diverged_ || station_.host_lost_acts ? ExitStatus::failed : ExitStatus::fine;
    }

private:
    Serving::Ending lead(Tenure& tenure) {
        const Tick first = world_->tick();
        log_info("leading from tick ", first, ", in term ", tenure.first_record().term);
        if (Result<BanList> bans = tenure.inherited_bans() ? parse_bans(*tenure.inherited_bans()) : Error{}) {
            station_.bans = std::move(*bans);
            station_.save_bans([](const Status&) {});
        }
        const Serving::Ending ending = Serving(station_, *world_, setup_, &tenure).run();
        terms_.emplace_back()
            .set("term", tenure.first_record().term)
            .set("from_tick", first)
            .set("to_tick", world_->tick());
        station_.context.report.set("terms", terms_);
        return ending;
    }

    // Null if the process should end. Otherwise `world_` is the one to serve.
    std::unique_ptr<Tenure> stand_by(Copy copy) {
        Standby standby(
            *station_.cluster, station_.context.registry, *executor_, replica_options(),
            [this](const std::string& address) { return dial(address); }, copy);
        Replica& replica = standby.replica();
        if (copy == Copy::replicated) {
            replica.adopt(std::move(*world_), std::move(setup_));
            world_.reset();
        }
        while (replica.outcome() == Replica::Outcome::running && !stop_requested()) {
            if (std::unique_ptr<Tenure> tenure = standby.poll()) {
                if (replica.world() == nullptr) return tenure;
                auto [world, setup] = replica.take_world();
                world_.emplace(std::move(world));
                setup_ = std::move(setup);
                return tenure;
            }
            if (standby.world_has_ended()) {
                log_info("the leader has ended the world");
                break;
            }
            station_.attend(nullptr, replica.world() != nullptr ? replica.world()->tick() : 0, steady_time());
        }
        if (replica.world() != nullptr) report_world(*replica.world(), station_.context.report);
        replica.stop();
        if (replica.outcome() == Replica::Outcome::refused) throw BadInput("cannot stand by: " + replica.reason());
        return nullptr;
    }

    ReplicaOptions replica_options() {
        ReplicaOptions options;
        options.on_join = [this](const World& world, const Setup& setup) {
            world_.reset();
            station_.chronicle.begin(world, setup);
        };
        options.on_tick = [this](const World& world, const TickInputs& inputs, uint64_t hash) {
            station_.chronicle.add(world, inputs, hash);
        };
        options.on_drop = [this](const World& world) { station_.chronicle.end(world); };
        options.on_mismatch = [this](const Evidence& evidence) {
            diverged_ = true;
            const std::string& folder = station_.options.failover.evidence;
            keep_evidence(station_.context, *executor_, evidence, folder.empty() ? "evidence" : folder, true);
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
        const std::optional<ServerKey>& key = station_.entrance.key;
        return key ? securer_with(*key, {TokenKind::replica, "standby"})(std::move(*plain)) : std::move(*plain);
    }

    Station& station_;
    std::unique_ptr<Executor> executor_;
    Setup setup_;
    std::optional<World> world_;  // the one that it serves, or would if the cluster had none
    std::vector<JsonObject> terms_;
    bool diverged_ = false;
};

}  // namespace

ExitStatus serve_in_cluster(Station& station, OpenedWorld opened) {
    return ClusterMember(station, std::move(opened)).run();
}

}  // namespace borough::cli
