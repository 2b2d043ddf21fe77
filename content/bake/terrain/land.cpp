#include "content/bake/terrain/land.hpp"

#include "content/bake/geometry/convex.hpp"
#include "content/bake/geometry/cover.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/terrain/cliffs.hpp"
#include "content/bake/terrain/surface.hpp"

namespace borough::bake {
namespace {

constexpr double tunnel_cover = tunnel_height + 0.2;  // from its floor to the land over it
constexpr double lowest_deck = 2;                     // that can be walked under
constexpr double trench_tile = 64;

Bounds area_to_cover(const Bounds& world) {
    // The world's edge may yet move out a little, and floors are found up to a tile beyond it.
    constexpr double beyond_the_edge = 20;
    const auto snapped = [](double metres, double (*round)(double)) {
        const double limit = to_double(world_limit);
        return std::clamp(round(metres / coarsest_land_cell) * coarsest_land_cell, -limit, limit);
    };
    const auto [low, high] = world.grown(beyond_the_edge);
    return {{snapped(low.x, std::floor), snapped(low.y, std::floor)},
            {snapped(high.x, std::ceil), snapped(high.y, std::ceil)}};
}

Shape find_trenches(const Profiles& profiles, const Land& land, const Ground& ground) {
    std::map<Level, Shape> shallow;
    for (size_t i = 0; i < profiles.stations.size(); ++i) {
        if (!profiles.begins_stretch(i)) continue;
        const Station& from = profiles.stations[i];
        const Station& to = profiles.stations[i + 1];
        const Level level = from.level != 0 ? from.level : to.level;
        if (level == 0) continue;
        Bounds cover;
        Line ring;
        for (const auto& [station, side] : {std::pair(&from, -1.0), {&to, -1.0}, {&to, 1.0}, {&from, 1.0}}) {
            const Vec aside = left_of(station->direction) * side;
            const Vec edge = station->at + aside * (side > 0 ? station->left : station->right);
            for (const Vec at : {station->at, edge}) cover.add({land.elevation(at, 0) - station->elevation, 0});
            ring.push_back(edge + aside);
        }
        if (cover.low.x < tunnel_cover && cover.high.x > -lowest_deck) append(shallow[level], shape_of(ring));
    }
    Shape trenches;
    for (const auto& [level, stretches] : shallow) {
        for (const Shape& piece : pieces(united(stretches))) {
            const Bounds box = bounds_of(piece).grown(2);
            const Shape decked = overlap(piece, united(ground.decks.gather(box, level)));
            append(trenches, without(decked, paved_land(ground, box)));
        }
    }
    constexpr double sliver = 0.15;
    return grown(grown(united(trenches), -sliver, Corners::sharp), sliver, Corners::sharp);
}

Facets outside_holes(const Facet& facet, const Layer& holes) {
    const Shape near = facet.level == 0 ? holes.gather(facet.bounds().grown(0.1), 0) : Shape{};
    const Shape whole{seen_from_above(convex_of(facet))};
    if (near.empty() || overlap(whole, near).empty()) return {facet};
    Facets parts;
    for (const Shape& piece : pieces(without(whole, near))) {
        std::vector<Vec3> points;
        for (const Line& ring : piece) {
            for (const Vec at : ring) points.push_back(raised(at, nearest_in_plan(facet, at).z));
        }
        for (const auto& [a, b, c] : cover_with_triangles(piece))
            parts.emplace_back(facet).corners = {points[a], points[b], points[c]};
    }
    return parts;
}

}  // namespace

Result<Land> Land::shape(const Layout& layout, const RoadPlan& plan, const Ground& ground, MapData& map,
                         FunctionRef<void(std::string_view stage)> begin) {
    const Bounds world{to_vec(map.facts.low), to_vec(map.facts.high)};
    const Bounds area = area_to_cover(world);
    const Result<Terrain> terrain = layout.terrain ? Terrain::read(*layout.terrain, map.facts, world, area) : Terrain();
    if (!terrain) return terrain.error();
    const auto voids = static_cast<uint32_t>(terrain->filled_area());
    if (voids > 0)
        begin("filling " + std::to_string(voids) + " square metres of voids in the terrain from their edges");
    count_skipped(map, "square metre of void in the terrain, filled from its edges", voids);

    Profiles profiles(plan, ground);
    if (layout.terrain || !ground.decks.extents().empty())
        count_skipped(map, "crossing of two levels with under 2.2 m of headroom", grade(profiles, *terrain));

    Land land;
    land.facets_ = triangulate_land(profiles, *terrain, ground, area);
    for (uint32_t i = 0; i < land.facets_.size(); ++i)
        land.grid_.add(i, land.facets_[i].bounds(), land.facets_[i].level);
    for (const auto& [level, extent] : ground.decks.extents()) land.deck_levels_.insert(level);
    land.trenches_ = find_trenches(profiles, land, ground);
    return land;
}

const Facet* Land::facet_near(Vec at, Level level) const {
    constexpr double reach = 2;
    const Facet* nearest = nullptr;
    double least = reach;
    grid_.for_each(Bounds::around(at, reach), level, [&](uint32_t i) {
        if (least == 0 || !facets_[i].bounds().grown(least).contains(at)) return;
        const double gap = distance(nearest_in_plan(facets_[i], at).plan(), at);
        if (gap >= least) return;
        least = gap;
        nearest = &facets_[i];
    });
    return nearest;
}

double Land::elevation(Vec at, Level level) const {
    const Facet* facet = facet_near(at, level);
    if (facet != nullptr) return nearest_in_plan(*facet, at).z;
    return level != 0 ? elevation(at, 0) + 5.0 * level : 0;
}

bool Land::is_paved(Vec3 place, Level level) const {
    const Facet* facet = facet_near(place.plan(), level);
    if (facet == nullptr || facet->surface == Surface::ground) return false;
    const Vec3 nearest = nearest_in_plan(*facet, place.plan());
    return nearest.plan() == place.plan() && std::abs(nearest.z - place.z) < 1;
}

// Nobody on level 0 walks into a trench but by falling, or up onto a bridge but by its ramp.
void Land::edge_trenches(Facets& facets, Obstacles& obstacles, MapData& map) const {
    for (const Shape& piece : pieces(trenches_))
        obstacles.blocked.add(grown(piece, to_double(mesh_clearance), Corners::sharp), 0);
    for_each_edge_part(trenches_, 2, [&](Vec from, Vec to) {
        const Vec middle = mix(from, to, 0.5);
        const Vec outward = left_of(unit(to - from)) * 0.1;
        const double land = elevation(middle, 0);
        const auto misfit = [&](Level level) {
            const Facet* facet = facet_near(middle - outward, level);
            return facet != nullptr ? std::abs(nearest_in_plan(*facet, middle).z - land) : HUGE_VAL;
        };
        const Level level = std::ranges::min(deck_levels_, {}, misfit);
        const double deck = elevation(middle, level);
        add_land_edge(from, to, deck - land, obstacles, map);
        const bool is_portal = deck < land && is_paved(raised(middle + outward, deck), level);
        const auto foot = [&](Vec at) { return elevation(at, level) + (is_portal ? tunnel_height : 0); };
        if (is_portal && foot(middle) >= land) return;
        add_upright(raised(from, foot(from)), raised(to, foot(to)), elevation(from, 0), elevation(to, 0), Face::wall,
                    facets);
    });
}

void Land::roof_tunnels(Facets& facets) const {
    for (const Facet& floor : facets_) {
        const auto is_deep = [&](Vec3 corner) { return elevation(corner.plan(), 0) - corner.z > tunnel_height; };
        if (floor.level == 0 || !std::ranges::all_of(floor.corners, is_deep)) continue;
        Facet roof{{floor.corners[0], floor.corners[2], floor.corners[1]}, Face::wall, floor.level};
        const auto has_deck_within = [&](Level other) {
            const auto is_paved_at = [&](double up) { return is_paved(floor.centre() + Vec3{0, 0, up}, other); };
            return other != floor.level && (is_paved_at(2) || is_paved_at(3.5));
        };
        for (Vec3& corner : roof.corners) corner.z += tunnel_height;
        if (std::ranges::none_of(deck_levels_, has_deck_within)) facets.push_back(roof);
    }
}

Facets Land::lay(const Shape& holes, Obstacles& obstacles, MapData& map) const {
    Layer all_holes;
    for (const Shape& piece : pieces(united(holes, trenches_))) {
        for (const Bounds& tile : tiles_over(bounds_of(piece), trench_tile))
            all_holes.add(overlap(piece, {tile.ring()}), 0);
    }
    Facets facets;
    for (const Facets& parts :
         made_in_parallel(facets_.size(), [&](size_t i) { return outside_holes(facets_[i], all_holes); }))
        facets.insert(facets.end(), parts.begin(), parts.end());
    fence_cliffs(facets, obstacles, map);
    for (Facet& facet : facets) facet.surface = Surface::ground;
    edge_trenches(facets, obstacles, map);
    roof_tunnels(facets);
    return facets;
}

}  // namespace borough::bake
