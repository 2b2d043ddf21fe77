#include "content/bake/mesh/tile.hpp"

namespace borough::bake {
namespace {

constexpr uint32_t most_merged_triangles = 14;

using TriangleSurfaces = std::vector<std::optional<Surface>>;

Vec place_in_tile(const Bounds& tile, LatticePoint p) {
    return tile.low + Vec{p.x / lattice_per_metre, p.y / lattice_per_metre};
}

// Fixed edges part the triangles into patches. Each patch is judged at its roomiest place, far from any rounding.
TriangleSurfaces surfaces_of(const Triangulation& mesh, const Bounds& tile, const std::vector<Coat>& coats) {
    const std::vector<Triangulation::Edge>& edges = mesh.edges();
    const uint32_t count = count_of(edges) / 3;
    Groups patches(count);
    for (uint32_t e = 0; e < edges.size(); ++e) {
        if (!edges[e].fixed && edges[e].twin != nothing) patches.join(e / 3, edges[e].twin / 3);
    }
    std::vector<std::pair<double, Vec>> roomiest(count);
    for (uint32_t t = 0; t < count; ++t) {
        const Vec a = place_in_tile(tile, mesh.start(3 * t));
        const Vec b = place_in_tile(tile, mesh.start(3 * t + 1));
        const Vec c = place_in_tile(tile, mesh.start(3 * t + 2));
        const double room = cross(b - a, c - a) / (distance(a, b) + distance(b, c) + distance(c, a));
        if (room > roomiest[patches.of(t)].first) roomiest[patches.of(t)] = {room, (a + b + c) * (1.0 / 3)};
    }
    TriangleSurfaces surfaces(count);
    for (uint32_t t = 0; t < count; ++t) {
        const Vec probe = roomiest[t].second;
        if (patches.of(t) != t) {
            surfaces[t] = surfaces[patches.of(t)];
        } else if (tile.contains(probe)) {
            const auto coat =
                std::find_if(coats.begin(), coats.end(), [&](const Coat& c) { return contains(c.shape, probe); });
            surfaces[t] = coat == coats.end() ? Surface::ground : coat->surface;
        }
    }
    return surfaces;
}

// Hertel and Mehlhorn's method: drop each edge, longest first, that leaves a convex cell. Returns the edge that
// follows each one round its cell, or `nothing` for those that are gone.
std::vector<uint32_t> merge_triangles(const Triangulation& mesh, const TriangleSurfaces& surfaces, Groups& cells) {
    const std::vector<Triangulation::Edge>& edges = mesh.edges();
    std::vector<uint32_t> after(edges.size());
    std::vector<uint32_t> before(edges.size());
    std::vector<std::pair<int64_t, uint32_t>> inner;
    for (uint32_t e = 0; e < edges.size(); ++e) {
        after[e] = Triangulation::next(e);
        before[e] = Triangulation::previous(e);
        if (edges[e].twin < e && surfaces[e / 3] && surfaces[e / 3] == surfaces[edges[e].twin / 3])
            inner.emplace_back(onward(mesh.start(e), mesh.start(after[e]), mesh.start(e)), e);
    }
    std::sort(inner.begin(), inner.end());
    const auto stays_convex = [&](uint32_t e) {
        const LatticePoint a = mesh.start(before[e]);
        const LatticePoint c = mesh.start(Triangulation::next(after[edges[e].twin]));
        const int64_t turn = orientation(a, mesh.start(e), c);
        return turn > 0 || (turn == 0 && onward(a, mesh.start(e), c) > 0);
    };
    std::vector<uint32_t> sizes(surfaces.size(), 1);
    for (const auto& [length, e] : inner) {
        const uint32_t twin = edges[e].twin;
        const uint32_t size = sizes[cells.of(e / 3)] + sizes[cells.of(twin / 3)];
        if (size > most_merged_triangles || !stays_convex(e) || !stays_convex(twin)) continue;
        for (const auto& [gone, other] : {std::pair(e, twin), std::pair(twin, e)}) {
            after[before[gone]] = after[other];
            before[after[other]] = before[gone];
        }
        after[e] = after[twin] = nothing;
        cells.join(e / 3, twin / 3);
        sizes[cells.of(e / 3)] = size;
    }
    return after;
}

}  // namespace

MeshTile mesh_tile(const Bounds& tile, Level level, const std::vector<Coat>& coats) {
    const Triangulation mesh = triangulate(tile, coats);
    const std::vector<Triangulation::Edge>& edges = mesh.edges();
    const TriangleSurfaces surfaces = surfaces_of(mesh, tile, coats);
    Groups cells(surfaces.size());
    const std::vector<uint32_t> after = merge_triangles(mesh, surfaces, cells);

    std::vector<bool> at_kerb(edges.size());
    std::vector<Index<NavCell>> rows(surfaces.size());
    std::vector<uint32_t> first_edges;
    for (uint32_t e = 0; e < edges.size(); ++e) {
        if (surfaces[e / 3] == Surface::carriageway) at_kerb[edges[e].from] = true;
        if (after[e] == nothing || !surfaces[e / 3] || rows[cells.of(e / 3)]) continue;
        rows[cells.of(e / 3)] = Index<NavCell>::at(first_edges.size());
        first_edges.push_back(e);
    }
    MeshTile made;
    for (const uint32_t first : first_edges) {
        NavCell& cell = made.cells.emplace_back(NavCell{{count_of(made.edges), 0}, 0, level, *surfaces[first / 3]});
        for (uint32_t e = first; e != first || cell.edges.count == 0; e = after[e]) {
            made.edges.push_back({to_point(place_in_tile(tile, mesh.start(e))), rows[cells.of(edges[e].twin / 3)],
                                  at_kerb[edges[e].from]});
            ++cell.edges.count;
        }
    }
    return made;
}

}  // namespace borough::bake
