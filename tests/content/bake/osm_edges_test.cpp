// What an extract's edge does to outlines, and what a border does to the driving side.

#include "tests/content/bake/osm_files.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

double area_of(const Line& ring) { return std::abs(signed_area(ring)); }

std::string lake_xml(const std::vector<int>& ways) {
    std::string xml = "<relation id='1'>";
    for (const int way : ways) xml += "<member type='way' ref='" + std::to_string(way) + "'/>";
    return xml + tag_xml({{"type", "multipolygon"}, {"natural", "water"}}) + "</relation>";
}

// A roundabout 60 m across, at that longitude and latitude.
std::string roundabout_xml(Vec place, double winding) {
    std::string xml;
    for (int i = 0; i < 8; ++i) {
        const Vec at = place * 1000 + heading(winding * i * pi / 4) * 0.3;
        xml += node_xml(i + 1, at.x, at.y);
    }
    return xml + way_xml(1, {1, 2, 3, 4, 5, 6, 7, 8, 1}, {{"highway", "primary"}, {"junction", "roundabout"}});
}

// The eastward half lies `north` of the westward one.
std::string dual_carriageway_xml(Vec place, double north) {
    const TagList half{{"highway", "primary"}, {"oneway", "yes"}, {"name", "High Street"}};
    const Vec at = place * 1000;
    return node_xml(1, at.x, at.y + north) + node_xml(2, at.x + 2, at.y + north) + node_xml(3, at.x + 2, at.y) +
           node_xml(4, at.x, at.y) + way_xml(1, {1, 2}, half) + way_xml(2, {3, 4}, half);
}

}  // namespace

TEST_CASE("a building that lacks some nodes is closed across the gap, unless nothing would be left") {
    const std::string corners =
        node_xml(11, 0.2, 0.2) + node_xml(12, 0.6, 0.2) + node_xml(13, 0.6, 0.4) + node_xml(14, 0.2, 0.4);
    const TagList house{{"building", "yes"}};
    const Layout layout =
        import_text(town_nodes + town_ways + corners + way_xml(11, {12, 13, 98, 99, 14, 11, 12}, house) +
                    way_xml(12, {11, 12, 99, 11}, house));
    REQUIRE(layout.buildings.size() == 1);
    CHECK(area_of(layout.buildings[0].points) == doctest::Approx(44.53 * 22.11).epsilon(0.01));
    CHECK(layout.skipped.at("building or area with too little of its outline in the map") == 1);
}

TEST_CASE("water that the extract cuts open lies on the side of its shore where the town is not") {
    // The town reaches 55 m south of its middle, and this shore runs 22 m south of that, short of the map's edges.
    const std::string town =
        town_nodes + town_ways + node_xml(11, -0.2, -0.2) + node_xml(12, 1, -0.25) + node_xml(13, 2.2, -0.2);
    for (const std::vector<int>& shore : {std::vector{11, 12, 13}, {13, 12, 11}}) {
        for (const std::string& water :
             {way_xml(11, shore, {}) + lake_xml({11, 99}), way_xml(11, shore, {{"natural", "coastline"}})}) {
            const Layout layout = import_text(town + water);
            CHECK(is_under_water(layout, {0, -100}));
            CHECK(is_under_water(layout, {160, -100}));
            CHECK_FALSE(is_under_water(layout, {30, -60}));
            CHECK(faults_of(*baked(layout)) == "");
        }
    }
}

TEST_CASE("a town on an island stays dry when the lake's outer shore is not in the file") {
    const std::string shore =
        node_xml(11, -0.3, -0.3) + node_xml(12, 2.3, -0.3) + node_xml(13, 2.3, 1.3) + node_xml(14, -0.3, 1.3);
    const Layout layout =
        import_text(town_nodes + town_ways + shore + way_xml(11, {11, 12, 13, 14, 11}, {}) + lake_xml({99, 11}));
    CHECK_FALSE(is_under_water(layout, {30, 0}));
    CHECK(is_under_water(layout, {0, -100}));
}

TEST_CASE("near a border, roundabouts and dual carriageways tell the driving side") {
    const Vec mekong{102.74, 17.88};
    const Vec paris{2.35, 48.85};
    const auto side = [](const std::string& objects) { return import_text(objects).facts.drive_on; };
    CHECK(side(roundabout_xml(mekong, 1)) == Side::right);
    CHECK(side(roundabout_xml(mekong, -1)) == Side::left);
    CHECK(side(dual_carriageway_xml(mekong, -0.15)) == Side::right);
    CHECK(side(dual_carriageway_xml(mekong, 0.15)) == Side::left);
    CHECK(side(roundabout_xml(paris, -1)) == Side::right);
}

TEST_CASE("near a border the countries that tags name tell the driving side, and `driving_side` does anywhere") {
    const auto side = [](Vec place, std::string_view tags) {
        const Vec at = place * 1000;
        return import_text(node_xml(1, at.x, at.y) + node_xml(2, at.x + 1, at.y) +
                           way_xml(1, {1, 2}, with(residential, tags_of(tags))))
            .facts.drive_on;
    };
    CHECK(side({102.74, 17.88}, "addr:country=LA") == Side::right);
    CHECK(side({102.74, 17.88}, "source:maxspeed=TH:urban") == Side::left);
    CHECK(side({2.35, 48.85}, "addr:country=GB") == Side::right);
    CHECK(side({2.35, 48.85}, "driving_side=left") == Side::left);
}

TEST_CASE("the streets of real towns show their driving side" * doctest::test_suite("real_maps") *
          doctest::skip(!has_real_maps())) {
    for (const auto& [name, side] : {std::pair{"helsinki-centre.osm.pbf", Side::right},
                                     {"monaco-2021.osm.pbf", Side::right},
                                     {"berlin-miraustrasse.osm.pbf", Side::right},
                                     {"perth-roundabout.osm", Side::left},
                                     {"london-moorgate.osm.pbf", Side::left}}) {
        const std::string path = real_map_file(name);
        const Extract extract = read_extract(path, std::nullopt).or_throw();
        CHECK_MESSAGE(side_shown_by_streets(choose_site(extract, std::nullopt).or_throw()) == side, path);
    }
}

}  // namespace borough::test
