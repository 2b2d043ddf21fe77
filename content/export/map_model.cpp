#include "content/export/map_model.hpp"

#include <set>

#include "content/bake/ground/ground.hpp"
#include "content/export/ground.hpp"
#include "content/export/relief.hpp"
#include "sim/map/elevation.hpp"

namespace borough::gltf {
namespace {

using bake::to_double;
using bake::to_vec;

constexpr double wall_thickness = 0.15;
constexpr double gate_height = 2;

bake::Line slab(bake::Vec a, bake::Vec b, double thickness) {
    const bake::Vec aside = left_of(unit(b - a)) * (thickness / 2);
    return {a - aside, b - aside, b + aside, a + aside};
}

bake::Line octagon(double radius) {
    bake::Line ring;
    for (int i = 0; i < 8; ++i) ring.push_back(bake::heading(i * bake::pi / 4) * radius);
    return ring;
}

// A stand-in, for an engine to replace by the node's name.
Mesh prop_mesh(const PropKind& kind) {
    const std::string name(kind.name.view());
    const bool tree = name == "tree";
    Mesh mesh("prop " + name, tree ? 0x4f8a45 : name == "hydrant" ? 0xc0392b : 0x4a4f57);
    mesh.prism(octagon(std::max(to_double(kind.radius), 0.05)), 0, tree ? 2.5 : name == "lamp_post" ? 4.5 : 0.9);
    const bake::Line crown = tree ? octagon(1.5) : bake::Line{};
    for (size_t i = 0; i < crown.size(); ++i) {
        const Corner a{crown[i], 3.5};
        const Corner b{crown[(i + 1) % crown.size()], 3.5};
        mesh.triangle({a, b, {{}, 6}});
        mesh.triangle({b, a, {{}, 2.2}});
    }
    return mesh;
}

class LevelBuilder {
public:
    LevelBuilder(const Map& map, Level level, Model& model) : map_(map), level_(level), model_(model) {}

    std::vector<size_t> build(const std::vector<std::optional<size_t>>& prop_meshes) {
        if (map_.has_height()) {
            for (const Mesh& mesh : relief_meshes(map_, level_)) add_mesh(mesh);
        } else {
            add_ground();
            add_buildings();
            add_walls();
        }
        add_group("props", map_.props, [&](const Prop& prop) {
            const std::string name(map_.prop_kinds[prop.kind].name.view());
            return ModelNode{name, prop_meshes[prop.kind.value], on_ground(prop.at), {}, "prop " + name};
        });
        add_group("gates", map_.gateways, [&](const Gateway& gate) {
            Mesh leaf("gate", 0x9a6a32);
            leaf.prism(slab({}, to_vec(gate.to) - to_vec(gate.from), wall_thickness / 2), 0, gate_height);
            const std::string name(gate.name.empty() ? "gate" : gate.name.view());
            return ModelNode{name, model_.add(leaf), on_ground(gate.from), {}, "gate " + std::string(gate.name.view())};
        });
        add_group("doors", map_.doors, [&](const Door& door) { return ModelNode{"door", {}, on_ground(door.at)}; });
        return std::move(children_);
    }

private:
    static std::array<int32_t, 4> key_of(Point a, Point b) { return {a.x.raw, a.y.raw, b.x.raw, b.y.raw}; }

    Level level_of(const Door& door) const { return map_.walkways[door.walkway].level; }
    Level level_of(const auto& thing) const { return thing.level; }

    Corner on_ground(Point at) const { return {to_vec(at), to_double(elevation_at(map_, at, level_))}; }

    void add_mesh(const Mesh& mesh) {
        const std::optional<size_t> added = model_.add(mesh);
        if (!added) return;
        ModelNode node{mesh.name(), added};
        if (mesh.name() == "carriageway") node.mark = "road";
        children_.push_back(model_.add(node));
    }

    void add_ground() {
        std::vector<Mesh> meshes = covering_meshes();
        for (const FlatTriangle& triangle : cover_ground(map_, level_)) meshes[triangle.covering].top(triangle.ring, 0);
        for (const Mesh& mesh : meshes) add_mesh(mesh);
    }

    template <class Row, class F>
    void add_group(const char* name, const Rows<Row>& rows, F node_of) {
        ModelNode group{name};
        for (const Row& row : rows) {
            if (level_of(row) == level_) group.children.push_back(model_.add(node_of(row)));
        }
        if (!group.children.empty()) children_.push_back(model_.add(group));
    }

    void add_buildings() {
        Mesh sides("buildings", building_colour);
        Mesh roofs("roofs", roof_colour);
        for (const Outline& outline : map_.outlines) {
            if (outline.level != level_ || outline.cover != Cover::building) continue;
            for (const bake::Line& ring : triangles_over(bake::shape_of(map_, outline)))
                roofs.top(ring, to_double(outline.height));
            for (const Ring& ring : map_.rings[outline.rings]) {
                const std::span<const RingPoint> points = map_.ring_points[ring.points];
                for (size_t i = 0; i < points.size(); ++i) {
                    const Point a = points[i].at;
                    const Point b = points[(i + 1) % points.size()].at;
                    sides.side(to_vec(a), to_vec(b), 0, to_double(outline.height));
                    building_sides_.insert({key_of(a, b), key_of(b, a)});
                }
            }
        }
        add_mesh(sides);
        add_mesh(roofs);
    }

    void add_walls() {
        Mesh walls("walls", wall_colour);
        for (const Wall& wall : map_.walls) {
            if (wall.level != level_ || wall.from == wall.to || wall.height == 0_m) continue;
            if (building_sides_.contains(key_of(wall.from, wall.to))) continue;
            walls.prism(slab(to_vec(wall.from), to_vec(wall.to), wall_thickness), 0, to_double(wall.height));
        }
        add_mesh(walls);
    }

    const Map& map_;
    Level level_;
    Model& model_;
    std::vector<size_t> children_;
    std::set<std::array<int32_t, 4>> building_sides_;
};

}  // namespace

Model model_of(const Map& map, double level_height) {
    Model model(map.facts.credit.view());
    std::set<Level> levels{0};
    const auto note_levels = [&](const auto&... tables) {
        (std::for_each(tables.begin(), tables.end(), [&](const auto& row) { levels.insert(row.level); }), ...);
    };
    note_levels(map.nav_cells, map.outlines, map.walls, map.props, map.gateways);
    std::vector<std::optional<size_t>> prop_meshes(map.prop_kinds.size());
    for (const Prop& prop : map.props) {
        if (!prop_meshes[prop.kind.value])
            prop_meshes[prop.kind.value] = model.add(prop_mesh(map.prop_kinds[prop.kind]));
    }
    ModelNode root{"map"};
    for (const Level level : levels) {
        std::vector<size_t> parts = LevelBuilder(map, level, model).build(prop_meshes);
        if (parts.empty() && map.has_height()) continue;
        const Corner place{{}, map.has_height() ? 0 : level * level_height};
        root.children.push_back(model.add(ModelNode{"level " + std::to_string(level), {}, place, std::move(parts)}));
    }
    model.add(root);
    return model;
}

}  // namespace borough::gltf
