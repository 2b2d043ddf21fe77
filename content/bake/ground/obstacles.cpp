#include "content/bake/geometry/parallel.hpp"
#include "content/bake/ground/ground.hpp"

namespace borough::bake {
namespace {

constexpr double path_gap = 0.9;  // a mapped fence or shore keeps this far from the middle of a footpath
constexpr double parapet_height = 1.1;

class ObstacleBuilder {
public:
    ObstacleBuilder(const Layout& layout, const Ground& ground, Obstacles& made, MapData& map)
        : layout_(layout), ground_(ground), map_(map), made_(made) {}

    void add_things() {
        for (const Footpath& path : ground_.paths) {
            path_room_.add(stroked(path.points, path_gap, Corners::sharp), path.level);
            paths_.add(path.points, path.level, static_cast<uint32_t>(&path - ground_.paths.data()));
        }
        cut_fences();
        for (const GatePlace& gate : layout_.gates) add_gate(gate);
        add_buildings();
        for (const Area& area : layout_.areas) add_area(area);
        for (const Barrier& fence : fences_) {
            for (const Line& line : add_wall(fence.points, fence.height, fence.level))
                made_.blocked.add(stroked(line, to_double(mesh_clearance), Corners::sharp), fence.level);
        }
    }

    void add_parapets() {
        for (const auto& [level, extent] : ground_.decks.extents()) {
            for (const Line& ring : tidied(united(ground_.decks.gather(extent, level)), 0.01))
                add_wall(closed(ring), level > 0 ? parapet_height : tunnel_height, level);
        }
    }

private:
    Shape room_near(const Bounds& bounds, Level level) const {
        Shape room = ground_.room.gather(bounds.grown(1), level);
        append(room, path_room_.gather(bounds.grown(1), level));
        return room;
    }

    void cut_fences() {
        const auto cut = [&](size_t i) {
            const Barrier& wall = layout_.walls[i];
            if (!wall.yields) return std::vector<Line>{wall.points};
            std::vector<Line> parts;
            for (size_t k = 1; k < wall.points.size(); ++k) {
                const Line side{wall.points[k - 1], wall.points[k]};
                for (const Line& part : outside(side, room_near(Bounds::of(side), wall.level))) {
                    if (parts.empty() || parts.back().back() != part.front()) parts.push_back({part.front()});
                    parts.back().push_back(part.back());
                }
            }
            std::erase_if(parts, [](const Line& part) { return length(part) < 0.5; });
            return parts;
        };
        const auto parts = made_in_parallel(layout_.walls.size(), cut);
        for (size_t i = 0; i < parts.size(); ++i) {
            for (const Line& part : parts[i]) {
                fences_.push_back({part, layout_.walls[i].height, layout_.walls[i].level});
                fence_lines_.add(part, layout_.walls[i].level);
            }
        }
    }

    std::optional<GatePlace> fitted(GatePlace gate) const {
        const Vec at = gate.from;
        if (ground_.driven.contains(at, gate.level) || ground_.kerbs.clearance(at, gate.level, 2) < 2)
            return std::nullopt;
        if (const auto path = paths_.nearest(at, gate.level, 1)) {
            const Vec across = left_of(unit(path->segment.to - path->segment.from));
            // Its posts are the ends of the fence, where there is one.
            const auto post = [&](double side) {
                const auto fence = fence_lines_.nearest(at + across * (side * path_gap), gate.level, 1.5);
                const bool beside = fence && dot(fence->at - at, across) * side > path_gap / 2;
                return beside ? fence->at : at + across * (side * ground_.paths[path->segment.owner].width / 2);
            };
            return GatePlace{gate.name, post(1), post(-1), gate.level};
        }
        const auto fence = fence_lines_.nearest(at, gate.level, 1);
        if (!fence) return std::nullopt;
        const Vec along = unit(fence->segment.to - fence->segment.from);
        return GatePlace{gate.name, fence->at - along, fence->at + along, gate.level};
    }

    void add_gate(const GatePlace& place) {
        const std::optional<GatePlace> gate = distance(place.from, place.to) > 0.01 ? place : fitted(place);
        if (!gate) return count_skipped(map_, "gate on a street, or on no path or wall");
        map_.gateways.push_back({Name::of(gate->name), to_point(gate->from), to_point(gate->to), gate->level});
        const Polyline line({gate->from, gate->to});
        gateways_.add({line.ribbon(0, line.length(), 0.1, 0.1)}, gate->level);
    }

    // Returns what the gateways leave of it.
    std::vector<Line> add_wall(const Line& line, double height, Level level) {
        const Shape openings = gateways_.gather(Bounds::of(line).grown(1), level);
        std::vector<Line> parts = openings.empty() ? std::vector<Line>{line} : outside(line, openings);
        for (const Line& part : parts) {
            made_.walls.add(part, level);
            for (size_t i = 1; i < part.size(); ++i) {
                if (part[i - 1] != part[i])
                    map_.walls.push_back({to_point(part[i - 1]), to_point(part[i]), {}, to_fixed(height), level});
            }
        }
        return parts;
    }

    void add_outline(const Shape& piece, Cover cover, double height, Level level) {
        map_.outlines.push_back({{count_of(map_.rings), count_of(piece)}, cover, to_fixed(height), level});
        for (const Line& ring : piece) {
            map_.rings.push_back({{count_of(map_.ring_points), count_of(ring)}});
            for (const Vec p : ring) map_.ring_points.push_back({to_point(p)});
            if (cover == Cover::building || cover == Cover::water) add_wall(closed(ring), height, level);
        }
    }

    void add_buildings() {
        const auto cut = [&](size_t i) {
            const Building& building = layout_.buildings[i];
            Shape shape = shape_of(building.points, building.courtyards);
            if (building.yields) {
                shape = tidied(without(shape, ground_.room.gather(bounds_of(shape).grown(1), building.level)), 0.04);
                std::erase_if(shape,
                              [](const Line& ring) { return std::abs(signed_area(ring)) < 0.25 * length(ring); });
            }
            return std::pair(pieces(shape), grown(shape, to_double(mesh_clearance), Corners::sharp));
        };
        auto shapes = made_in_parallel(layout_.buildings.size(), cut);
        for (size_t i = 0; i < shapes.size(); ++i) {
            const Building& building = layout_.buildings[i];
            if (shapes[i].first.empty()) count_skipped(map_, "building with no area, or within a street");
            for (const Shape& piece : shapes[i].first) {
                add_outline(piece, Cover::building, building.height, building.level);
                made_.buildings.add(piece, building.level);
            }
            made_.blocked.add(std::move(shapes[i].second), building.level);
        }
    }

    void add_area(const Area& area) {
        Shape shape = shape_of(area.points, area.holes);
        if (area.kind == Cover::water) {
            shape = tidied(without(shape, room_near(bounds_of(shape), area.level)), 0.04);
            made_.blocked.add(grown(shape, to_double(mesh_clearance), Corners::sharp), area.level);
        }
        for (const Shape& piece : pieces(shape)) add_outline(piece, area.kind, 0, area.level);
    }

    const Layout& layout_;
    const Ground& ground_;
    MapData& map_;
    Obstacles& made_;
    Layer path_room_;
    Layer gateways_;
    Segments paths_;
    Segments fence_lines_;
    std::vector<Barrier> fences_;
};

}  // namespace

Obstacles raise_obstacles(const Layout& layout, const Ground& ground, MapData& map) {
    Obstacles made;
    ObstacleBuilder builder(layout, ground, made, map);
    builder.add_things();
    builder.add_parapets();
    return made;
}

void raise_barriers(const Layout& layout, const Ground& ground, Obstacles& obstacles, MapData& map) {
    if (!layout.walls.empty() || !layout.gates.empty()) ObstacleBuilder(layout, ground, obstacles, map).add_things();
}

}  // namespace borough::bake
