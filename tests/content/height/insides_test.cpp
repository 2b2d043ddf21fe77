#include "tests/content/height/studio.hpp"
#include "tests/support/limits.hpp"

namespace borough::test {
namespace {

constexpr std::string_view high_street = "street = { points = [[-60, 0], [60, 0]] }\n";

}  // namespace

TEST_CASE("every floor of a building with an inside is reached from the street, however it is turned and on a slope") {
    const Studio studio;
    const std::string hills = studio.hills([](int x, int y) { return 0.08 * x + 0.05 * y; });
    for (const double turn : {0.0, 0.4, 2.1}) {
        CAPTURE(turn);
        const auto place = [&](double x, double y) {
            return bake::Vec{0, 20} + bake::heading(turn) * x + left_of(bake::heading(turn)) * y;
        };
        std::string points;
        for (const bake::Vec corner :
             {place(-6, -5), place(6, -5), place(6, 5), place(0, 5), place(0, 9), place(-6, 9)})
            points += "[" + std::to_string(corner.x) + ", " + std::to_string(corner.y) + "],";
        const auto map = studio.bake(joined(hills, high_street, "building = { floors = 4, points = [", points, "] }"));
        const Point middle = bake::to_point(place(1, 0));
        const Metres base = ground_nearest(*map, {middle, -9_m}).value().elevation;
        for (int floor = 0; floor < 4; ++floor) {
            CHECK(abs(ground_nearest(*map, {middle, base + 3.2_m * floor}).value().elevation - base - 3.2_m * floor) <
                  0.01_m);
            CHECK(has_way(*map, {{-40_m, -5_m}}, {middle, base + 3.2_m * floor}));
        }
        CHECK(map->doors.size() == 1);
    }
}

TEST_CASE("doors open the walls that they are on, and things stand on the floor that their elevation names") {
    const auto map = Studio().bake("map = 'open'\n" + std::string(high_street) + R"(
        building = { floors = 2, height = 8, points = [[0, 8], [14, 8], [14, 18], [0, 18]] }
        door = [{ at = [3, 8] }, { at = [14, 15], elevation = 0 }]
        prop = { kind = 'bin', at = [2, 11], elevation = 4 }
        gate = { name = 'office', from = [9, 14], to = [9, 16], elevation = 4 }
        wall = [{ points = [[9, 12], [9, 18]], elevation = 4, height = 2 }, { points = [[900, 0], [901, 0]], elevation = 4 }])");
    CHECK_FALSE(map->solids().cast({{3_m, 6_m}, 1_m}, {{3_m, 9_m}, 1_m}));
    CHECK_FALSE(map->solids().cast({{13_m, 15_m}, 1_m}, {{16_m, 15_m}, 1_m}));
    CHECK(map->solids().cast({{7_m, 6_m}, 1_m}, {{7_m, 9_m}, 1_m}));
    CHECK(ground_at(*map, 2, 11, map->props.at(0).level) == about(4));
    CHECK(ground_at(*map, 9, 15, map->gateways.at(0).level) == about(4));
    CHECK(map->solids().cast({{8_m, 17_m}, 5_m}, {{10_m, 17_m}, 5_m}));
    CHECK_FALSE(map->solids().cast({{8_m, 17_m}, 1_m}, {{10_m, 17_m}, 1_m}));
    CHECK(skipped_count(*map, "wall with no floor") == 1);
}

TEST_CASE("a building that cannot have the inside it asks for is a mistake") {
    const Studio studio;
    const auto mistakes_for = [&](const std::string& keys, int size) {
        return studio.mistakes("map = 'open'\nbuilding = { " + keys +
                               with_number(", points = [[0, 0], [@, 0], [@, @], [0, @]] }", size));
    };
    CHECK_SAYS(mistakes_for("floors = 2", 5), "no room for a stair");
    CHECK_SAYS(mistakes_for("floors = 1", 2), "too small");
    CHECK_SAYS(mistakes_for("floors = 3, height = 6", 9), "from 2.5 to 10 m");
    CHECK_SAYS(mistakes_for("floors = 1, level = 1", 9), "\"elevation\"");
    check_limits(
        {{"floors", 30, [&](int64_t floors) { return mistakes_for(with_number("floors = @", floors), 7); }, "30"}});
}

TEST_CASE("floors and elevations that a GIS program wrote leave a map flat, unless it asks for an inside") {
    const Studio studio;
    for (const std::string inside : {"", R"(, "inside": "shop")", R"(, "inside": true)"}) {
        studio.write("town.geojson",
                     R"({"type": "Feature", "units": "metres", "properties": {"type": "building", "floors": 2)" +
                         inside +
                         R"(}, "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 9]]]}})");
        CHECK(studio.bake("map = 'town.geojson'")->has_height() == inside.ends_with("true"));
    }
}

TEST_CASE("a mesh takes the place of the building that it stands on, and leaves its neighbours") {
    const Studio studio;
    LevelBuilder shop;
    shop.slope({0, 0, 0}, {10.3, 10, 0}).box({0, 9.8, 0}, {10.3, 10, 3}).box({0, 0, 3}, {10.3, 10, 3.2});
    studio.write("shop.obj", obj_of(shop));
    const auto map =
        studio.bake("map = 'open'\n" + std::string(high_street) + R"(mesh = { file = 'shop.obj', at = [0, 8] }
        building = [{ points = [[0, 8], [10, 8], [10, 18], [0, 18]] }, { points = [[10, 8], [20, 8], [20, 18], [10, 18]] }])");
    CHECK(map->outlines.size() == 1);
    CHECK(skipped_count(*map, "replaces") == 1);
    CHECK(has_way(*map, {{-40_m, 5_m}}, {{5_m, 15_m}}));
    CHECK(Walker(map, {{5_m, 5_m}}).walk({0_mps, 3_mps}, 200).motion.position.y > 17_m);
}

TEST_CASE("a mesh that blocks a street or cannot be walked onto gets a warning") {
    const Studio studio;
    studio.write(
        "shop.obj",
        obj_of(
            LevelBuilder().slope({0, 0, 0}, {10, 10, 0}).box({0, 9.8, 0}, {10, 10, 3}).box({0, 0, 0}, {0.2, 10, 3})));
    const auto warnings_for = [&](const std::string& keys) {
        std::string all;
        for (const scenario::Diagnostic& warning :
             studio.load("map = 'open'\n" + std::string(high_street) + "mesh = { file = 'shop.obj', " + keys + " }")
                 .warnings)
            all += warning.message;
        return all;
    };
    CHECK(warnings_for("at = [0, 8]") == "");
    CHECK_SAYS(warnings_for("at = [20, -3]"), "blocks a street at 20");
    CHECK_SAYS(warnings_for("at = [0, 8], elevation = 3"), "nobody can walk onto");
    CHECK_SAYS(warnings_for("at = [0, 8], elevation = -9"), "nobody can walk onto");
}

TEST_CASE("over terrain, streets lie on a mesh's ground, follow a ramp up to it, and pass under a canopy") {
    const Studio studio;
    LevelBuilder town;
    town.slope({0, -40, 8}, {100, 40, 8}).slope({-70, -9, 0}, {0, 9, 8}).box({-96, -12, 6}, {-86, 12, 6.2});
    studio.write("town.obj", obj_of(town));
    const std::string level = studio.hills([](int, int y) { return std::max(std::abs(y) - 20, 0) * 0.02; }) +
                              "mesh = { file = 'town.obj', elevation = 0 }\n";
    for (const std::string start : {"15", "-115"}) {
        CAPTURE(start);
        const scenario::Loaded loaded =
            studio.load(std::string(level)
                            .append("street = [{ points = [[")
                            .append(start)
                            .append(", 0], [85, 0]] }, { points = [[50, -26], [50, 26]] }]"));
        REQUIRE(loaded.map);
        const Map& map = *loaded.map;
        for (const double y : {-20.0, 0.0, 20.0}) {
            CHECK(ground_at(map, 50, y) == about(8));
            CHECK(surface_at(map, bake::to_point({51, y}), 0) == Surface::carriageway);
            CHECK(ground_at(map, 54.5, y + 4.5) == about(8));
        }
        CHECK(std::abs(ground_at(map, -91, 0)) < 0.1);
        for (const scenario::Diagnostic& warning : loaded.warnings) FAIL_CHECK(warning.message);
        CHECK(has_way(map, {{-110_m, 30_m}}, {{90_m, 30_m}, 8_m}));
        CHECK(has_way(map, {{-110_m, 30_m}}, {{90_m, 30_m}}));
        CHECK(Walker(loaded.map, {{-110_m, 1_m}}).walk({6_mps, 0_mps}, 900).feet() == about(8));
        CHECK(Walker(loaded.map, {{50_m, -70_m}}).walk({0_mps, 6_mps}, 700).motion.position.y > 60_m);
    }
}

}  // namespace borough::test
