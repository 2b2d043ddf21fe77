#include <utility>

#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "server/app/replica_loop.hpp"
#include "server/replication/replica.hpp"
#include "sim/state/digest.hpp"
#include "tools/bisect/worker_protocol.hpp"
#include "tools/cli/network_options.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"

namespace borough::cli {
namespace {

class ReplicaCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("--connect HOST:PORT", server_, "The server (127.0.0.1:7777)");
        declare_credentials(options, credentials_);
        options.text("--evidence DIR", evidence_, "Where a folder is made for each mismatch (evidence)");
        options.flag("--keep-going", keep_going_, "After a mismatch, load the server's world again and carry on");
        options.whole("--ticks N", ticks_, 1, UINT32_MAX, "Stop after checking this many (never)");
        declare_recording(options, recording_);
        declare_threads(options, threads_);
    }

    ExitStatus run(Context& context) override {
        context.report.set("ticks_checked", 0).set("mismatch", nullptr);
        const std::unique_ptr<Executor> executor = make_executor(threads_);
        reserve_output(context, recording_);
        writer_.emplace(in_real_time(recording_));
        catch_stop_signals();
        Replica replica(context.registry, *executor, replica_options(context, *executor));
        run_replica(replica, ticks_);
        report_recording(context, *writer_);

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
        ReplicaOptions options = replica_of(server_, credentials_);
        options.keep_going = keep_going_;
        options.simulators = process_simulators(context.shared_options, threads_);
        options.on_join = [this, &context](const World& world, const Setup& setup) {
            if (!std::exchange(has_joined_, true)) context.report.set("first_tick", world.tick());
            writer_->begin(world, setup);
        };
        options.on_tick = [this, &context](const World& world, const TickInputs& inputs, uint64_t hash) {
            context.report.set("last_tick", world.tick()).set("hash", hash_text(hash));
            writer_->add(world, inputs, hash);
        };
        options.on_drop = [this](const World& world) { writer_->end(world); };
        options.on_mismatch = [this, &context, &executor](const Evidence& evidence) {
            report_mismatch(context, executor, evidence, evidence_, ++mismatches_ == 1);
        };
        return options;
    }

    std::string server_ = "127.0.0.1:7777";
    ClientCredentials credentials_;
    std::string evidence_ = "evidence";
    bool keep_going_ = false;
    std::optional<uint64_t> ticks_;
    RecordOptions recording_;
    uint32_t threads_ = 0;

    std::optional<RecordingWriter> writer_;
    bool has_joined_ = false;
    uint32_t mismatches_ = 0;
};

}  // namespace

void add_replica(Subcommands& commands) {
    commands.add<ReplicaCommand>("replica", "Make a server's world again from its inputs, and check each tick's hash");
}

}  // namespace borough::cli
