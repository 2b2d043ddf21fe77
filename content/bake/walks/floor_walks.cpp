// Walkways for a level that has no streets or paths, along its navigation mesh.

#include "content/bake/walks/walk_net.hpp"

namespace borough::bake {
namespace {

constexpr double widest_floor_walk = 2;  // to each side
constexpr double smallest_dead_end = 4;  // square metres

struct Portal {
    Vec middle;
    double width = 0;
};

class FloorWalks {
public:
    FloorWalks(const MapData& map, WalkNet& net) : map_(map), net_(net) {}

    // A cell is convex, so there is a straight way between any of its portals and its middle.
    void cross(uint32_t index) {
        const NavCell& cell = map_.nav_cells[index];
        const std::span<const NavEdge> edges = map_.nav_edges[cell.edges];
        Line ring;
        std::map<uint32_t, Portal> portals;
        Vec middle;
        for (size_t i = 0; i < edges.size(); ++i) {
            const Vec from = to_vec(edges[i].from);
            const Vec to = to_vec(edges[(i + 1) % edges.size()].from);
            ring.push_back(from);
            middle = middle + from * (1.0 / static_cast<double>(edges.size()));
            if (!edges[i].across) continue;
            Portal& widest = portals[edges[i].across.value];
            if (distance(from, to) >= widest.width) widest = {mix(from, to, 0.5), distance(from, to)};
        }
        if (portals.size() == 1 && signed_area(ring) < smallest_dead_end) return;
        std::vector<uint32_t> ends;
        ends.reserve(portals.size());
        for (const auto& [beyond, portal] : portals) ends.push_back(point_at(index, beyond, portal));
        if (ends.size() == 2) return link(ends[0], ends[1], cell.level);
        // A level that is all one cell.
        for (const Vec corner : portals.empty() ? ring : Line{})
            ends.push_back(net_.add({mix(middle, corner, 0.7), 0, cell.level}));
        ends.resize(std::min<size_t>(ends.size(), UINT8_MAX));
        const uint32_t hub = net_.add({middle, 0, cell.level});
        for (const uint32_t end : ends) link(hub, end, cell.level);
    }

private:
    uint32_t point_at(uint32_t cell, uint32_t beyond, const Portal& portal) {
        const auto [found, is_new] = points_.try_emplace(std::minmax(cell, beyond));
        if (is_new) found->second = net_.add({portal.middle, 0, map_.nav_cells[cell].level});
        return found->second;
    }

    void link(uint32_t from, uint32_t to, Level level) {
        const double room =
            net_.obstacles.walls.clearance(net_.points[from].at, net_.points[to].at, level, widest_floor_walk);
        net_.add_span({.from = from, .to = to, .half_width = std::max(room, 0.1), .level = level});
    }

    const MapData& map_;
    WalkNet& net_;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> points_;  // by the two cells of a portal
};

}  // namespace

void trace_main_floor(const MapData& map, WalkNet& net) {
    FloorWalks walks(map, net);
    for (uint32_t i = 0; i < map.nav_cells.size(); ++i) {
        if (map.nav_cells[i].region == 0) walks.cross(i);
    }
}

}  // namespace borough::bake
