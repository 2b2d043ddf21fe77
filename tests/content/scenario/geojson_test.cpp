#include "tests/content/scenario/loading.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

scenario::Loaded load_geojson(const std::string& contents, const std::string& scenario = "") {
    const ScratchDir folder;
    return scenario::load_scenario(city(), {.text = scenario, .map = folder.write("level.txt", contents).string()});
}

std::string feature(const std::string& properties, const std::string& type, const std::string& coordinates) {
    return R"({"type": "Feature", "properties": {)" + properties + R"(}, "geometry": {"type": ")" + type +
           R"(", "coordinates": )" + coordinates + "}}";
}

std::string in_metres(const std::string& features) {
    return "{\"type\": \"FeatureCollection\", \"units\": \"metres\", \"features\": [\n" + features + "]}";
}

std::string in_degrees(const std::string& features) { return "{\"features\": [\n" + features + "]}"; }

}  // namespace

TEST_CASE("GeoJSON bakes to the very map that the same tables of a scenario do") {
    const uint64_t wanted = sound(load_text(R"(street = [{ points = [[-60, 0], [60, 0]], lanes = 2, one_way = true }]
        building = [{ points = [[0, 20], [30, 20], [30, 50], [0, 50]], holes = [[[5, 25], [9, 25], [9, 29]]], height = 7.5 }]
        wall = [{ points = [[-40, 20], [-10, 20]] }, { points = [[-40, 30], [-10, 30]], level = 0 }]
        gate = [{ name = "12", from = [-30, 20], to = [-27, 20] }]
        prop_kind = [{ name = "post", radius = 0.4 }]
        prop = [{ kind = "post", at = [3, -20] }])"))
                                .map->hash();
    // As a GIS program writes it: every column on every row, text for numbers, heights in positions.
    const std::string level = in_metres(
        feature(R"("fid": 1, "TYPE": "Street ", "lanes": "2", "oneway": "yes", "height": null)", "LineString",
                "[[-60, 0, 5], [60, 0, 5]]") +
        ",\n" +
        feature(R"("type": "building", "height": " 7.5", "lanes": "", "fill": "#fff")", "MultiPolygon",
                "[[[[0, 20], [30, 20], [30, 50], [0, 50], [0, 20]], [[5, 25], [9, 25], [9, 29], [5, 25]]]]") +
        ",\n" + feature(R"("type": "wall")", "MultiLineString", "[[[-40, 20], [-10, 20]], [[-40, 30], [-10, 30]]]") +
        ",\n" + feature(R"("type": "gate", "name": 12)", "LineString", "[[-30, 20], [-27, 20]]") + ",\n" +
        feature(R"("type": "prop", "kind": "post")", "Point", R"(["3", "-20.0"])"));
    std::string wide = "\xff\xfe";
    for (const char c : level) wide += {c, '\0'};
    for (const std::string& contents : {level, "\xef\xbb\xbf\r\n" + level + " // the end", wide}) {
        const scenario::Loaded loaded = sound(load_geojson(contents, "prop_kind = { name = 'post', radius = 0.4 }"));
        CHECK(loaded.map->hash() == wanted);
        REQUIRE(loaded.warnings.size() == 1);
        CHECK(loaded.warnings[0].message == R"(the building property "fill" is ignored)");
    }
}

TEST_CASE("degrees become metres about the origin, which says what side cars drive on") {
    const scenario::Loaded yard = scenario::load_level(scenario::level_request(source_dir() / "examples/yard.geojson"));
    REQUIRE(yard.map);
    CHECK((yard.mistakes.empty() && yard.warnings.empty()));
    CHECK(yard.map->facts.drive_on == Side::left);
    CHECK(yard.map->facts.latitude == 515'000'000);
    // At 51.5 degrees north, a degree is 69,441 m to the east and 111,258 m to the north.
    CHECK(within(yard.map->gateways.at(0).from, {-36.109_m, 11.126_m}, 0.01_m));

    const scenario::Loaded across =
        sound(load_geojson(feature(R"("type": "gate")", "LineString", "[[179.9999, 0], [-179.9999, 0]]")));
    CHECK(within(across.map->gateways.at(0).to, {11.132_m, 0_m}, 0.01_m));
}

TEST_CASE("foreign members of GeoJSON mean nothing, even those that look like geometry") {
    const std::string line = R"("type": "LineString", "coordinates": [[13.4, 52.5], [13.403, 52.5]])";
    const auto level = [&](const std::string& more) {
        return sound(load_geojson("{" + more + R"("type": "FeatureCollection", "features": [{)" + more +
                                  R"("type": "Feature", "properties": {"type": "street"}, "geometry": {)" + more +
                                  line + "}}]}"));
    };
    const uint64_t plain = level("").map->hash();
    for (const std::string more :
         {R"("center": {"type": "Point", "coordinates": [0, 0]}, )", R"("bbox": [13, 52, 14, 53], "id": 7, )",
          R"("source": {"features": [{"geometry": {"coordinates": [[900, 900]]}}]}, "title": null, )"}) {
        CHECK(level(more).map->hash() == plain);
        CHECK(level(more).warnings.empty());
    }
}

TEST_CASE("what has empty coordinates is left out with a warning") {
    const std::string wall = feature(R"("type": "wall")", "LineString", "[[0, 0], [9, 0]]");
    const uint64_t plain = sound(load_geojson(in_metres(wall))).map->hash();
    for (const std::string& features :
         {wall + "," + feature(R"("type": "door")", "Point", "[]"),
          wall + "," + feature(R"("type": "gate")", "LineString", "[]"),
          wall + "," + feature(R"("type": "building")", "Polygon", "[[]]"),
          wall + "," + feature(R"("type": "area")", "MultiPolygon", "[]"),
          wall + R"(, {"properties": {"type": "wall"}, "geometry": {"type": "GeometryCollection", "geometries": []}})",
          feature(R"("type": "wall")", "MultiLineString", "[[], [[0, 0], [9, 0]]]")}) {
        const scenario::Loaded loaded = sound(load_geojson(in_metres(features)));
        CHECK(loaded.map->hash() == plain);
        REQUIRE(loaded.warnings.size() == 1);
        CHECK(loaded.warnings[0].message.ends_with("has empty coordinates, so it is left out"));
        CHECK(loaded.warnings[0].line == 2);
    }
}

TEST_CASE("a file with nothing in it gets a warning") {
    CHECK(sound(load_geojson(in_degrees(""))).warnings.at(0).message.starts_with("there are no features"));
    const ScratchDir folder;
    const auto warnings = [&](const std::string& text) {
        return sound(scenario::load_scenario(city(), {.path = folder.write("a.toml", text).string(), .map = "open"}))
            .warnings;
    };
    CHECK(warnings("").at(0).message.starts_with("the scenario is empty"));
    CHECK(warnings("\xef\xbb\xbf# to do\r\n").size() == 1);
    CHECK(warnings("seed = 2").empty());
}

TEST_CASE("a mistake in GeoJSON has its line and its cause") {
    const std::string door = feature(R"("type": "door")", "Point", "[1, 2]");
    for (const auto& [contents, cause] : std::vector<std::pair<std::string, std::string>>{
             {in_metres(door + ","), "is there a comma before it?"},
             {in_metres(feature("", "Point", "[1, 2]")), R"(needs the property "type")"},
             {in_metres(feature(R"("type": "stret")", "Point", "[1, 2]")), R"(the nearest is "street")"},
             {in_metres(feature(R"("type": "street")", "Point", "[1, 2]")), "a street is a LineString, not a Point"},
             {in_metres(feature(R"("type": "door")", "Point", "[1]")), "must be [x, y]"},
             {in_metres(feature(R"("type": "door")", "Point", "[1e999, 2]")), "overflow"},
             {in_metres(feature(R"("type": "door", "level": "1,5")", "Point", "[1, 2]")), R"("level" must be a whole)"},
             {in_metres(feature("\"name\": \"caf\xe9\"", "Point", "[1, 2]")), "save the file as UTF-8"},
             {in_metres(std::string(1000, '[')), "16 deep at most"},
             {in_degrees(feature(R"("type": "door")", "Point", "[530000, 180000]")), R"("units": "metres")"},
             {in_degrees(feature(R"("type": "wall")", "LineString", "[[0, 0], [20, 0]]")), R"("units": "metres")"},
             {"{\n\"crs\": {\"properties\": {\"name\": \"urn:ogc:def:crs:EPSG::27700\"}}, \"features\": [" + door +
                  "]}",
              "export the file as WGS 84"},
         }) {
        const scenario::Loaded loaded = load_geojson(contents);
        const std::string mistakes = mistakes_of(loaded);
        REQUIRE_MESSAGE(loaded.mistakes.size() == 1, cause, ": ", mistakes);
        CHECK_MESSAGE(mistakes.find(cause) != std::string::npos, mistakes);
        CHECK(loaded.mistakes[0].line == 2);
        CHECK(loaded.mistakes[0].source.ends_with("level.txt"));
    }
    CHECK(mistakes_of(load_geojson(R"({"elements": []})")).find("this is not GeoJSON") != std::string::npos);
}

}  // namespace borough::test
