#include "content/bake/floors/cutting.hpp"

#include "content/bake/geometry/convex.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

// The land is nearly a plane under each square of this size.
constexpr double cutting_square = 4;

double deepest_cut() { return to_double(standing_height + step_height); }

// By square. Their elevations are measured from the land.
std::map<Spot, Facets> floors_near_land(const Facets& facets, const Land& land) {
    std::map<Spot, Facets> found;
    for (const Facet& facet : facets) {
        if (facet.normal().z <= length(facet.normal().plan()) / 2) continue;
        for (const Bounds& square : tiles_over(facet.bounds(), cutting_square)) {
            Convex part = part_over(convex_of(facet), square.ring());
            for (Vec3& corner : part) corner.z -= land.elevation(corner.plan(), 0);
            part = part_between(part, -deepest_cut(), to_double(step_height));
            const Vec place = mix(square.low, square.high, 0.5) * (1 / cutting_square);
            for (size_t i = 2; i < part.size(); ++i)
                found[spot_of({std::floor(place.x), std::floor(place.y)})].push_back({{part[0], part[i - 1], part[i]}});
        }
    }
    return found;
}

Facets sides_round(const Shape& plan, const Facets& floors, const Land& land) {
    SpatialGrid grid(1);
    for (uint32_t i = 0; i < floors.size(); ++i) grid.add(i, floors[i].bounds(), 0);
    // Of the highest floor there.
    const auto rise_at = [&](Vec at) {
        constexpr double reach = 0.03;
        double rise = -deepest_cut();
        grid.for_each(Bounds::around(at, reach), 0, [&](uint32_t i) {
            const Vec3 nearest = nearest_in_plan(floors[i], at);
            if (distance(nearest.plan(), at) < reach) rise = std::max(rise, nearest.z);
        });
        return rise;
    };
    Facets sides;
    for_each_edge_part(plan, 1, [&](Vec from, Vec to) {
        // There the floor goes on under the land, as a cellar's does.
        if (rise_at(mix(from, to, 0.5)) < 0.05 - deepest_cut()) return;
        const Vec3 start = raised(from, land.elevation(from, 0));
        const Vec3 end = raised(to, land.elevation(to, 0));
        add_upright(start, end, start.z + rise_at(from), end.z + rise_at(to), Face::wall, sides);
    });
    return sides;
}

}  // namespace

Cutting cut_for_floors(const Facets& facets, const Land& land) {
    Shape plan;
    Facets floors;
    for (const auto& [square, parts] : floors_near_land(facets, land)) {
        Shape rings;
        for (const Facet& part : parts) rings.push_back(seen_from_above(convex_of(part)));
        append(plan, united(rings));
        floors.insert(floors.end(), parts.begin(), parts.end());
    }
    constexpr double crack = 0.01;
    plan = tidied(grown(grown(united(plan), crack, Corners::sharp), -crack, Corners::sharp), crack / 5);
    return {plan, sides_round(plan, floors, land)};
}

}  // namespace borough::bake
