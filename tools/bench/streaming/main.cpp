// What players cost: in bytes, or with --cost in the server's time and memory.
// There are net.max_clients of them: 32, or 1,000 with --cost, unless it is given.
// With --plain the bytes are those of a server with no key. With --join it times a newcomer.
// With --tail there are none, and it gives the slowest ticks against the median.

#include <cmath>
#include <cstdio>

#include "content/bake/bake.hpp"
#include "content/scenario/scenario.hpp"
#include "protocol/io/log.hpp"
#include "sim/city/city.hpp"
#include "sim/world/step.hpp"
#include "tools/bench/measuring.hpp"
#include "tools/bench/streaming/measures.hpp"

namespace borough::bench {
namespace {

constexpr uint32_t settling_seconds = 30;

int run(std::vector<std::string> words) {
    constexpr std::array modes{"--cost", "--join", "--plain", "--tail"};
    std::string mode;
    if (!words.empty() && std::ranges::count(modes, words[0]) > 0) {
        mode = words[0];
        words.erase(words.begin());
    }
    const std::string usage = "usage: bench_streaming [--cost | --join | --plain | --tail] SCENARIO [KEY=VALUE]...";
    if (words.empty()) throw BadInput(usage);
    for (const std::string& word : words) {
        if (word.starts_with('-')) throw BadInput(joined(in_quotes(word), " is unknown or out of place\n", usage));
    }
    const std::string path = std::exchange(words[0], mode == "--cost" ? "net.max_clients=1000" : "net.max_clients=32");

    Registry registry = city_registry();
    double step_began = 0;
    registry.system_before("neighbours", "stopwatch", [&](World&) { step_began = cpu_seconds(); });
    const TimedExecutor executor;
    scenario::Loaded loaded = scenario::load_scenario(
        registry, {.path = path, .settings = words, .cache_folder = bake::default_cache_folder()}, executor);
    for (const scenario::Diagnostic& mistake : loaded.mistakes)
        std::fprintf(stderr, "%s: %s\n", mistake.where().c_str(), mistake.message.c_str());
    if (!loaded.world) return 2;

    World& world = *loaded.world;
    settle(world, loaded.setup, settling_seconds);
    const ServerSettings settings{loaded.net.max_clients,
                                  {saturate(std::llround(loaded.net.view_radius * fixed_one))},
                                  loaded.net.kbit_per_client};
    if (mode == "--cost") return measure_cost(world, loaded.setup, settings, step_began, executor);
    if (mode == "--join") return measure_joining(world, loaded.setup, settings);
    if (mode == "--tail") return measure_tail(world, loaded.setup, settings);
    return measure_bandwidth(world, loaded.setup, settings, mode != "--plain");
}

}  // namespace

void settle(World& world, const Setup& setup, uint32_t seconds) {
    for (uint32_t left = seconds * world.tick_rate(); left > 0; --left) {
        TickInputs inputs;
        add_events(setup, world.tick() + 1, inputs);
        step(world, inputs);
    }
}

}  // namespace borough::bench

int main(int argc, char** argv) {
    borough::set_log_level(borough::LogLevel::warning);
    try {
        return borough::bench::run({argv + 1, argv + argc});
    } catch (const borough::BadInput& problem) {
        std::fprintf(stderr, "%s\n", problem.what());
        return 2;
    }
}
