#include "content/export/ground.hpp"

#include "content/bake/mesh/triangulation.hpp"

namespace borough::gltf {
namespace {

using bake::Bounds;
using bake::LatticePoint;
using bake::Shape;
using bake::Vec;

constexpr double ground_tile = 128;
// The navigation mesh stops short of walls and props, so paving is spread this far to meet them.
constexpr double paving_margin = 0.35;
// And it closes over the hole that a prop leaves, up to this radius.
constexpr double widest_hole = 0.8;

struct Covering {
    std::string_view name;
    uint32_t colour;
    std::optional<Surface> surface;
    std::optional<Cover> cover;
};

// Where two meet, the earlier one shows. The last takes what is left.
constexpr std::array<Covering, 7> coverings{{{"crossing", 0xe8e8e2, Surface::crossing},
                                             {"carriageway", 0x5d6168, Surface::carriageway},
                                             {"shared", 0xa39f9b, Surface::shared},
                                             {"pavement", 0xcfcac0, Surface::pavement},
                                             {"water", 0x7fb2d6, {}, Cover::water},
                                             {"park", 0x93bd7c, {}, Cover::park},
                                             {"ground", 0xb9b596, Surface::ground}}};

bake::Layer layer_of(const Map& map, Level level, const Covering& covering) {
    bake::Layer layer;
    for (const Outline& outline : map.outlines) {
        if (outline.level == level && outline.cover == covering.cover) layer.add(shape_of(map, outline), level);
    }
    for (const NavCell& cell : map.nav_cells) {
        if (cell.level != level || cell.surface != covering.surface) continue;
        bake::Line ring;
        for (const NavEdge& edge : map.nav_edges[cell.edges]) ring.push_back(bake::to_vec(edge.from));
        layer.add({std::move(ring)}, level);
    }
    return layer;
}

Shape spread(const Shape& paving) {
    constexpr bake::Corners sharp = bake::Corners::sharp;
    return bake::grown(bake::grown(paving, widest_hole, sharp), paving_margin - widest_hole, sharp);
}

}  // namespace

Shape shape_of(const Map& map, const Outline& outline) {
    Shape shape;
    for (const Ring& ring : map.rings[outline.rings]) {
        bake::Line& line = shape.emplace_back();
        for (const RingPoint& point : map.ring_points[ring.points]) line.push_back(bake::to_vec(point.at));
    }
    return shape;
}

void fill(Mesh& mesh, const Shape& shape, double height) {
    if (shape.empty()) return;
    const Bounds bounds = bake::bounds_of(shape);
    const double scale =
        bake::max_lattice / std::max({bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y, 1.0});
    // The lattice only decides which points make triangles. They keep their own places.
    std::map<LatticePoint, uint32_t> numbers;
    std::vector<LatticePoint> points;
    std::vector<Vec> places;
    const auto number_of = [&](Vec p) {
        const Vec scaled = (p - bounds.low) * scale;
        const LatticePoint point{static_cast<int32_t>(std::lround(scaled.x)),
                                 static_cast<int32_t>(std::lround(scaled.y))};
        const auto [known, is_new] = numbers.emplace(point, static_cast<uint32_t>(points.size()));
        if (is_new) {
            points.push_back(point);
            places.push_back(p);
        }
        return known->second;
    };
    std::vector<std::pair<uint32_t, uint32_t>> sides;
    for (const bake::Line& ring : shape) {
        for (size_t i = 0; i < ring.size(); ++i) {
            const uint32_t from = number_of(ring[i]);
            sides.emplace_back(from, number_of(ring[(i + 1) % ring.size()]));
        }
    }
    bake::Triangulation triangles(points);
    for (const auto& [from, to] : sides) {
        if (from != to) triangles.fix_edge(from, to);
    }
    const std::vector<bake::Triangulation::Edge>& edges = triangles.edges();
    for (size_t e = 0; e < edges.size(); e += 3) {
        if (std::max({edges[e].from, edges[e + 1].from, edges[e + 2].from}) >= places.size()) continue;
        const Vec a = places[edges[e].from];
        const Vec b = places[edges[e + 1].from];
        const Vec c = places[edges[e + 2].from];
        if (cross(b - a, c - a) > 1e-5 && bake::contains(shape, (a + b + c) * (1.0 / 3)))
            mesh.triangle({{{a, height}, {b, height}, {c, height}}});
    }
}

std::vector<std::pair<std::string, Mesh>> ground_meshes(const Map& map, Level level) {
    std::vector<std::pair<std::string, Mesh>> meshes;
    std::vector<bake::Layer> layers;
    for (const Covering& covering : coverings) {
        meshes.emplace_back(covering.name, Mesh(std::string(covering.name), covering.colour));
        layers.push_back(layer_of(map, level, covering));
    }
    const Bounds whole = Bounds::of(bake::to_vec(map.facts.low), bake::to_vec(map.facts.high));
    for (const Bounds& tile : bake::tiles_over(whole, ground_tile)) {
        std::vector<Shape> own;
        for (const bake::Layer& layer : layers) {
            // Cells meet to a fraction of a millimetre, and this closes the cracks between them.
            const Shape cells = layer.gather(tile.grown(2 * widest_hole), level);
            own.push_back(bake::tidied(bake::grown(bake::united(cells), 0.004, bake::Corners::sharp), 0.004));
        }
        Shape left{tile.ring()};
        for (size_t i = 0; i < coverings.size() && !left.empty(); ++i) {
            Shape wanted = coverings[i].cover ? own[i] : spread(own[i]);
            for (size_t other = i + 1; other < coverings.size() && !wanted.empty(); ++other) {
                if (!coverings[i].cover && !coverings[other].cover) wanted = bake::without(wanted, own[other]);
            }
            const bool takes_the_rest = level == 0 && i + 1 == coverings.size();
            fill(meshes[i].second, takes_the_rest ? left : bake::overlap(left, wanted), 0);
            if (!wanted.empty()) left = bake::without(left, wanted);
        }
    }
    return meshes;
}

}  // namespace borough::gltf
