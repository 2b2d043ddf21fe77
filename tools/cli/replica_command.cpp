#include <unistd.h>

#include <utility>

#include "protocol/transport/udp.hpp"
#include "server/ops/log.hpp"
#include "server/replicas/replica.hpp"
#include "sim/state/digest.hpp"
#include "tools/cli/credentials.hpp"
#include "tools/cli/evidence_keeper.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/executors/executors.hpp"

namespace borough::cli {
namespace {

using namespace std::chrono_literals;

class ReplicaCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("--connect HOST:PORT", server_, "The server (127.0.0.1:7777)");
        credentials_.declare(options);
        options.text("--evidence DIR", evidence_, "Where a folder is made for each mismatch (evidence)");
        options.flag("--keep-going", keep_going_, "After a mismatch, load the server's world again and carry on");
        options.whole("--ticks N", ticks_, 1, UINT32_MAX, "Stop after checking this many (never)");
        declare_recording(options, recording_);
        declare_threads(options, threads_);
    }

    ExitStatus run(Context& context) override {
        context.report.set("ticks_checked", 0).set("mismatch", nullptr);
        const std::unique_ptr<Executor> executor = make_executor(threads_);
        chronicle_.emplace(context, recording_);
        catch_stop_signals();
        Replica replica(context.registry, *executor, replica_options(context, *executor));
        follow(replica);

        using Outcome = Replica::Outcome;
        constexpr auto endings = names("", "stopped", "server_ended", "server_lost", "mismatch", "refused");
        context.report.set("ticks_checked", replica.ticks_checked())
            .set("mismatches", mismatches_)
            .set("joins", replica.joins())
            .set("ended", endings[static_cast<size_t>(replica.outcome())]);
        if (replica.outcome() == Outcome::refused) {
            const std::string why = joined("cannot follow ", in_quotes(server_), ": ", replica.reason());
            if (mismatches_ == 0) throw BadInput(why);
            log_error(why);
        }
        if (replica.outcome() == Outcome::lost) log_warning("the server has gone without a word");
        context.say(joined("checked ", replica.ticks_checked(), " ticks: ",
                           mismatches_ == 0 ? "all agree with the server" : joined(mismatches_, " did not agree")));
        return mismatches_ == 0 ? ExitStatus::fine : ExitStatus::failed;
    }

private:
    ReplicaOptions replica_options(Context& context, const Executor& executor) {
        const Address address = Address::resolve(server_).or_throw();
        ReplicaOptions options;
        options.dial = [address, secure = securer_for(credentials_, {TokenKind::replica, "replica"})] {
            return secure(connect_udp(address, {.limits = {.timeout = 5s}}).or_throw());
        };
        options.id = static_cast<uint64_t>(steady_time().count()) << 22 ^ static_cast<uint64_t>(getpid());
        options.keep_going = keep_going_;
        options.on_join = [this, &context](const World& world, const Setup& setup) {
            if (!std::exchange(has_joined_, true)) context.report.set("first_tick", world.tick());
            chronicle_->begin(world, setup);
        };
        options.on_tick = [this, &context](const World& world, const TickInputs& inputs, uint64_t hash) {
            context.report.set("last_tick", world.tick()).set("hash", hash_text(hash));
            chronicle_->add(world, inputs, hash);
        };
        options.on_drop = [this](const World& world) { chronicle_->end(world); };
        options.on_mismatch = [this, &context, &executor](const Evidence& evidence) {
            keep_evidence(context, executor, evidence, evidence_, ++mismatches_ == 1);
        };
        return options;
    }

    void follow(Replica& replica) const {
        Time next_status = steady_time() + 10s;
        while (replica.outcome() == Replica::Outcome::running) {
            replica.wait(20ms);
            const Time now = steady_time();
            replica.poll(now);
            // With no world it is still joining, or waiting for the server's side of a mismatch.
            const bool enough = ticks_ && replica.ticks_checked() >= *ticks_ && (replica.world() != nullptr);
            if (stop_requested() || enough) replica.stop();
            if (now < next_status || replica.world() == nullptr) continue;
            next_status = now + 10s;
            log_info("agrees at tick ", replica.world()->tick(), ", ", replica.behind(), " behind; ",
                     replica.ticks_checked(), " checked");
        }
        for (const Time until = steady_time() + 500ms; !replica.hung_up() && steady_time() < until;) {
            replica.poll(steady_time());
            replica.wait(5ms);
        }
    }

    std::string server_ = "127.0.0.1:7777";
    Credentials credentials_;
    std::string evidence_ = "evidence";
    bool keep_going_ = false;
    std::optional<uint64_t> ticks_;
    RecordOptions recording_;
    uint32_t threads_ = 0;

    std::optional<Chronicle> chronicle_;
    bool has_joined_ = false;
    uint32_t mismatches_ = 0;
};

}  // namespace

void add_replica(Subcommands& commands) {
    commands.add<ReplicaCommand>("replica", "Make a server's world again from its inputs, and check each tick's hash");
}

}  // namespace borough::cli
