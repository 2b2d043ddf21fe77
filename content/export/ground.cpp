#include "content/export/ground.hpp"

#include "content/bake/geometry/cover.hpp"
#include "content/bake/ground/ground.hpp"

namespace borough::gltf {
namespace {

using bake::Bounds;
using bake::Shape;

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
        if (outline.level == level && outline.cover == covering.cover) layer.add(bake::shape_of(map, outline), level);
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

std::vector<bake::Line> triangles_over(const Shape& shape) {
    bake::Line points;
    for (const bake::Line& ring : shape) points.insert(points.end(), ring.begin(), ring.end());
    std::vector<bake::Line> triangles;
    for (const auto& [a, b, c] : bake::cover_with_triangles(shape)) {
        if (cross(points[b] - points[a], points[c] - points[a]) > 1e-5)
            triangles.push_back({points[a], points[b], points[c]});
    }
    return triangles;
}

std::vector<Mesh> covering_meshes() {
    std::vector<Mesh> meshes;
    meshes.reserve(coverings.size());
    for (const Covering& covering : coverings) meshes.emplace_back(std::string(covering.name), covering.colour);
    return meshes;
}

std::vector<FlatTriangle> cover_ground(const Map& map, Level level) {
    std::vector<FlatTriangle> triangles;
    std::vector<bake::Layer> layers;
    layers.reserve(coverings.size());
    for (const Covering& covering : coverings) layers.push_back(layer_of(map, level, covering));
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
            const bool takes_the_rest = (level == 0 || map.has_height()) && i + 1 == coverings.size();
            for (bake::Line& ring : triangles_over(takes_the_rest ? left : bake::overlap(left, wanted)))
                triangles.push_back({std::move(ring), i});
            if (!wanted.empty()) left = bake::without(left, wanted);
        }
    }
    return triangles;
}

}  // namespace borough::gltf
