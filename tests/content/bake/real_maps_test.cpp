#include <fstream>

#include "content/bake/osm/import.hpp"
#include "content/bake/summary.hpp"
#include "tests/content/bake/fixtures.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

std::shared_ptr<const Map> real_map(const std::string& name) {
    return load_map({.kind = MapSource::Kind::file, .path = real_map_file(name)}).or_throw();
}

void check_town(const std::string& name, Side side, double least_lane_km) {
    CAPTURE(name);
    const auto map = real_map(name);
    CHECK(faults_of(*map) == "");
    CHECK(map->facts.drive_on == side);
    CHECK(summarise(*map).lane_km > least_lane_km);
    const Layout layout = import_osm(real_map_file(name), {}).or_throw();
    CHECK(covered_share(*map, layout, Rank::tertiary) > 0.99);
    CHECK(covered_share(*map, layout, Rank::local) > 0.98);
    CHECK(count_rows(map->walk_nodes, [](const WalkNode& node) { return node.network == 0; }) >
          map->walk_nodes.size() * 3 / 4);
    CHECK_FALSE(map->doors.empty());
}

}  // namespace

// These take a minute, so .ci/slow/roads runs them.
TEST_CASE("large real towns keep the map's promises" * doctest::test_suite("slow") * doctest::skip()) {
    check_town("berlin-miraustrasse.osm.pbf", Side::right, 70);
    check_town("monaco-2021.osm.pbf", Side::right, 55);
    check_town("portland-central.osm.pbf", Side::right, 1000);
}

TEST_SUITE("real_maps" * doctest::skip(!has_real_maps())) {
    TEST_CASE("real towns keep the map's promises") {
        check_town("helsinki-centre.osm.pbf", Side::right, 30);
        check_town("london-moorgate.osm.pbf", Side::left, 5);
        check_town("perth-roundabout.osm", Side::left, 2);
        check_town("west-oakland.osm.bz2", Side::right, 8);
    }

    TEST_CASE("the same data gives the same bytes, however it is packed") {
        CHECK(real_map("london-moorgate.osm.pbf")->hash() == real_map("london-moorgate-lz4.osm.pbf")->hash());
    }

    TEST_CASE("real files that cannot be maps are refused") {
        CHECK_THROWS_WITH(real_map("josm-negative-ids.osm"), doctest::Contains("no streets"));
        CHECK_THROWS_WITH(real_map("overpass-ways-first.osm.gz"), doctest::Contains("--bbox"));
        for (const std::string name :
             {"london-moorgate.osm.pbf", "west-oakland.osm.bz2", "overpass-ways-first.osm.gz"}) {
            std::string start(8000, '\0');
            std::ifstream(real_map_file(name), std::ios::binary).read(start.data(), std::ssize(start));
            const ScratchDir dir;
            CHECK_THROWS_WITH(load_map({.kind = MapSource::Kind::file, .path = dir.write(name, start)}).or_throw(),
                              doctest::Contains("cut short"));
        }
    }

    TEST_CASE("what JOSM deleted is gone") { CHECK(summarise(*real_map("josm-deleted-newcastle.osm")).buildings == 0); }
}

}  // namespace borough::test
