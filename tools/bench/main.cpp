// CPU time per entity and tick, on one thread with the hash, beside DetourCrowd in interleaved rounds of one run.

#include <cstdio>
#include <ctime>

#include "sim/city/city.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/vector/targets.hpp"
#include "sim/world/appearance.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"
#include "tools/bench/detour_peer.hpp"
#include "tools/scenario/scenario.hpp"

namespace borough::bench {
namespace {

constexpr int rounds = 9;
constexpr int warm_up_seconds = 60;
constexpr int ticks_per_round = 240;
constexpr int peer_warm_up_updates = 30;
constexpr int peer_updates_per_round = 10;
constexpr float peer_dt = 1.0F / 30;

template <class F>
double cpu_nanoseconds_each(int times, F work) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < times; ++i) work();
    return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / times;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// Only those that are outdoors and not parked count.
double moving_entities(const World& world) {
    const Appearances appearances(world.registry());
    std::vector<Appearance> shown;
    appearances.collect(world, shown);
    const Columns<const Body> bodies = world.table<Body>();
    double count = 0;
    for (Slot slot = 0; slot < bodies.size(); ++slot) {
        if (bodies.has(slot) && !bodies[&Body::indoors][slot] && bodies[&Body::kind][slot] != BodyKind::intangible &&
            appearances.activities()[shown[slot].activity] != "parked")
            ++count;
    }
    return count;
}

struct Series {
    std::string name;
    std::vector<double> nanoseconds;
    std::vector<double> ratios;

    void add(double own, double peer) {
        nanoseconds.push_back(own);
        ratios.push_back(peer / own);
    }
    void print() const {
        const auto [least, most] = std::minmax_element(ratios.begin(), ratios.end());
        std::printf("  %-28s %8.1f ns  %6.1f times the peer (rounds: %.1f to %.1f)\n", name.c_str(),
                    median(nanoseconds), median(ratios), *least, *most);
    }
};

void measure(const Registry& registry, const std::string& path, DetourPeer& peer) {
    scenario::Loaded loaded = scenario::load_scenario(registry, {.path = path});
    if (!loaded.world) throw BadInput(loaded.mistakes[0].where() + ": " + loaded.mistakes[0].message);
    World& world = *loaded.world;
    TickInputs inputs;
    const auto tick = [&] {
        inputs.commands.clear();
        add_events(loaded.setup, world.tick() + 1, inputs);
        step(world, inputs);
        hash_of(world);
    };
    while (world.tick() < warm_up_seconds * world.tick_rate()) tick();
    if (moving_entities(world) == 0) throw BadInput(path + " has no entities to measure");

    const std::vector<std::string_view> targets = vector_targets();
    Series best{"Borough, " + std::string(targets.front())};
    Series plain{"Borough, " + std::string(targets.back())};
    std::vector<double> peer_times;
    for (int round = 0; round < rounds; ++round) {
        peer_times.push_back(cpu_nanoseconds_each(peer_updates_per_round, [&] { peer.update(peer_dt); }) /
                             DetourPeer::agents);
        use_vector_target(targets.front());
        best.add(cpu_nanoseconds_each(ticks_per_round, tick) / moving_entities(world), peer_times.back());
        use_vector_target(targets.back());
        plain.add(cpu_nanoseconds_each(ticks_per_round, tick) / moving_entities(world), peer_times.back());
    }
    use_vector_target("");
    std::printf("%s: %.0f entities; CPU time per entity and tick, the median of %d rounds\n", path.c_str(),
                moving_entities(world), rounds);
    std::printf("  %-28s %8.1f ns  (%d agents at %.2f m/s)\n", "DetourCrowd", median(peer_times), DetourPeer::agents,
                peer.mean_speed());
    best.print();
    plain.print();
}

}  // namespace
}  // namespace borough::bench

int main(int argc, char** argv) {
    using namespace borough;
    if (argc < 2 || argv[1][0] == '-') {
        std::fputs("usage: borough_bench SCENARIO...\n", stderr);
        return 2;
    }
    try {
        const Registry registry = city_registry();
        bench::DetourPeer peer;
        for (int i = 0; i < bench::peer_warm_up_updates; ++i) peer.update(bench::peer_dt);
        for (int i = 1; i < argc; ++i) bench::measure(registry, argv[i], peer);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 2;
    }
    return 0;
}
