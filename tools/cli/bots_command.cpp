#include "server/ops/log.hpp"
#include "tools/bots/bots.hpp"
#include "tools/cli/subcommands.hpp"

namespace borough::cli {
namespace {

class BotsCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("--connect HOST:PORT", settings_.address, "The server; 127.0.0.1:7777 by default");
        options.whole("--count N", settings_.count, 1, 4096, "How many bots; 1 by default");
        options.number("--seconds S", settings_.seconds, 0.1, 1e7, "How long they play; 10 by default");
        options.number("--loss SHARE", settings_.loss, 0, 1, "Drop this share of the datagrams, each way");
        options.number("--delay MS", settings_.delay_ms, 0, 2000, "Delay each datagram, each way");
        options.number("--jitter MS", settings_.jitter_ms, 0, 2000, "Delay each by up to this much more");
    }

    ExitStatus run(Context& context) override {
        catch_stop_signals();
        const bots::Report report = bots::run(settings_, stop_requested);
        if (report.bad_address) throw BadInput("--connect: " + report.failures.begin()->first);

        JsonObject failures;
        for (const auto& [cause, count] : report.failures) {
            log_error(count, " of ", settings_.count, " bots: ", cause);
            failures.set(cause, count);
        }
        context.report.set("connected", report.connected).set("disconnected", report.disconnected);
        context.report.set("snapshots", report.snapshots).set("snapshot_mismatches", report.snapshot_mismatches);
        context.report.set("entities_in_view", report.entities_in_view).set("dogs_on_lead", report.dogs_on_lead);
        context.report.set("kbit_per_client", report.kbit_per_client).set("corrections", report.corrections);
        context.report.set("round_trip_ms", report.round_trip_ms).set("metres_walked", report.metres_walked);
        context.report.set("failures", failures);

        context.say(joined(report.connected, " of ", settings_.count, " bots played, and ", report.disconnected,
                           " were cut off"));
        if (report.connected > 0) {
            context.say(joined(report.snapshots, " snapshots, ", report.snapshot_mismatches, " mismatches, ",
                               report.corrections, " corrections"));
            context.say(joined("each saw ", with_decimals(report.entities_in_view, 0), " entities at ",
                               with_decimals(report.kbit_per_client, 1),
                               " kbit/s; dogs seen on a lead: ", report.dogs_on_lead));
        }
        return report.failures.empty() && report.snapshot_mismatches == 0 ? ExitStatus::fine : ExitStatus::failed;
    }

private:
    bots::Settings settings_;
};

}  // namespace

void add_bots(Subcommands& commands) { commands.add<BotsCommand>("bots", "Connect real clients that walk about"); }

}  // namespace borough::cli
