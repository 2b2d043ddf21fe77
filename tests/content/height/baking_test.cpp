#include <set>

#include "sim/core/random.hpp"
#include "tests/content/height/walking.hpp"
#include "tests/support/limits.hpp"

namespace borough::test {
namespace {

// Storeys of 3 m, each a slab with a stairwell along its north side.
LevelBuilder tower(int storeys) {
    LevelBuilder level;
    level.slope({-1, -1, 0}, {9, 7, 0});
    for (int i = 0; i + 1 < storeys; ++i) {
        const double z = 3.0 * i;
        level.slope({2, 4.5, z}, {6, 6, z + 3});
        level.box({0, 0, z + 2.8}, {8, 4.4, z + 3})
            .box({6, 4.4, z + 2.8}, {8, 6, z + 3})
            .box({0, 4.4, z + 2.8}, {2, 6, z + 3});
    }
    return level;
}

Point3 turned(bake::Vec3 place, double turn, bake::Vec3 by) {
    const bake::Vec east = bake::heading(turn);
    return {bake::to_point(east * place.x + bake::left_of(east) * place.y + by.plan()), bake::to_fixed(place.z + by.z)};
}

}  // namespace

TEST_CASE(
    "a path leads up every storey of a tower, however it is turned and wherever it stands, and a body can walk it") {
    Random random(1, 0, {}, "test.towers");
    for (int run = 0; run < 8; ++run) {
        const double turn = run == 0 ? 0 : bake::to_double(random.between(0_m, 6.28_m));
        const auto far = [&](Metres limit) { return run == 0 ? 0 : bake::to_double(random.between(-limit, limit)); };
        const bake::Vec3 by{far(15000_m), far(15000_m), far(7000_m)};
        INFO("run ", run);
        const auto map = tower(4).turn_and_move(turn, by).baked();
        const Point3 top = turned({4, 2, 9}, turn, by);
        Walker walker(map, turned({4, 2, 0}, turn, by));
        walker.build.at_drop = AtDrop::stops;
        const auto start = nearest_on_mesh(*map, walker.motion.position, walker.motion.level, 0_m);
        const auto end = nearest_on_mesh(*map, top.at, Walker(map, top).motion.level, 0_m);
        REQUIRE((start && end));
        PathFinder finder;
        const PathResult path = finder.find(*map, start.value_or(MeshPoint{}), end.value_or(MeshPoint{}), 10'000);
        REQUIRE(path.outcome == PathOutcome::found);
        for (const PathCorner& corner : path.corners) {
            for (int tick = 0; tick < 400 && !within(walker.motion.position, corner.at, 0.1_m); ++tick)
                walker.step(direction_of(corner.at - walker.motion.position) * 1.3_mps);
        }
        CHECK(std::abs(walker.feet() - 9 - by.z) < 0.003);
        CHECK_FALSE(walker.was_airborne);
    }
}

TEST_CASE("levels are used again from one building to the next") {
    const auto levels_of = [](const Map& map) {
        std::set<Level> levels;
        for (const NavCell& cell : map.nav_cells) levels.insert(cell.level);
        return levels.size();
    };
    bake::Layout street;
    for (int i = 0; i < 6; ++i) street.models.push_back(tower(3).turn_and_move(0, {16.0 * i, 0, 0}).layout().models[0]);
    bake::Layout one;
    one.models = {street.models[0]};
    CHECK(levels_of(*bake::bake_map(street).or_throw()) == levels_of(*bake::bake_map(one).or_throw()));
}

TEST_CASE("a doorway of 0.8 m, a crack and a bevelled step can be passed, and a gap or a low beam cannot") {
    const auto can_pass = [](const LevelBuilder& level, Metres far_elevation = 0_m) {
        return has_way(*level.baked(), {{1_m, 3_m}}, {{9_m, 3_m}, far_elevation});
    };
    const auto hall = [] { return LevelBuilder().slope({0, 1, 0}, {10, 5, 0}); };
    CHECK(can_pass(hall().box({5, 0, 0}, {5.2, 2.62, 3}).box({5, 3.42, 0}, {5.2, 6, 3})));
    CHECK_FALSE(can_pass(hall().box({5, 0, 0}, {5.2, 2.62, 3}).box({5, 3.12, 0}, {5.2, 6, 3})));
    CHECK(can_pass(hall().box({5, 0, 1.8}, {5.2, 6, 3})));
    CHECK_FALSE(can_pass(hall().box({5, 0, 1.7}, {5.2, 6, 3})));
    const auto near_half = [] { return LevelBuilder().slope({0, 1, 0}, {5, 5, 0}); };
    CHECK(can_pass(near_half().slope({5.2, 1, 0}, {10, 5, 0})));
    CHECK_FALSE(can_pass(near_half().slope({5.5, 1, 0}, {10, 5, 0})));
    CHECK(can_pass(near_half().slope({5, 1, 0}, {5.2, 5, 0.35}).slope({5.2, 1, 0.35}, {10, 5, 0.35}), 0.35_m));
}

TEST_CASE("a mesh that stands on the land is entered from it, and a cellar's stair opens the land") {
    LevelBuilder level = tower(2);
    level.slope({20, 0, -3}, {26, 2, 0}).slope({14, 0, -3}, {20, 2, -3});
    bake::Layout layout = level.layout();
    layout.has_land = true;
    const auto map = bake::bake_map(layout).or_throw();
    CHECK(has_way(*map, {{-150_m, 100_m}}, {{4_m, 2_m}, 3_m}));
    CHECK(has_way(*map, {{-150_m, 100_m}}, {{16_m, 1_m}, -3_m}));
    CHECK(Walker(map, {{16_m, 1_m}, 0_m}).feet() == about(0));
    Walker walker(map, {{60_m, 1_m}});
    CHECK(walker.walk({-5_mps, 0_mps}, 300).feet() == about(-3));
    CHECK_FALSE(walker.was_airborne);
}

TEST_CASE("a street that is laid over a mesh lies on level 0, and one that leaves the mesh is a mistake") {
    LevelBuilder level;
    level.slope({0, -10, 0}, {100, 10, 8}).slope({40, -30, 20}, {60, 30, 20});
    bake::Layout layout = level.layout();
    layout.streets.push_back({{{10, 0}, {90, 0}}});
    const auto map = bake::bake_map(layout).or_throw();
    CHECK_FALSE(map->lanes.empty());
    CHECK(bake::to_double(elevation_at(*map, {50_m, 0_m}, 0)) == about(4));
    CHECK(surface_at(*map, {50_m, 1_m}, 0) == Surface::carriageway);
    layout.streets[0].points[1].x = 120;
    CHECK(error_in(bake::bake_map(layout)).find("no floor under the street at 101, 0") != std::string::npos);
}

TEST_CASE("limits: the floors of a mesh") {
    const auto with_shelf_at = [](int64_t elevation) {
        const auto z = static_cast<double>(elevation);
        return error_in(
            bake::bake_map(LevelBuilder().slope({2, 2, 0}, {4, 4, 0}).slope({2, 2, z}, {4, 4, z}).layout()));
    };
    const auto with_storeys = [](int64_t count) {
        LevelBuilder level;
        for (int i = 0; i < count; ++i) {
            for (const double x : {1, 3, 5, 7, 9}) level.slope({x, 2, 3.0 * i}, {x + 1, 3, 3.0 * i});
        }
        return error_in(bake::bake_map(level.layout()));
    };
    check_limits({{"height", 800, with_shelf_at, "more than 800 m"}, {"storeys", 60, with_storeys, "over each other"}});
    CHECK(error_in(bake::bake_map(LevelBuilder().slope({0, 0, 0}, {4200, 4200, 0}).layout())).find("16 square") !=
          std::string::npos);
    CHECK(error_in(bake::bake_map(LevelBuilder().slope({0, 0, 0}, {2, 2, 9}).layout())).find("no floor") !=
          std::string::npos);
}

}  // namespace borough::test
