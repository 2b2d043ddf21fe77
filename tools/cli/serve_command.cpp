#include <cmath>

#include "server/ops/log.hpp"
#include "tools/cli/resume.hpp"
#include "tools/cli/serve_cluster.hpp"
#include "tools/cli/serving.hpp"
#include "tools/cli/subcommands.hpp"

namespace borough::cli {
namespace {

ServerSettings server_settings(const scenario::NetSettings& net) {
    if (const uint32_t most = max_udp_peers - spare_connections; net.max_clients > most) {
        throw BadInput(joined("net.max_clients is ", net.max_clients, ", and one server takes at most ", most));
    }
    return {net.max_clients, Metres{saturate(std::llround(net.view_radius * fixed_one))}, net.kbit_per_client};
}

void serve_alone(Station& station, OpenedWorld& opened) {
    Serving(station, opened.world, opened.setup, nullptr).run();
    station.chronicle.end(opened.world);
    const RealTimeReport& timing = station.timing;
    station.context.say(joined("stopped at tick ", opened.world.tick(), " with ", timing.late_ticks,
                               " late; a tick took ", timing.tick_times.milliseconds(0.5), " ms as a rule and ",
                               timing.tick_times.milliseconds(1), " at most"));
}

class ServeCommand : public Subcommand {
public:
    void declare(Options& options) override { options_.declare(options); }

    ExitStatus run(Context& context) override {
        Station station(context, options_);
        const std::vector<std::string> outputs{options_.ready_file, options_.recording.path, options_.ban_file};
        OpenedWorld opened = options_.resume.empty() ? open_world(context, options_.world, outputs)
                                                     : resume_world(context, options_.resume, options_.world, outputs);
        const ServerSettings settings = server_settings(opened.net);
        if (!station.cluster) station.open_game_door();
        // A standby records the leader's world, not this one.
        if (!station.cluster) station.chronicle.begin(opened.world, opened.setup);
        station.open(settings);
        if (station.cluster) return serve_in_cluster(station, std::move(opened));
        serve_alone(station, opened);
        return station.host_lost_acts ? ExitStatus::failed : ExitStatus::fine;
    }

private:
    ServeOptions options_;
};

}  // namespace

void add_serve(Subcommands& commands) {
    commands.add<ServeCommand>("serve", "Run a world in real time for UDP clients");
}

}  // namespace borough::cli
