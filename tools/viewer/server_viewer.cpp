#include "tools/viewer/server_viewer.hpp"

#include "protocol/io/log.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/movement/effort.hpp"
#include "tools/viewer/live_session.hpp"
#include "tools/viewer/pages.hpp"

namespace borough::viewer {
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

// Clients are not told the names of a game's actions, so only the server's own page has them.
std::vector<JsonObject> game_buttons(const World& world) {
    std::vector<JsonObject> buttons;
    const auto add = [&buttons](std::string_view name, int number) {
        buttons.emplace_back().set("name", name).set("number", number);
    };
    for (const GameButton& button : world.registry().buttons())
        add(button.name, std::countr_zero(button.bit / first_game_button));
    const Columns<const Ability> abilities = world.table<Ability>();
    for (uint32_t row = 0; row < abilities.size(); ++row)
        add(abilities[&Ability::name][row].view(), abilities[&Ability::button][row]);
    return buttons;
}

struct ServerViewer {
    ServerViewer(http::Server& http, const ListenPoint& at)
        : pages(http, live_sessions({.addresses = own_address(at.address), .key = at.key, .window = &window})) {}

    ServerWindow window;
    Pages pages;
};

}  // namespace

ServerHooks::TickListener open_server_viewer(http::Server& http, const ListenPoint& listen_point) {
    const auto viewer = std::make_shared<ServerViewer>(http, listen_point);
    return [viewer](const World& world, uint64_t hash, const ReplicaHub& hub, Time tick_time) {
        viewer->window.report(world, hash, [&] {
            JsonObject server;
            server.set("tick_ms", std::chrono::duration<double, std::milli>(tick_time).count());
            return server.set("buttons", game_buttons(world)).set("replicas", replica_verdicts(hub));
        });
    };
}

}  // namespace borough::viewer
