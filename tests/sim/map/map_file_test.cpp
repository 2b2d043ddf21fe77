#include <doctest/doctest.h>

#include <fstream>

#include "sim/core/random.hpp"
#include "sim/map/paths.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

// Baked by the first release, and never to be baked again: a signalled crossroads, a bridge, a house and a yard.
Bytes stored_map() {
    std::ifstream file(source_dir() / "tests/sim/map/format-1.map", std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string complaint(Bytes bytes) {
    const auto map = Map::decode(std::move(bytes));
    return map ? "none" : map.error().message;
}

}  // namespace

TEST_CASE("a stored map of format 1 opens whole") {
    const auto map = Map::decode(stored_map()).or_throw();
    std::string rows;
    Map::for_each_table(*map, [&]<class T>(const Rows<T>& table) {
        if (!table.empty()) rows += std::string(T::label) + "=" + std::to_string(table.size()) + " ";
    });
    CHECK(rows ==
          "signals=8 lane_points=324 lane_links=32 conflicts=60 lanes=24 junctions=5 crossings=4 walk_nodes=86 "
          "walkways=182 doors=4 walls=14 ramps=2 prop_kinds=4 props=1 gateways=1 ring_points=4 rings=1 outlines=1 "
          "nav_edges=1520 nav_cells=360 skipped=1 ");
    CHECK(map->gateways.at(0).name.view() == "yard");
    CHECK(map->facts.drive_on == Side::left);
    CHECK(surface_at(*map, {20_m, 20_m}, 0) == Surface::indoors);
    CHECK(surface_at(*map, {-20_m, 1_m}, 0) == Surface::carriageway);
    CHECK(surface_at(*map, {30_m, 0_m}, 1) == Surface::pavement);

    PathFinder finder;
    const PathResult path = finder.find(*map, nearest_on_mesh(*map, {-20_m, 20_m}, 0, 1_m).value(),
                                        nearest_on_mesh(*map, {30_m, 0_m}, 1, 1_m).value(), 5000);
    REQUIRE(path.outcome == PathOutcome::found);
    CHECK(path.corners.back().level == 1);
}

TEST_CASE("a map that is cut short, changed or newer says so") {
    const Bytes sound = stored_map();
    for (const size_t size : {size_t{6}, map_header_size, sound.size() - 1})
        CHECK(complaint({sound.begin(), sound.begin() + static_cast<ptrdiff_t>(size)}) == "the baked map is cut short");
    const auto flipped = [&](size_t at) {
        Bytes bytes = sound;
        bytes[at] ^= 2;
        return complaint(bytes);
    };
    CHECK(flipped(0) == "it is not a baked map");
    CHECK(flipped(8) == "the baked map is in format 3, and this build reads format 1");
    CHECK(flipped(sound.size() / 2) == "the baked map is damaged: its checksum is wrong");
}

TEST_CASE("tables that break a promise are refused") {
    const MapData sound = *Map::decode(stored_map()).or_throw();
    const auto refuses = [&](void (*spoil)(MapData&), std::string_view words) {
        MapData data = sound;
        spoil(data);
        return complaint(Map::encode(data)).find(words) != std::string::npos;
    };
    CHECK(refuses([](MapData&) {}, "none"));
    CHECK(refuses([](MapData& map) { map.facts.high.x = map.facts.low.x; }, "no area"));
    CHECK(refuses([](MapData& map) { map.lanes[0].next.count = 0; }, "lane_links"));
    CHECK(refuses([](MapData& map) { map.lanes[1].points = map.lanes[0].points; }, "shared lane_points"));
    CHECK(refuses([](MapData& map) { map.lanes[0].length += 1_m; }, "not as long"));
    CHECK(refuses([](MapData& map) { map.lane_links.back().lane = Index<Lane>::at(map.lanes.size() - 1); }, "trap"));
    CHECK(refuses([](MapData& map) { map.lanes[0].outside = true; }, "an entrance is a turn"));
    CHECK(refuses([](MapData& map) { map.lanes[0].outside = map.lanes[1].outside = true; }, "one outside"));
    CHECK(refuses([](MapData& map) { map.lanes[0].restrictions.count = 1; }, "lanes.restrictions"));
    CHECK(refuses([](MapData& map) { map.omissions.push_back({.points = {0, 2}}); }, "omissions.points"));
    CHECK(refuses([](MapData& map) { map.conflicts[0].other = {0}; }, "conflict"));
    CHECK(refuses([](MapData& map) { map.signals[0].green = 500_s; }, "outlasts"));
    CHECK(refuses([](MapData& map) { map.walkways[0].back = {0}; }, "no way back"));
    CHECK(refuses([](MapData& map) { map.walkways[0].direction = -map.walkways[0].direction; }, "does not lead"));
    CHECK(refuses([](MapData& map) { map.walk_nodes[0].network += 1; }, "networks"));
    CHECK(refuses([](MapData& map) { map.nav_cells[0].edges.count = 2; }, "nav_edges"));
    CHECK(refuses([](MapData& map) { map.nav_cells[0].region += 1; }, "regions"));
    CHECK(refuses([](MapData& map) { map.doors[0].walkway = {}; }, "doors.walkway"));
}

TEST_CASE("a map with random bytes changed and a right checksum is refused, or is safe to search") {
    const Bytes sound = stored_map();
    Random random(1, 0, {}, "test.damage");
    PathFinder finder;
    int refused = 0;
    for (int i = 0; i < 400; ++i) {
        Bytes bytes = sound;
        bytes[random.below(bytes.size())] = static_cast<uint8_t>(random.next());
        seal_map(bytes);
        const auto map = Map::decode(bytes);
        refused += map ? 0 : 1;
        if (!map) continue;
        const auto from = nearest_on_mesh(**map, {-20_m, 20_m}, 0, 5_m);
        const auto to = nearest_on_mesh(**map, {30_m, -20_m}, 0, 5_m);
        if (from && to) CHECK(finder.find(**map, *from, *to, 300).cells_spent <= 300);
    }
    CHECK(refused > 100);
    CHECK(refused < 400);
}

TEST_CASE("a light follows its plan at any tick rate") {
    const Signal signal{.cycle = 40_s, .green_from = 30_s, .green = 15_s, .amber = 3_s};
    for (const uint32_t rate : {10U, 120U}) {
        CHECK(signal_state(signal, 4 * rate, rate).light == Light::green);
        CHECK(signal_state(signal, 5 * rate, rate).light == Light::amber);
        CHECK(signal_state(signal, 8 * rate, rate).left == 22_s);
    }
}

}  // namespace borough::test
