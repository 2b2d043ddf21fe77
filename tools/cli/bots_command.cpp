#include <random>

#include "protocol/io/log.hpp"
#include "server/app/credentials.hpp"
#include "tools/bots/bots.hpp"
#include "tools/cli/subcommands.hpp"

namespace borough::cli {
namespace {

// Each run has accounts of its own, so that the bots of two runs do not replace each other.
std::function<std::string(uint32_t)> token_minter(ServerKey key) {
    return [key = std::move(key), run = std::random_device()()](uint32_t number) {
        return token_text(mint_token(key, {{.account = joined("bot-", run, "-", number)}}).or_throw());
    };
}

class BotsCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("--connect HOST:PORT", settings_.address,
                     "The server, or several with commas; 127.0.0.1:7777 by default");
        options.whole("--count N", settings_.count, 1, 4096, "How many bots; 1 by default");
        options.number("--seconds S", settings_.seconds, 0.1, 1e7, "How long they play; 10 by default");
        options.number("--loss SHARE", settings_.loss, 0, 1, "Drop this share of the datagrams, each way");
        options.number("--delay MS", settings_.delay_ms, 0, 2000, "Delay each datagram, each way");
        options.number("--jitter MS", settings_.jitter_ms, 0, 2000, "Delay each by up to this much more");
        options.flag("--fight", settings_.fight, "Run, jump, shoot, bother people and take cars");
        options.text("--key-file FILE", key_file_, "The server's key, if it has one");
    }

    ExitStatus run(Context& context) override {
        if (!key_file_.empty()) settings_.token_for = token_minter(load_key(key_file_));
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
        context.report.set("reconnects", report.reconnects).set("failures", failures);
        JsonObject deeds;
        for (const auto& [deed, count] : report.deeds) deeds.set(deed, count);
        context.report.set("deeds", deeds);

        context.say(joined(report.connected, " of ", settings_.count, " bots played, and ", report.disconnected,
                           " were cut off"));
        if (report.connected > 0) {
            context.say(joined(report.snapshots, " snapshots, ", report.snapshot_mismatches, " mismatches, ",
                               report.corrections, " corrections"));
            context.say(joined("each saw ", with_decimals(report.entities_in_view, 0), " entities at ",
                               with_decimals(report.kbit_per_client, 1),
                               " kbit/s; dogs seen on a lead: ", report.dogs_on_lead));
        }
        for (const auto& [deed, count] : report.deeds) context.say(joined("  ", deed, ": ", count));
        return report.failures.empty() && report.snapshot_mismatches == 0 ? ExitStatus::fine : ExitStatus::failed;
    }

private:
    bots::Settings settings_;
    std::string key_file_;
};

}  // namespace

void add_bots(Subcommands& commands) {
    commands.add<BotsCommand>("bots", "Connect real clients that walk about, or fight");
}

}  // namespace borough::cli
