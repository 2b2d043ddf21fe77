#include "content/bake/floors/joining.hpp"

#include <map>

#include "content/bake/geometry/polyline.hpp"

namespace borough::bake {
namespace {

// Floors that lie over each other are twice this far apart.
constexpr double border_mismatch = 0.9;
constexpr double narrowest_floor = 0.2;

// One side of one tile: whether it runs north, its place on the other axis, and whether its edges run forward.
using TileSide = std::tuple<bool, double, bool>;

struct BorderEdge {
    uint32_t polygon;
    double low;
    double high;
};

class TileBorders {
public:
    explicit TileBorders(const FloorPolygons& polygons) : polygons_(polygons) {
        for (uint32_t i = 0; i < polygons.size(); ++i) {
            for (const FloorEdge& edge : polygons[i].edges) {
                if (!edge.is_open) continue;
                const auto [low, high] = std::minmax({along(edge, edge.from), along(edge, edge.to)});
                sides_[side_of(edge)].push_back({i, low, high});
            }
        }
    }

    // The parts of an open edge, in order. Those with no floor beyond stay open only if no tile is there.
    std::vector<FloorEdge> cut(const FloorPolygon& polygon, const FloorEdge& edge) const {
        const double start = along(edge, edge.from);
        const double run = along(edge, edge.to) - start;
        std::map<double, std::pair<double, uint32_t>> links;  // from and to as shares of the edge
        for (const BorderEdge& other : edges_facing(edge)) {
            const auto [low, high] = std::minmax({(other.low - start) / run, (other.high - start) / run});
            const double from = std::max(low, 0.0);
            const double to = std::min(high, 1.0);
            if (to <= from) continue;
            const Vec middle = mix(edge.from, edge.to, (from + to) / 2);
            if (std::abs(polygon.elevation(middle) - polygons_[other.polygon].elevation(middle)) < border_mismatch)
                links[from] = {to, other.polygon};
        }
        std::vector<FloorEdge> parts;
        double reached = 0;
        const auto add_part = [&](double to, uint32_t across) {
            if (to <= reached) return;
            parts.push_back({mix(edge.from, edge.to, reached), mix(edge.from, edge.to, to), across, links.empty()});
            reached = to;
        };
        for (const auto& [from, link] : links) {
            add_part(from, nothing);
            add_part(link.first, link.second);
        }
        add_part(1, nothing);
        return parts;
    }

private:
    static bool runs_north(const FloorEdge& edge) { return edge.from.x == edge.to.x; }
    static double along(const FloorEdge& edge, Vec at) { return runs_north(edge) ? at.y : at.x; }
    static TileSide side_of(const FloorEdge& edge) {
        return {runs_north(edge), runs_north(edge) ? edge.from.x : edge.from.y,
                along(edge, edge.from) < along(edge, edge.to)};
    }

    std::span<const BorderEdge> edges_facing(const FloorEdge& edge) const {
        const auto found = sides_.find(side_of({edge.to, edge.from}));
        return found != sides_.end() ? std::span(found->second) : std::span<const BorderEdge>();
    }

    const FloorPolygons& polygons_;
    std::map<TileSide, std::vector<BorderEdge>> sides_;
};

void link_borders(FloorPolygons& polygons) {
    const TileBorders borders(polygons);
    for (FloorPolygon& polygon : polygons) {
        std::vector<FloorEdge> edges;
        for (const FloorEdge& edge : polygon.edges) {
            const std::vector<FloorEdge> parts = edge.is_open ? borders.cut(polygon, edge) : std::vector{edge};
            edges.insert(edges.end(), parts.begin(), parts.end());
        }
        polygon.edges = std::move(edges);
    }
}

FloorPolygons without_slivers(FloorPolygons polygons) {
    const std::vector<uint32_t> groups = connected_floors(polygons);
    // A long strip's area is its width times half of its outline.
    std::vector<double> spare_area(polygons.size());
    for (uint32_t i = 0; i < polygons.size(); ++i) {
        spare_area[groups[i]] += signed_area(polygons[i].ring());
        for (const FloorEdge& edge : polygons[i].edges)
            spare_area[groups[i]] -= edge.across == nothing ? distance(edge.from, edge.to) * narrowest_floor / 2 : 0;
    }
    FloorPolygons kept;
    std::vector<uint32_t> rows(polygons.size(), nothing);
    for (uint32_t i = 0; i < polygons.size(); ++i) {
        if (spare_area[groups[i]] <= 0) continue;
        rows[i] = count_of(kept);
        kept.push_back(std::move(polygons[i]));
    }
    for (FloorPolygon& polygon : kept) {
        for (FloorEdge& edge : polygon.edges) edge.across = edge.across != nothing ? rows[edge.across] : nothing;
    }
    return kept;
}

}  // namespace

FloorPolygons join_floor_tiles(std::vector<FloorPolygons> tiles) {
    FloorPolygons polygons;
    for (FloorPolygons& tile : tiles) {
        const uint32_t first = count_of(polygons);
        for (FloorPolygon& polygon : tile) {
            for (FloorEdge& edge : polygon.edges) edge.across += edge.across != nothing ? first : 0;
            polygons.push_back(std::move(polygon));
        }
    }
    link_borders(polygons);
    return without_slivers(std::move(polygons));
}

}  // namespace borough::bake
