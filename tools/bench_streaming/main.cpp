// What snapshots cost in bytes and in the server's time: bench_streaming SCENARIO [KEY=VALUE]...
// net.max_clients players (32 unless it is given) walk on a simulated link, so the bytes are the same on any machine.

#include <cmath>
#include <cstdio>
#include <ctime>

#include "client-sdk/src/session.hpp"
#include "protocol/transport/memory_network.hpp"
#include "server/host/server.hpp"
#include "server/ops/log.hpp"
#include "sim/city/city.hpp"
#include "tools/bake/bake.hpp"
#include "tools/scenario/scenario.hpp"

namespace borough {
namespace {

constexpr uint32_t crowd_settling_seconds = 30;
constexpr uint32_t joining_seconds = 10;
constexpr uint32_t measured_seconds = 30;
constexpr LinkFaults bench_link{.loss = 0.02, .delay = std::chrono::milliseconds(50)};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Observers are told just before the snapshots are made.
struct SnapshotTimer : TickObserver {
    void after_tick(const World&, const TickInputs&, uint64_t) override { began = cpu_seconds(); }
    double began = 0;
};

struct Walkers {
    void update(Time now, Tick tick, uint32_t tick_rate) {
        for (Slot i = 0; i < all.size(); ++i) {
            Random random(1, (tick + 7 * i) / (5 * tick_rate), {i, 1}, "bench.walk");
            all[i]->set_input({.direction = static_cast<float>(random.below(628)) / 100, .pace = sdk::walk});
            all[i]->update(now);
        }
    }
    double total(uint64_t sdk::Stats::*count) const {
        uint64_t sum = 0;
        for (const auto& client : all) sum += client->stats().*count;
        return static_cast<double>(sum);
    }

    std::vector<std::unique_ptr<sdk::Session>> all;
};

int measure_streaming(World& world, const Setup& setup, const scenario::NetSettings& net) {
    const uint32_t rate = world.tick_rate();
    const ServerSettings settings{net.max_clients, Metres{saturate(std::llround(net.view_radius * fixed_one))},
                                  net.kbit_per_client};
    MemoryNetwork network(1, bench_link);
    const std::unique_ptr<Transport> transport = network.listen(transport_limits(settings));
    Server server(world, setup, *transport, settings);
    SnapshotTimer timer;
    server.add_observer(timer);
    Walkers walkers;
    Time now{};
    const auto run = [&](uint32_t seconds) {
        double spent = 0;
        for (uint32_t tick = 0; tick < seconds * rate; ++tick) {
            for (int frame = 0; frame < 2; ++frame) {
                now += Time(std::chrono::seconds(1)) / (2 * rate);
                walkers.update(now, world.tick(), rate);
            }
            const double polling_began = cpu_seconds();
            server.poll(now);
            spent += cpu_seconds() - polling_began;
            server.tick(now);
            spent += cpu_seconds() - timer.began;
        }
        return spent;
    };
    run(crowd_settling_seconds);
    for (uint32_t i = 0; i < net.max_clients; ++i)
        walkers.all.push_back(std::make_unique<sdk::Session>(network.connect()));
    run(joining_seconds);

    const ServerCounts before = server.counts();
    const uint64_t bytes_before = transport->traffic().sent_bytes;
    const double spent = run(measured_seconds);
    const ServerCounts after = server.counts();
    const auto snapshots = static_cast<double>(after.snapshots - before.snapshots);
    const auto records = static_cast<double>(after.records - before.records);
    const auto bytes = static_cast<double>(transport->traffic().sent_bytes - bytes_before);
    const double mismatches = walkers.total(&sdk::Stats::snapshot_mismatches);
    std::printf("%u players, 100 ms round trip, 2%% loss, %u s\n", after.players, measured_seconds);
    std::printf("entities in a snapshot        %8.1f\n", records / snapshots);
    std::printf("kbit/s a player, all headers  %8.1f\n", bytes / 125 / measured_seconds / net.max_clients);
    std::printf("updates put off by the budget %8.0f\n",
                static_cast<double>(after.deferred_records - before.deferred_records));
    std::printf("server us a player and tick   %8.1f (no sockets)\n", spent * 1e6 / snapshots);
    std::printf("mismatches                    %8.0f\n", mismatches);
    return mismatches == 0 && after.players == net.max_clients ? 0 : 1;
}

}  // namespace
}  // namespace borough

int main(int argc, char** argv) {
    using namespace borough;
    if (argc < 2 || argv[1][0] == '-') {
        std::fputs("usage: bench_streaming SCENARIO [KEY=VALUE]...\n", stderr);
        return 2;
    }
    set_log_level(LogLevel::warning);
    std::vector<std::string> settings(argv + 2, argv + argc);
    settings.insert(settings.begin(), "net.max_clients=32");
    const Registry registry = city_registry();
    scenario::Loaded loaded = scenario::load_scenario(
        registry, {.path = argv[1], .settings = settings, .cache_folder = bake::default_cache_folder()});
    for (const scenario::Remark& mistake : loaded.mistakes)
        std::fprintf(stderr, "%s: %s\n", mistake.where().c_str(), mistake.message.c_str());
    return loaded.world ? measure_streaming(*loaded.world, loaded.setup, loaded.net) : 2;
}
