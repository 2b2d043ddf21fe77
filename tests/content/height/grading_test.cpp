#include "content/export/map_model.hpp"
#include "sim/mechanics/movement/ramps.hpp"
#include "tests/content/height/studio.hpp"

namespace borough::test {
namespace {

// The steepest grade between the wheels of a car on any lane, along it and across it.
bake::Vec steepest_lane(const Map& map) {
    bake::Vec steepest;
    for (const Lane& lane : map.lanes) {
        bake::Line points;
        for (const LanePoint& point : map.lane_points[lane.points]) points.push_back(bake::to_vec(point.at));
        const bake::Polyline course(points);
        Level level = map.lane_points[lane.points].front().level;
        Point last = bake::to_point(points[0]);
        for (int metre = 0; metre < course.length(); ++metre) {
            const Point at = bake::to_point(course.at(metre));
            level = level_after(map, std::exchange(last, at), at, level);
            const Tilt tilt =
                tilt_at(map, at, level, angle_of(bake::to_point(course.direction(metre)) - Point{}), {2.2_m, 0.9_m});
            const auto grade_of = [](Angle angle) { return std::abs(bake::to_double(sin(angle) / cos(angle))); };
            steepest = {std::max(steepest.x, grade_of(tilt.pitch)), std::max(steepest.y, grade_of(tilt.roll))};
        }
    }
    return steepest;
}

constexpr std::string_view crossing_streets = R"(
    [[street]]
    points = [[0, -110], [0, 110]]
    [[street]]
    points = [[-120, 0], [-30, 0]]
    [[street]]
    points = [[30, 0], [120, 0]]
    [[street]]
    points = [[-30, 0], [30, 0]]
    level = )";

}  // namespace

TEST_CASE("on rough hills, roads are level across, meet at junctions, and climb no more than real ones") {
    const Studio studio;
    const auto map = studio.bake(
        studio.hills([](int x, int y) { return 0.2 * y + 0.05 * x + 2 * std::sin(x / 5.0) * std::cos(y / 7.0); }) + R"(
        street = [{ points = [[-100, -60], [100, -60]] }, { points = [[0, -100], [0, 100]] },
                  { points = [[-100, 60], [100, 20]] }, { points = [[60, -60], [90, -20], [40, 0], [70, 26]] }])");
    CHECK(steepest_lane(*map).x < 0.15);
    CHECK(steepest_lane(*map).y < 0.15);
    for (const double y : {-90.0, -30.0, 0.0, 75.0})
        CHECK(std::abs(ground_at(*map, -3, y) - ground_at(*map, 3, y)) < 0.05);
    CHECK(ground_at(*map, 0, 95) - ground_at(*map, 0, -95) > 15);
    // Away from them the land is as it was.
    CHECK(std::abs(ground_at(*map, -60, 0) - (-3 + 2 * std::sin(-12.0))) < 0.15);
}

TEST_CASE(
    "a bridge clears the road that it crosses and a tunnel goes beneath, by ramps that can be walked and seen along") {
    const Studio studio;
    for (const Level level : {Level{1}, Level{-1}}) {
        CAPTURE(int{level});
        const auto map = studio.bake(studio.hills([](int x, int) { return 0.02 * x; }) + std::string(crossing_streets) +
                                     std::to_string(level));
        CHECK((ground_at(*map, 0, 0, level) - ground_at(*map, 0, 0)) * level > 5);
        CHECK(std::abs(ground_at(*map, 0, 0)) < 1);
        CHECK(steepest_lane(*map).x < 0.14);
        CHECK(skipped_count(*map, "headroom") == 0);
        Walker walker(map, {{-100_m, 1.5_m}, -2_m});
        for (int tick = 0; tick < 1200; ++tick) {
            const auto eye = [&] { return Point3{walker.motion.position, bake::to_fixed(walker.feet() + 1.6)}; };
            const Point3 before = eye();
            walker.step({5_mps, 0_mps});
            REQUIRE_FALSE(map->solids().cast(before, eye()));
            REQUIRE(abs(eye().elevation - before.elevation) < 0.04_m);
        }
        CHECK(walker.motion.position.x > 90_m);
        CHECK_FALSE(map->solids().cast({{0_m, -20_m}, 1.5_m}, {{0_m, 20_m}, 1.5_m}));
        CHECK(map->solids().cast({{0_m, 0_m}, 1_m}, {{0_m, 0_m}, 6_m * level}));
    }
}

TEST_CASE("a street or a path that runs over the mouth of a tunnel, or under the end of a bridge, is cleared too") {
    const Studio studio;
    for (const std::string level : {"1", "-1"}) {
        for (const std::string way : {"street", "footpath"}) {
            CAPTURE(level);
            CAPTURE(way);
            std::string text = studio.hills([](int, int) { return 0; });
            text.append(crossing_streets).append(level).append("\n[[").append(way);
            const auto map = studio.bake(text.append("]]\npoints = [[-20, -60], [-20, 60]]"));
            const auto deck = static_cast<Level>(std::stoi(level));
            CHECK((ground_at(*map, -20, 0, deck) - ground_at(*map, -20, 0)) * deck > 2.5);
            CHECK(skipped_count(*map, "headroom") == 0);
        }
    }
}

TEST_CASE("a cliff stops those beneath it, drops those above it, and paths go round") {
    const Studio studio;
    const auto map = studio.bake(
        studio.hills([](int x, int y) { return y > 60 ? std::clamp(x / 4.0, 0.0, 8.0) : (x > 0 ? 8.0 : 0.0); }));
    CHECK(map->facts.low == Point{-128_m, -128_m});
    CHECK(Walker(map, {{-10_m, 0_m}}).walk({6_mps, 0_mps}, 200, true).highest < 1.5);
    Walker faller(map, {{10_m, 0_m}, 8_m});
    CHECK(std::abs(faller.walk({-3_mps, 0_mps}, 200).feet()) < 0.01);
    CHECK(faller.was_airborne);
    Walker guard(map, {{10_m, 0_m}, 8_m});
    guard.build.at_drop = AtDrop::stops;
    CHECK(guard.walk({-3_mps, 0_mps}, 200).feet() == about(8));
    CHECK(has_way(*map, {{-10_m, 0_m}}, {{10_m, 0_m}, 8_m}));
}

TEST_CASE("a building on a slope has a level roof, no gap beneath it, and a door at the ground") {
    const Studio studio;
    const auto map = studio.bake(studio.hills([](int x, int) { return 0.1 * x; }) + R"(
        street = { points = [[-60, 0], [60, 0]] }
        building = { points = [[-20, 8], [20, 8], [20, 20], [-20, 20]], height = 10 }
        wall = { points = [[-40, -30], [40, -30]], height = 1 })");
    CHECK_FALSE(map->doors.empty());
    for (const Metres x : {-19_m, 19_m}) {
        const Metres ground = elevation_at(*map, {x, 7_m}, 0);
        CHECK(abs(map->solids().cast({{x, 14_m}, 50_m}, {{x, 14_m}, 0_m}).value().point.elevation - 10_m) < 0.1_m);
        CHECK(map->solids().cast({{x, 7_m}, ground + 0.1_m}, {{x, 9_m}, ground + 0.1_m}));
        CHECK(map->solids().cast({{x, -29_m}, x / 10 + 0.9_m}, {{x, -31_m}, x / 10 + 0.9_m}));
        CHECK_FALSE(map->solids().cast({{x, -29_m}, x / 10 + 1.2_m}, {{x, -31_m}, x / 10 + 1.2_m}));
    }
}

TEST_CASE("an export has the shape that the sim has, so that it can be baked again") {
    const Studio studio;
    studio.write("yard.obj", obj_of(balcony_level()));
    const auto first =
        studio.bake(studio.hills([](int x, int y) { return std::hypot(x, y) / 30; }) +
                    "mesh = { file = 'yard.obj', at = [60, 60] }\nprop = { kind = 'bin', at = [-50, 50] }\n"
                    "gate = { name = 'east', from = [-60, 40], to = [-57, 40] }\n"
                    "building = { points = [[-60, -60], [-40, -60], [-40, -40]] }" +
                    std::string(crossing_streets) + "1");
    const Bytes glb = gltf::model_of(*first, 5).glb().or_throw();
    studio.write("out.glb", std::string(glb.begin(), glb.end()));
    const auto second = studio.bake("map = 'out.glb'");
    CHECK(second->props.size() == 1);
    CHECK(second->gateways.at(0).name.view() == "east");
    Random random(1, 0, {}, "test.export");
    for (int i = 0; i < 2000; ++i) {
        const auto anywhere = [&](Metres elevation) {
            return Point3{{random.between(-100_m, 100_m), random.between(-100_m, 100_m)}, elevation};
        };
        const Point3 from = anywhere(random.between(8_m, 60_m));
        const Point3 to = anywhere(-5_m);
        const Point3 expected = first->solids().cast(from, to).value().point;
        CHECK(abs(second->solids().cast(from, to).value().point.elevation - expected.elevation) < 0.01_m);
    }
}

}  // namespace borough::test
