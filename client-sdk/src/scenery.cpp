#include "client-sdk/src/units.hpp"
#include "client-sdk/src/world_info.hpp"
#include "sim/map/elevation.hpp"

namespace borough::sdk {
namespace {

static_assert(Index<Signal>{}.value == no_signal);

// Points and rings go to the feature that was last begun.
class LayerBuilder {
public:
    LayerBuilder(const Map& map, Scenery::Made& made) : map_(map), made_(made) {}

    Feature& begin(std::string_view name, Level level, std::initializer_list<Point> points = {}) {
        starts_.emplace_back(made_.points.size(), made_.rings.size());
        level_ = level;
        for (const Point point : points) add(point);
        return made_.features.emplace_back(Feature{.name = name, .level = int32_t{level}});
    }
    void add(Point point) {
        made_.points.push_back(to_position(point));
        if (map_.has_height()) made_.elevations.push_back(to_float(elevation_at(map_, point, level_)));
    }
    void add_ring(uint32_t points) { made_.rings.push_back(points); }
    // A name in the map may fill its array, with no zero after it.
    std::string_view kept(const Name& name) { return made_.names.emplace_back(name.view()); }

    void finish() {
        starts_.emplace_back(made_.points.size(), made_.rings.size());
        for (size_t i = 0; i < made_.features.size(); ++i) {
            const auto [first_point, first_ring] = starts_[i];
            const auto [end_point, end_ring] = starts_[i + 1];
            made_.features[i].points = std::span(made_.points).subspan(first_point, end_point - first_point);
            made_.features[i].rings = std::span(made_.rings).subspan(first_ring, end_ring - first_ring);
            if (map_.has_height())
                made_.features[i].elevations =
                    std::span(made_.elevations).subspan(first_point, end_point - first_point);
        }
    }

private:
    const Map& map_;
    Scenery::Made& made_;
    Level level_ = 0;
    std::vector<std::pair<size_t, size_t>> starts_;
};

void add_ground(const Map& map, LayerBuilder& layer) {
    for (const NavCell& cell : map.nav_cells) {
        layer.begin(name_of(cell.surface), cell.level);
        for (const NavEdge& edge : map.nav_edges[cell.edges]) layer.add(edge.from);
        layer.add_ring(cell.edges.count);
    }
}

void add_areas(const Map& map, LayerBuilder& layer) {
    for (const Outline& outline : map.outlines) {
        layer.begin(name_of(outline.cover), outline.level).height = to_float(outline.height);
        for (const Ring& ring : map.rings[outline.rings]) {
            for (const RingPoint& point : map.ring_points[ring.points]) layer.add(point.at);
            layer.add_ring(ring.points.count);
        }
    }
}

void add_walls(const Map& map, LayerBuilder& layer) {
    for (const Wall& wall : map.walls) {
        const bool is_trunk_of_prop = wall.from == wall.to;
        const bool is_edge_of_floor = wall.kind != WallKind::wall;
        if (is_trunk_of_prop || is_edge_of_floor) continue;
        Feature& feature = layer.begin("", wall.level, {wall.from, wall.to});
        feature.width = 2 * to_float(wall.radius);
        feature.height = to_float(wall.height);
    }
}

// A lane that changes level is one feature for each.
void add_lanes(const Map& map, LayerBuilder& layer, bool turns) {
    for (const Lane& lane : map.lanes) {
        if ((lane.turn != Turn::none) != turns || lane.outside) continue;
        const std::span<const LanePoint> points = map.lane_points[lane.points];
        for (size_t i = 0; i + 1 < points.size(); ++i) {
            if (i == 0 || points[i].level != points[i - 1].level) {
                Feature& feature = layer.begin(turns ? name_of(lane.turn) : "", points[i].level, {points[i].at});
                feature.width = to_float(lane.width);
                feature.signal = lane.signal.value;
            }
            layer.add(points[i + 1].at);
        }
    }
}

void add_walkways(const Map& map, LayerBuilder& layer) {
    for (uint32_t row = 0; row < map.walkways.size(); ++row) {
        const Walkway& way = map.walkways[row];
        if (way.back.value < row) continue;
        layer.begin(name_of(way.surface), way.level, {map.walk_nodes[way.from].at, map.walk_nodes[way.to].at}).width =
            2 * to_float(way.half_width);
    }
}

void add_crossings(const Map& map, LayerBuilder& layer) {
    for (const Crossing& crossing : map.crossings) {
        Feature& feature = layer.begin("", crossing.level, {crossing.from, crossing.to});
        feature.width = 2 * to_float(crossing.half_width);
        feature.signal = crossing.signal.value;
    }
}

void add_gateways(const Map& map, LayerBuilder& layer) {
    for (const Gateway& gateway : map.gateways)
        layer.begin(layer.kept(gateway.name), gateway.level, {gateway.from, gateway.to});
}

void add_ramps(const Map& map, LayerBuilder& layer) {
    for (const Ramp& ramp : map.ramps) {
        const bool left_is_further = std::abs(ramp.left_level) > std::abs(ramp.right_level);
        layer.begin("", left_is_further ? ramp.left_level : ramp.right_level, {ramp.from, ramp.to});
    }
}

void add_signals(const Map& map, LayerBuilder& layer) {
    for (uint32_t row = 0; row < map.signals.size(); ++row)
        layer.begin("", map.signals[row].level, {map.signals[row].at}).signal = row;
}

void add_props(const Map& map, LayerBuilder& layer) {
    std::vector<std::string_view> names;
    for (const PropKind& kind : map.prop_kinds) names.push_back(layer.kept(kind.name));
    for (const Prop& prop : map.props)
        layer.begin(names[prop.kind.value], prop.level, {prop.at}).width =
            2 * to_float(map.prop_kinds[prop.kind].radius);
}

void add_doors(const Map& map, LayerBuilder& layer) {
    for (const Door& door : map.doors) layer.begin("", map.walkways[door.walkway].level, {door.at});
}

void add_layer(const Map& map, Layer which, LayerBuilder& layer) {
    switch (which) {
        case Layer::ground: return add_ground(map, layer);
        case Layer::areas: return add_areas(map, layer);
        case Layer::walls: return add_walls(map, layer);
        case Layer::lanes: return add_lanes(map, layer, false);
        case Layer::turns: return add_lanes(map, layer, true);
        case Layer::walkways: return add_walkways(map, layer);
        case Layer::crossings: return add_crossings(map, layer);
        case Layer::gateways: return add_gateways(map, layer);
        case Layer::ramps: return add_ramps(map, layer);
        case Layer::signals: return add_signals(map, layer);
        case Layer::props: return add_props(map, layer);
        case Layer::doors: return add_doors(map, layer);
    }
}

}  // namespace

std::span<const Feature> Scenery::features(Layer layer) const {
    if (!map_ || static_cast<size_t>(layer) >= layer_count) return {};
    std::optional<Made>& made = layers_[static_cast<size_t>(layer)];
    if (!made) {
        Made fresh;
        LayerBuilder builder(*map_, fresh);
        add_layer(*map_, layer, builder);
        builder.finish();
        made = std::move(fresh);
    }
    return made->features;
}

}  // namespace borough::sdk
