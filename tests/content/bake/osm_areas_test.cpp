// Objects that come in several parts, and water.

#include "tests/content/bake/osm_files.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

std::string yard_xml(std::string_view relation, std::string_view outer, std::string_view inner) {
    return ring_road + box_xml(11, {-1, -1}, {1, 1}, tags_of(outer)) + box_xml(21, {0, 0}, {0.5, 0.5}, tags_of(inner)) +
           relation_xml({{"way", 11, "outer"}, {"way", 21, "inner"}},
                        with(tags_of(relation), {{"type", "multipolygon"}}));
}

std::string channel_xml(std::string_view tags) {
    return node_xml(31, -1, 0) + node_xml(32, 1.5, 0) + way_xml(31, {31, 32}, tags_of(tags));
}

}  // namespace

TEST_CASE("a repeat that lacks tags or nodes takes nothing away, but a later version does") {
    const std::string full = way_xml(1, {1, 3}, residential);
    const std::string bare = way_xml(1, {1, 3}, {});
    const std::string only_tags = way_xml(1, {}, residential);
    for (const std::string& ways : {full + bare, bare + full, full + "<way id='1'/>", only_tags + bare,
                                    bare + only_tags, way_xml(1, {1, 3}, {}, "version='2'") + full})
        CHECK_MESSAGE(streets_of_way(import_text(ring_road + ways), 1).size() == 1, ways);
    const std::string first = way_xml(1, {1, 3}, residential, "version='1'");
    CHECK(streets_of_way(import_text(ring_road + way_xml(1, {1, 3}, {}, "version='2'") + first), 1).empty());
    CHECK(
        streets_of_way(import_text(ring_road + way_xml(1, {1, 3}, residential, "action='delete'") + bare), 1).empty());

    const std::string tree = node_xml(5, 0, 0, {{"natural", "tree"}});
    CHECK(import_text(ring_road + tree + node_xml(5, 0, 0)).props.size() == 1);
    CHECK(import_text(yard_xml("building=yes", "", "") + "<relation id='1'/>").buildings.size() == 1);
}

TEST_CASE("coordinates may come inside members, and inside ways with no ids") {
    const auto points = [](const Line& line) {
        std::string xml;
        for (const Vec p : line)
            xml += "<nd lon='" + std::to_string(p.x / 1000) + "' lat='" + std::to_string(p.y / 1000) + "'/>";
        return xml;
    };
    const auto member = [&](int id, const Line& line) {
        return "<member type='way' ref='" + std::to_string(id) + "'>" + points(line) + "</member>";
    };
    const Layout layout =
        import_text(ring_road + "<way id='1'><nd/>" + points({{-2, 0}, {-1.5, 0}}) + tag_xml(residential) +
                    "</way><relation id='1'>" + member(11, {{-1, -1}, {1, -1}, {1, 1}}) +
                    member(12, {{-1, -1}, {-1, 1}, {1, 1}}) + member(13, {{0, 0}, {0.5, 0}, {0, 0.5}, {0, 0}}) +
                    tag_xml(tags_of("type=multipolygon,building=yes")) + "</relation>");
    CHECK(streets_of_way(layout, 1).size() == 1);
    REQUIRE(layout.buildings.size() == 1);
    CHECK(layout.buildings[0].points.size() == 4);
    CHECK(layout.buildings[0].courtyards.size() == 1);
}

TEST_CASE("a PBF file may hold its coordinates inside its ways") {
    const Layout layout =
        import_osm(source_dir() / "tests/content/bake/osm_locations_on_ways.osm.pbf", std::nullopt).or_throw();
    REQUIRE(layout.streets.size() == 1);
    CHECK(length(layout.streets[0].points) == doctest::Approx(801).epsilon(0.002));
}

TEST_CASE("a multipolygon is one object, whether its tags are on the relation, its ways or both") {
    for (const std::string& objects :
         {yard_xml("building=yes,height=20", "building=yes", ""), yard_xml("", "building=yes,height=20", ""),
          yard_xml("building=yes", "building=yes,height=20", "building=yes")}) {
        const Layout layout = import_text(objects);
        REQUIRE(layout.buildings.size() == 1);
        CHECK(layout.buildings[0].courtyards.size() == 1);
        CHECK(layout.buildings[0].height == 20);
    }
    CHECK(import_text(yard_xml("building=yes", "building=yes", "building=shed")).buildings.size() == 2);
    CHECK(import_text(yard_xml("amenity=school", "building=yes", "")).buildings.at(0).courtyards.empty());
    CHECK_FALSE(is_under_water(import_text(yard_xml("natural=water", "natural=water", "")), {25, 25}));
}

TEST_CASE("a waterway is as wide as its tag or its kind, unless its banks are mapped or it is covered") {
    for (const auto& [tags, width] : {std::pair{"waterway=river,width=20", 20.0},
                                      {"waterway=canal,layer=-1", 10.0},
                                      {"waterway=stream,width=10 ft", 3.05}}) {
        const Layout layout = import_text(ring_road + channel_xml(tags));
        CHECK(is_under_water(layout, {0, width / 2 - 0.2}));
        CHECK_FALSE(is_under_water(layout, {0, width / 2 + 0.2}));
    }
    CHECK(import_text(ring_road + channel_xml("waterway=stream,tunnel=culvert")).areas.empty());
    const std::string banks = box_xml(11, {-1.1, -0.02}, {1.6, 0.02}, {{"natural", "water"}});
    CHECK_FALSE(is_under_water(import_text(ring_road + banks + channel_xml("waterway=river")), {0, 4}));

    const auto map = baked(import_text(ring_road + channel_xml("waterway=river") +
                                       way_xml(1, {2, 4}, with(residential, {{"bridge", "yes"}}))));
    CHECK(surface(*map, 0, 0, 1) == "carriageway");
    CHECK(faults_of(*map) == "");
}

TEST_CASE("a pier is ground to walk on, as an area or as a line") {
    const std::string lake = ring_road + box_xml(11, {-0.9, -1}, {1, 1}, {{"natural", "water"}});
    for (const std::string& pier :
         {box_xml(21, {-1, -0.03}, {0.5, 0.03}, {{"man_made", "pier"}}), channel_xml("man_made=pier,width=6"),
          channel_xml("man_made=pier,width=6,highway=footway")}) {
        const Layout layout = import_text(lake + pier);
        CHECK(is_under_water(layout, {0, 4}));
        const auto map = baked(layout);
        CHECK(surface(*map, 0, 2) == "pavement");
        CHECK(faults_of(*map) == "");
    }
    CHECK_FALSE(is_under_water(import_text(lake + channel_xml("man_made=breakwater")), {0, 1}));
}

}  // namespace borough::test
