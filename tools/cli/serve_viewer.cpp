#include "tools/cli/serve_viewer.hpp"

#include "server/ops/log.hpp"
#include "tools/viewer/live_session.hpp"

namespace borough::cli {
namespace {

constexpr size_t max_mismatches_on_page = 3;

std::string own_address(Address bound) { return (bound.host == 0 ? Address::loopback(bound.port) : bound).text(); }

// A mismatch stays on show after its replica has gone.
std::vector<JsonObject> replica_verdicts(const ReplicaHub& hub) {
    std::vector<JsonObject> verdicts;
    const auto add = [&verdicts](const std::string& name, const std::string& verdict, bool good) {
        verdicts.emplace_back().set("name", name).set("verdict", verdict).set("good", good);
    };
    for (const ReplicaProgress& each : hub.progress())
        add(each.name, each.confirmed == 0 ? "joining" : joined("agrees to tick ", each.confirmed), true);
    const std::span<const HubTotals::Mismatch> mismatches = hub.totals().first_mismatches;
    for (const HubTotals::Mismatch& each : mismatches.first(std::min(mismatches.size(), max_mismatches_on_page)))
        add(each.name, joined("differed at tick ", each.tick), false);
    if (mismatches.size() > max_mismatches_on_page) add("mismatches", joined(hub.totals().mismatches), false);
    return verdicts;
}

}  // namespace

ServeViewer::ServeViewer(http::Server& http, const Entrance& entrance)
    : pages_(http, viewer::live_sessions(
                       {.addresses = own_address(entrance.address), .key = entrance.key, .window = &window_})) {}

void ServeViewer::after_tick(const World& world, uint64_t hash, const ReplicaHub& hub, Time tick_time) {
    window_.report(world, hash, [&] {
        JsonObject server;
        server.set("tick_ms", std::chrono::duration<double, std::milli>(tick_time).count());
        return server.set("replicas", replica_verdicts(hub));
    });
}

}  // namespace borough::cli
