#include "content/export/relief.hpp"

#include <set>

#include "content/bake/geometry/convex.hpp"
#include "content/export/ground.hpp"

namespace borough::gltf {
namespace {

void add_polygon(Mesh& mesh, const bake::Convex& polygon) {
    const auto corner = [&](size_t i) { return Corner{polygon[i].plan(), polygon[i].z}; };
    for (size_t i = 2; i < polygon.size(); ++i) mesh.triangle({corner(0), corner(i - 1), corner(i)});
}

// A facet is cut only where it has more than one surface.
void drape(const bake::Facets& land, const std::vector<FlatTriangle>& surfaces, std::vector<Mesh>& meshes) {
    constexpr double speck = 1e-4;  // square metres
    bake::SpatialGrid grid(16);
    for (uint32_t i = 0; i < surfaces.size(); ++i) grid.add(i, bake::Bounds::of(surfaces[i].ring), 0);
    for (const bake::Facet& facet : land) {
        std::vector<std::pair<size_t, bake::Convex>> parts;
        std::set<size_t> found;
        for (const uint32_t i : grid.near(facet.bounds(), 0)) {
            bake::Convex part = bake::part_over(bake::convex_of(facet), surfaces[i].ring);
            if (part.empty()) continue;
            if (bake::signed_area(bake::seen_from_above(part)) > speck) found.insert(surfaces[i].covering);
            parts.emplace_back(surfaces[i].covering, std::move(part));
        }
        if (found.size() == 1) parts = {{*found.begin(), bake::convex_of(facet)}};
        for (const auto& [covering, part] : parts) add_polygon(meshes[covering], part);
    }
}

}  // namespace

std::vector<Mesh> relief_meshes(const Map& map, Level level) {
    bake::Facets land;
    std::map<std::string_view, Mesh> solids;
    const auto solid = [&](std::string_view name, uint32_t colour) -> Mesh& {
        return solids.try_emplace(name, std::string(name), colour).first->second;
    };
    for (const Triangle& triangle : map.triangles) {
        if (triangle.level != level || !triangle.is_solid()) continue;
        const bake::Facet facet = bake::facet_in(map, triangle);
        const bake::Convex polygon = bake::convex_of(facet);
        if (triangle.face == Face::ground || triangle.face == Face::earth) {
            land.push_back(facet);
        } else if (triangle.face == Face::building) {
            const bool is_roof = facet.normal().z > length(facet.normal().plan());
            add_polygon(is_roof ? solid("roofs", roof_colour) : solid("buildings", building_colour), polygon);
        } else if (triangle.face == Face::wall) {
            // It has no thickness, and is seen from both sides.
            add_polygon(solid("walls", wall_colour), polygon);
            add_polygon(solid("walls", wall_colour), {polygon.rbegin(), polygon.rend()});
        } else if (triangle.surface == Surface::carriageway) {
            add_polygon(solid("road mesh", 0x5d6168), polygon);
        } else {
            add_polygon(
                triangle.surface == Surface::pavement ? solid("pavement mesh", 0xcfcac0) : solid("mesh", 0xc4bfb4),
                polygon);
        }
    }
    std::vector<Mesh> meshes = covering_meshes();
    if (!land.empty()) drape(land, cover_ground(map, level), meshes);
    for (auto& [name, mesh] : solids) meshes.push_back(std::move(mesh));
    return meshes;
}

}  // namespace borough::gltf
