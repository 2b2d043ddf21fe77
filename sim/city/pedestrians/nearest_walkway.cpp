#include "sim/city/pedestrians/walker.hpp"
#include "sim/map/queries.hpp"

namespace borough {
namespace {

// `suits` is asked only about a walkway that would be the nearest so far.
template <class F>
Index<Walkway> nearest_that_suits(const Map& map, Point at, std::optional<Level> level, Metres reach, F suits) {
    std::pair<int64_t, Index<Walkway>> best{squared(reach), {}};
    map.walkway_index().for_each(Box::around(at, reach), [&](uint32_t index) {
        const Walkway& way = map.walkways[index];
        if ((level && way.level != *level) || way.crossing || way.back.value < index) return;
        const Point nearest = nearest_on_segment(at, map.walk_nodes[way.from].at, map.walk_nodes[way.to].at);
        const std::pair<int64_t, Index<Walkway>> candidate{length_squared(nearest - at), {index}};
        if (candidate < best && suits(way)) best = candidate;
    });
    return best.second;
}

}  // namespace

Index<Walkway> nearest_walkway(const Map& map, Point at, std::optional<Level> level, Metres reach) {
    return nearest_that_suits(map, at, level, reach, [](const Walkway&) { return true; });
}

Index<Walkway> walkway_to_rejoin(const Map& map, Point at, Level level) {
    constexpr Metres off_mesh = 2_m;
    constexpr Metres close_by = 4_m;
    // Floors that share a level may have no way between them, and a stair may have no walkway of its own.
    const std::optional<MeshPoint> here = map.has_height() ? nearest_on_mesh(map, at, level, off_mesh) : std::nullopt;
    const auto can_be_reached = [&](const Walkway& way) {
        if (!here) return true;
        const std::optional<MeshPoint> there = nearest_on_mesh(map, map.walk_nodes[way.from].at, way.level, off_mesh);
        return !there || connected(map, *here, *there);
    };
    for (const Metres reach : {close_by, 40_m, 400_m}) {
        Index<Walkway> found = nearest_that_suits(map, at, level, reach, can_be_reached);
        if (!found && here && reach > close_by)
            found = nearest_that_suits(map, at, std::nullopt, reach, can_be_reached);
        if (found) return found;
    }
    return {};
}

}  // namespace borough
