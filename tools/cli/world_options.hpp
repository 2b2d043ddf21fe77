#pragma once

// How `serve`, `run` and `check` get their world.

#include "sim/world/inputs.hpp"
#include "sim/world/world.hpp"
#include "tools/cli/subcommand.hpp"
#include "tools/scenario/net_settings.hpp"

namespace borough::cli {

struct WorldOptions {
    std::string scenario;  // the built-in city if empty
    std::string map;
    std::optional<uint64_t> seed;
    uint32_t threads = 0;
    std::vector<std::string> settings;

    // SCENARIO, --map, --seed, --threads and --set.
    void declare(Options& options, bool needs_scenario = false);
};

// --threads, for make_executor().
void declare_threads(Options& options, uint32_t& threads);

struct OpenedWorld {
    std::unique_ptr<Executor> executor;
    Setup setup;
    scenario::NetSettings net;
    World world;  // at tick 0, and holds the map
};

// Reads the scenario, bakes or loads the map, and sets the world up. Prints every mistake and throws BadInput if
// there are any, or if one of `outputs` would overwrite the scenario, the map or another of them.
OpenedWorld open_world(Context& context, const WorldOptions& options, const std::vector<std::string>& outputs = {});

// The map of a scenario or of a GeoJSON file, with mistakes reported in the same way.
std::shared_ptr<const Map> open_level(Context& context, const std::string& path, std::optional<Side> drive_on);

// Entities that are not indoors, by their prefab's kind.
struct EntityCounts {
    uint32_t total = 0;
    uint32_t pedestrians = 0;
    uint32_t dogs = 0;
    uint32_t cars = 0;
    uint32_t patrollers = 0;
    uint32_t players = 0;
    uint32_t indoors = 0;  // not in the total
};

EntityCounts count_entities(const World& world);

// Sets `ticks`, `hash`, `entities` and `systems`.
void report_world(const World& world, JsonObject& report);

}  // namespace borough::cli
