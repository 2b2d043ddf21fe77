#include <doctest/doctest.h>

#include <cmath>

#include "client-sdk/src/map_queries.hpp"
#include "client-sdk/src/units.hpp"
#include "sim/map/elevation.hpp"
#include "tests/server/session/rig.hpp"
#include "tests/support/levels.hpp"

namespace borough::test {
namespace {

void put_on_floor(Rig& rig, EntityId entity, const Point3& place) {
    rig.move(entity, place.at);
    rig.world.table<Body>()[&Body::level][entity.slot] = ground_nearest(rig.world.map(), place).value().level;
}

float true_feet(const Rig& rig, EntityId entity) {
    const Body body = rig.world.get<Body>(entity);
    return sdk::to_float(elevation_at(rig.world.map(), body.position, body.level) + body.height);
}

TEST_CASE(
    "stairs, slopes, jumps and falls at 100 ms round trip need no correction, and no frame jumps more than a stair") {
    LevelBuilder level = balcony_level();
    const auto map = level.slope({-6, 2, 0}, {0, 8, 4}).baked();
    for (const uint32_t rate : {10U, 30U, 120U}) {
        CAPTURE(rate);
        Rig rig({.seed = rate, .faults = {.delay = milliseconds(50)}, .tick_rate = rate, .map = map});
        sdk::Session& client = rig.add_client();
        rig.run(seconds(1));
        put_on_floor(rig, Rig::own(client), {{-8_m, 9_m}});
        rig.run(seconds(2));
        const uint64_t corrections = client.stats().corrections;

        Random random(rate, 0, {}, "test.stairs");
        float feet = 0;
        float highest = 0;
        float longest_fall = 0;
        // Up the stairs, over the edge, round to the slope, and up and down that.
        for (const bake::Vec goal : bake::Line{{2, 9}, {3, -1}, {-8, 0}, {-8, 5}, {2, 5}, {-8, 6}}) {
            rig.run(seconds(5), [&] {
                const sdk::Entity& self = *client.self();
                const bake::Vec way = goal - bake::Vec{self.x, self.y};
                client.set_input({static_cast<float>(std::atan2(way.y, way.x)), length(way) > 0.7 ? sdk::run : 0, 0,
                                  random.chance(0.002_x) ? sdk::button::jump : 0});
                REQUIRE(std::abs(self.elevation + self.z - std::exchange(feet, self.elevation + self.z)) <= 0.2F);
                highest = std::max(highest, self.elevation);
                longest_fall = std::max(longest_fall, self.z);
            });
        }
        CHECK(highest == doctest::Approx(4));
        CHECK(longest_fall > 3);
        CHECK(client.stats().corrections == corrections);
    }
}

TEST_CASE("a client finds the ground and casts rays in the map that it was sent") {
    Rig rig({.map = balcony_map()});
    const sdk::Session& client = rig.add_client();
    rig.run(seconds(1));
    const Map& map = *client.map();
    CHECK(sdk::ground_elevation_on(map, {5, 5, 3}) == 4);
    CHECK(sdk::ground_elevation_on(map, {5, 5, 1}) == 0);
    CHECK_FALSE(sdk::ground_elevation_on(map, {50, 5, 1}));

    const sdk::SolidHit ceiling = sdk::cast_ray_on(map, {5, 5, 1}, {5, 5, 1e9}).value();
    CHECK(ceiling.at.elevation == doctest::Approx(3.8).epsilon(0.001));
    CHECK(ceiling.normal_z == doctest::Approx(-1));
    const sdk::SolidHit wall = sdk::cast_ray_on(map, {0, -7, 0.5}, {1e6, -7, 0.5}).value();
    CHECK(wall.at.x == doctest::Approx(4.9).epsilon(0.001));
    CHECK(wall.normal_x == doctest::Approx(-1));
    CHECK_FALSE(sdk::cast_ray_on(map, {0, -7, 1.5}, {12, -7, 1.5}));
    CHECK_FALSE(sdk::cast_ray_on(map, {0, -7, 0.5}, {NAN, -7, 0.5}));
}

TEST_CASE("a client gets others' elevations and a car's tilt from the map, and its pitch reaches the rules") {
    LevelBuilder level = balcony_level();
    Rig rig({.map = level.slope({14, -14, 0}, {34, 14, 4}).baked()});
    const EntityId above = rig.spawn("player", {5_m, -12_m});
    put_on_floor(rig, above, {{5_m, 5_m}, 4_m});
    const EntityId beneath = rig.spawn("player", {5_m, 5_m});
    const EntityId box = rig.spawn("player", {24_m, 0_m});
    rig.world.table<Body>()[&Body::shape][box.slot] = Shape::box;
    sdk::Session& client = rig.add_client();
    client.set_input({.aim_pitch = 0.5F});
    rig.run(seconds(2));

    CHECK(drawn_by(client, above)->elevation == doctest::Approx(4));
    CHECK(drawn_by(client, above)->z == 0);
    CHECK(drawn_by(client, beneath)->elevation == 0);
    CHECK(drawn_by(client, box)->elevation == doctest::Approx(true_feet(rig, box)).epsilon(0.01));
    CHECK(drawn_by(client, box)->pitch == doctest::Approx(std::atan(0.2)).epsilon(0.02));
    CHECK(rig.applied.back().players.at(0).has_pitch);
    CHECK(sdk::to_radians(rig.applied.back().players.at(0).aim_pitch) == doctest::Approx(0.5).epsilon(0.001));

    client.set_input({});
    rig.run(seconds(1));
    CHECK_FALSE(rig.applied.back().players.at(0).has_pitch);
}

}  // namespace
}  // namespace borough::test
