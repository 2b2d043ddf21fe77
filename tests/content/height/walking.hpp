#pragma once

#include <doctest/doctest.h>

#include "sim/map/elevation.hpp"
#include "sim/map/paths.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "tests/support/levels.hpp"

namespace borough::test {

// One character, moved by the function that the server and the SDK share.
struct Walker {
    Walker(std::shared_ptr<const Map> on, const Point3& start) : map(std::move(on)) {
        const std::optional<Footing> footing = ground_nearest(*map, start);
        REQUIRE(footing);
        motion = {.position = start.at, .level = footing.value_or(Footing{}).level};
    }

    double feet() const { return bake::to_double(elevation_at(*map, motion.position, motion.level) + motion.height); }

    void step(Velocity velocity, bool jump = false) {
        motion = move_character(motion, {velocity, {}, jump}, build, *map, 1_s / 30);
        highest = std::max(highest, feet());
        was_airborne = was_airborne || motion.height > 0_m;
    }
    Walker& walk(Velocity velocity, int ticks, bool jump = false) {
        for (int i = 0; i < ticks; ++i) step(velocity, jump);
        return *this;
    }
    Walker& rest() { return walk({}, 60); }

    std::shared_ptr<const Map> map;
    Motion motion;
    Build build;
    double highest = -HUGE_VAL;
    bool was_airborne = false;
};

inline bool has_way(const Map& map, const Point3& from, const Point3& to) {
    const auto on_mesh = [&](const Point3& place) {
        const std::optional<Footing> footing = ground_nearest(map, place);
        return footing ? nearest_on_mesh(map, place.at, footing->level, 0.1_m) : std::nullopt;
    };
    const std::optional<MeshPoint> start = on_mesh(from);
    const std::optional<MeshPoint> end = on_mesh(to);
    return start && end && PathFinder().find(map, *start, *end, 100'000).outcome == PathOutcome::found;
}

inline doctest::Approx about(double metres) { return doctest::Approx(metres).epsilon(0.002); }

}  // namespace borough::test
