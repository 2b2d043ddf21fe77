#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/limits.hpp"

namespace borough::test {
namespace {

bake::Vec3 in_metres(const Point3& point) {
    return bake::raised(bake::to_vec(point.at), bake::to_double(point.elevation));
}

// By every triangle in turn, in floating point.
std::optional<double> share_to_first(const MapData& map, bake::Vec3 from, bake::Vec3 to) {
    std::optional<double> first;
    for (const Triangle& triangle : map.triangles) {
        bake::Facet facet;
        for (size_t i = 0; i < 3; ++i)
            facet.corners[i] =
                in_metres({map.vertices[triangle.corners[i]].at, map.vertices[triangle.corners[i]].elevation});
        const double share = dot(facet.corners[0] - from, facet.normal()) / dot(to - from, facet.normal());
        bool is_inside = share >= 0 && share <= 1;
        for (size_t i = 0; i < 3; ++i) {
            const bake::Vec3 side = facet.corners[(i + 1) % 3] - facet.corners[i];
            is_inside = is_inside && dot(cross(side, mix(from, to, share) - facet.corners[i]), facet.normal()) >= 0;
        }
        if (is_inside) first = std::min(first.value_or(1), share);
    }
    return first;
}

}  // namespace

TEST_CASE("a ray stops at the first triangle, at the origin and at the world's corner") {
    for (const Point3 centre : {Point3{}, Point3{{15700_m, -15700_m}, 7700_m}}) {
        Random random(1, 0, {}, "test.rays");
        const auto near = [&](const Point3& point, int32_t reach) {
            const auto offset = [&] { return Metres::whole(static_cast<int32_t>(random.below(2 * reach)) - reach); };
            return Point3{point.at + Offset{offset(), offset()}, point.elevation + offset()};
        };
        bake::Facets facets;
        for (int i = 0; i < 150; ++i) {
            const Point3 middle = near(centre, 100);
            facets.push_back({{in_metres(near(middle, 30)), in_metres(near(middle, 30)), in_metres(near(middle, 30))}});
        }
        MapData map;
        bake::add_relief(facets, map);
        const Bvh solids(map.vertices, map.triangles);
        int hits = 0;
        for (int i = 0; i < 200; ++i) {
            const Point3 from = near(centre, 200);
            const Point3 to = near(centre, 200);
            const std::optional<RayHit> hit = solids.cast(from, to);
            const std::optional<double> share = share_to_first(map, in_metres(from), in_metres(to));
            REQUIRE(hit.has_value() == share.has_value());
            if (!hit || !share) continue;
            ++hits;
            CHECK(length(in_metres(hit->point) - mix(in_metres(from), in_metres(to), *share)) < 0.02);
            const bake::Vec3 normal{bake::to_double(hit->normal.across.x), bake::to_double(hit->normal.across.y),
                                    bake::to_double(hit->normal.up)};
            CHECK(length(normal) == doctest::Approx(1).epsilon(0.001));
            CHECK(dot(normal, in_metres(to) - in_metres(from)) < 0);
        }
        CHECK(hits > 30);
    }
}

TEST_CASE("no ray slips out of a closed box, even along its edges and through its corners") {
    MapData map;
    bake::add_relief(LevelBuilder().box({-100, -100, -100}, {100, 100, 100}).model.facets, map);
    const Bvh solids(map.vertices, map.triangles);
    for (int32_t x = -8; x <= 8; ++x) {
        for (int32_t y = -8; y <= 8; ++y) {
            for (const Metres z : {-200_m, 200_m}) CHECK(solids.cast({}, {{25_m * x, 25_m * y}, z}));
        }
    }
}

TEST_CASE("limits: a baked map's triangles") {
    const auto error_with = [](Metres size, Metres elevation) {
        MapData data;
        data.vertices = {{{{}, elevation}, {{size, 0_m}, elevation}, {{0_m, 1_m}, elevation}}};
        data.triangles.push_back({{{{0}, {1}, {2}}}});
        return error_in(Map::decode(Map::encode(data)));
    };
    const auto metres = [](int64_t number) { return Metres::whole(static_cast<int32_t>(number)); };
    check_limits({{"size", 128, [&](int64_t size) { return error_with(metres(size), 0_m); }, "too large"},
                  {"elevation", 8000, [&](int64_t up) { return error_with(1_m, metres(up)); }, "elevation"}});
    MapData data;
    data.triangles.emplace_back();
    CHECK(error_in(Map::decode(Map::encode(data))).find("lacks a corner") != std::string::npos);
}

}  // namespace borough::test
