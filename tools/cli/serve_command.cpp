#include <algorithm>
#include <cmath>

#include "server/host/real_time.hpp"
#include "server/ops/log.hpp"
#include "tools/cli/serve_history.hpp"
#include "tools/cli/serve_network.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/world_options.hpp"
#include "tools/output/output_file.hpp"

namespace borough::cli {
namespace {

ServerSettings server_settings(const scenario::NetSettings& net) {
    if (const uint32_t most = max_udp_peers - spare_connections; net.max_clients > most) {
        throw BadInput(joined("net.max_clients is ", net.max_clients, ", and one server takes at most ", most));
    }
    return {net.max_clients, Metres{saturate(std::llround(net.view_radius * fixed_one))}, net.kbit_per_client};
}

void report_serving(const Server& server, const RealTimeReport& timing, JsonObject& report) {
    report_world(server.world(), report);
    JsonObject tick_ms;
    tick_ms.set("p50", timing.tick_times.milliseconds(0.5)).set("p99", timing.tick_times.milliseconds(0.99));
    tick_ms.set("max", timing.tick_times.milliseconds(1));
    const ServerCounts counts = server.counts();
    report.set("late_ticks", timing.late_ticks).set("tick_ms", tick_ms);
    report.set("joins", counts.joins).set("refusals", counts.refusals).set("bad_messages", counts.bad_messages);
    report.set("snapshots", counts.snapshots)
        .set("records", counts.records)
        .set("deferred_records", counts.deferred_records);
}

class ServeCommand : public Subcommand {
public:
    void declare(Options& options) override {
        world_.declare(options);
        listen_.declare(options);
        options.whole("--ticks N", ticks_, 0, UINT32_MAX, "Stop after this many ticks; by default, at Ctrl-C");
        options.text("--ready-file FILE", ready_file_, "Write the address here, as JSON, once clients can connect");
        options.text("--resume RECORDING", resume_, "Go on from a recording's last tick");
        declare_recording(options, recording_);
    }

    ExitStatus run(Context& context) override {
        const Entrance entrance = check_entrance(listen_);
        const std::vector<std::string> outputs{ready_file_, recording_.path};
        OpenedWorld opened =
            resume_.empty() ? open_world(context, world_, outputs) : resume_world(context, resume_, world_, outputs);
        World& world = opened.world;
        const ServerSettings settings = server_settings(opened.net);
        Doorkeeper* door = nullptr;
        const auto on_refusal = [&door](const std::string& address, const Goodbye& goodbye) {
            door->note_refusal(address, goodbye, steady_time());
        };
        const UdpListener listener = open_entrance(entrance, settings, {.on_refusal = on_refusal});
        Server server(world, opened.setup, *listener.transport, settings);
        door = &server.door();
        ServeHistory history(context, server, opened.setup, recording_);

        catch_stop_signals();
        if (!ready_file_.empty())
            write_whole_file(ready_file_, JsonObject().set("udp", listener.address.text()).text() + "\n");
        log_info("listening on ", listener.address.text(), " (UDP) at ", world.tick_rate(),
                 " ticks a second; Ctrl-C stops");
        const uint64_t last_tick = std::min<uint64_t>(uint64_t{world.tick()} + ticks_, UINT32_MAX);
        WallClock clock;
        const RealTimeReport timing =
            run_in_real_time(server, clock, [&] { return world.tick() >= last_tick || stop_requested(); });

        report_serving(server, timing, context.report);
        history.finish(context);
        context.say(joined("stopped at tick ", world.tick(), " with ", timing.late_ticks, " late; a tick took ",
                           timing.tick_times.milliseconds(0.5), " ms as a rule and ", timing.tick_times.milliseconds(1),
                           " at most"));
        return ExitStatus::fine;
    }

private:
    WorldOptions world_;
    ListenOptions listen_;
    uint32_t ticks_ = UINT32_MAX;
    std::string ready_file_;
    std::string resume_;
    RecordOptions recording_;
};

}  // namespace

void add_serve(Subcommands& commands) {
    commands.add<ServeCommand>("serve", "Run a world in real time for UDP clients");
}

}  // namespace borough::cli
