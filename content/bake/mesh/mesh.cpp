#include "content/bake/ground/ground.hpp"

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/mesh/tile.hpp"

namespace borough::bake {
namespace {

constexpr double seam_tolerance = 0.03;
constexpr double crossing_margin = 0.3;  // of surface, beside where people are meant to walk

// On each of its levels a ramp is a wall from behind, and its ends are posts.
void block_behind_ramps(const Ground& ground, Obstacles& obstacles) {
    const double margin = to_double(mesh_clearance);
    for (const RampPlan& ramp : ground.ramps) {
        const Polyline line({ramp.beside(ramp.left), ramp.beside(-ramp.right)});
        for (const Level level : {ramp.before, ramp.after}) {
            obstacles.blocked.add(
                {line.ribbon(0, line.length(), level == ramp.before ? margin : 0, level == ramp.before ? 0 : margin)},
                level);
            for (const double end : {0.0, line.length()})
                obstacles.blocked.add({line.ribbon(end - margin, end + margin, margin, margin)}, level);
        }
    }
}

Layer crossing_strips(const MapData& map) {
    Layer strips;
    for (const Walkway& way : map.walkways) {
        if (!way.crossing || way.to < way.from) continue;
        const Crossing& crossing = map.crossings[way.crossing];
        const Polyline line({to_vec(map.walk_nodes[way.from].at), to_vec(map.walk_nodes[way.to].at)});
        const double reach = to_double(crossing.half_width) + crossing_margin;
        strips.add({line.ribbon(0, line.length(), reach, reach)}, crossing.level);
    }
    return strips;
}

// Each coat includes those before it, so that no hidden edge cuts up the cells.
std::vector<Coat> coats_of(const Ground& ground, const Obstacles& obstacles, const Layer& crossings, const Bounds& tile,
                           Level level) {
    const Bounds box = tile.grown(1);
    const auto gathered = [&](const Layer& layer, double tolerance) {
        return tidied(united(layer.gather(box, level)), tolerance);
    };
    Shape blocked = obstacles.blocked.gather(box, level);
    if (level != 0 && !ground.floors.extents().contains(level))
        append(blocked,
               without({box.ring()}, grown(gathered(ground.decks, 0.01), -to_double(mesh_clearance), Corners::sharp)));
    std::vector<Coat> coats{{tidied(united(blocked), 0.005), std::nullopt}};
    const Shape carriageway = gathered(ground.carriageway, 0.03);
    const Shape shared = gathered(ground.shared, 0.03);
    const Shape strips = crossings.gather(box, level);
    const auto add = [&](const Shape& shape, Surface surface) {
        if (!shape.empty()) coats.push_back({united(coats.back().shape, shape), surface});
    };
    if (!strips.empty())
        add(overlap(strips, shared.empty() ? carriageway : united(carriageway, ground.driven.gather(box, level))),
            Surface::crossing);
    add(carriageway, Surface::carriageway);
    add(shared, Surface::shared);
    add(gathered(ground.pavement, 0.06), Surface::pavement);
    return coats;
}

// Links the cells on either side of tiles' borders and of ramps, splitting edges where they meet more than one.
class Seams {
public:
    explicit Seams(const Ground& ground) : ground_(ground) {}

    void offer(uint32_t cell, uint32_t edge, Vec from, Vec to, Level level) {
        const std::array<double, 2> endless{-HUGE_VAL, HUGE_VAL};
        if (from.x == to.x && std::fmod(from.x, mesh_tile_size) == 0)
            add({0, from.x, level}, cell, edge, {from.y, to.y}, endless);
        if (from.y == to.y && std::fmod(from.y, mesh_tile_size) == 0)
            add({1, from.y, level}, cell, edge, {from.x, to.x}, endless);
        // Ramps that lie in line may share one edge.
        for (const Segment& ramp : ground_.ramp_lines.near(Bounds::of(from, to).grown(seam_tolerance), level)) {
            const Vec along = unit(ramp.to - ramp.from);
            const std::array<double, 2> ends{dot(from - ramp.from, along), dot(to - ramp.from, along)};
            const std::array<double, 2> range{0, distance(ramp.from, ramp.to)};
            const auto is_on_ramp = [&](double end) {
                const double share = (std::clamp(end, range[0], range[1]) - ends[0]) / (ends[1] - ends[0]);
                return std::abs(cross(along, mix(from, to, share) - ramp.from)) <= seam_tolerance;
            };
            const bool runs_along = std::abs(ends[1] - ends[0]) > distance(from, to) * 0.9;
            if (runs_along && is_on_ramp(ends[0]) && is_on_ramp(ends[1]))
                add({2, ramp.owner, 0}, cell, edge, ends, range);
        }
    }

    struct Link {
        double from;  // as shares of the edge
        double to;
        uint32_t cell;
    };

    // For each edge, in order along it.
    std::map<uint32_t, std::vector<Link>> links() {
        std::map<uint32_t, std::vector<Link>> found;
        for (auto& [key, sides] : seams_) {
            for (std::vector<Stretch>& side : sides)
                std::stable_sort(side.begin(), side.end(),
                                 [](const Stretch& a, const Stretch& b) { return a.low < b.low; });
            for (auto a = sides[0].begin(), b = sides[1].begin(); a != sides[0].end() && b != sides[1].end();) {
                const double low = std::max(a->low, b->low);
                const double high = std::min(a->high, b->high);
                if (high - low > seam_tolerance) {
                    found[a->edge].push_back({a->share(low), a->share(high), b->cell});
                    found[b->edge].push_back({b->share(high), b->share(low), a->cell});
                }
                ++(a->high < b->high ? a : b);
            }
        }
        for (auto& [edge, list] : found) std::ranges::stable_sort(list, {}, &Link::from);
        return found;
    }

private:
    struct Stretch {
        uint32_t cell;
        uint32_t edge;
        double low;
        double high;
        std::array<double, 2> ends;  // of the whole edge

        double share(double at) const { return (at - ends[0]) / (ends[1] - ends[0]); }
    };
    using Key = std::tuple<int, double, Level>;

    void add(const Key& key, uint32_t cell, uint32_t edge, std::array<double, 2> ends, std::array<double, 2> range) {
        const double low = std::max(std::min(ends[0], ends[1]), range[0]);
        const double high = std::min(std::max(ends[0], ends[1]), range[1]);
        if (low < high) seams_[key][ends[0] < ends[1] ? 0 : 1].push_back({cell, edge, low, high, ends});
    }

    const Ground& ground_;
    std::map<Key, std::array<std::vector<Stretch>, 2>> seams_;
};

void sew(const Ground& ground, const std::vector<NavEdge>& edges, MapData& map) {
    const auto end_of = [&](const NavCell& cell, uint32_t i) {
        return to_vec(edges[cell.edges.first + (i + 1) % cell.edges.count].from);
    };
    Seams seams(ground);
    for (uint32_t c = 0; c < map.nav_cells.size(); ++c) {
        const NavCell& cell = map.nav_cells[c];
        for (uint32_t i = 0; i < cell.edges.count; ++i) {
            const NavEdge& edge = edges[cell.edges.first + i];
            if (!edge.across) seams.offer(c, cell.edges.first + i, to_vec(edge.from), end_of(cell, i), cell.level);
        }
    }
    const auto links = seams.links();
    for (NavCell& cell : map.nav_cells) {
        const uint32_t first = count_of(map.nav_edges);
        for (uint32_t i = 0; i < cell.edges.count; ++i) {
            map.nav_edges.push_back(edges[cell.edges.first + i]);
            const auto found = links.find(cell.edges.first + i);
            if (found == links.end()) continue;
            const Vec from = to_vec(map.nav_edges.back().from);
            const Vec to = end_of(cell, i);
            const double slack = seam_tolerance / distance(from, to);
            double reached = 0;
            for (const Seams::Link& link : found->second) {
                if (link.from > reached + slack) map.nav_edges.push_back({to_point(mix(from, to, link.from))});
                map.nav_edges.back().across = {link.cell};
                reached = link.to;
                if (reached < 1 - slack) map.nav_edges.push_back({to_point(mix(from, to, reached))});
            }
        }
        cell.edges = {first, count_of(map.nav_edges) - first};
    }
}

void number_regions(const Ground& ground, MapData& map) {
    constexpr double main_floor_weight = 1e9;
    Groups groups(map.nav_cells.size());
    std::vector<double> areas;
    for (const NavCell& cell : map.nav_cells) {
        Line ring;
        for (const NavEdge& edge : std::as_const(map).nav_edges[cell.edges]) {
            ring.push_back(to_vec(edge.from));
            if (edge.across) groups.join(count_of(areas), edge.across.value);
        }
        const bool is_main = ground.main_floor.contains(mix(mix(ring[0], ring[1], 0.5), ring[2], 0.3), cell.level);
        areas.push_back(signed_area(ring) * (is_main ? main_floor_weight : 1));
    }
    const Ranking regions = rank_groups(groups.all(), areas);
    for (size_t i = 0; i < areas.size(); ++i) map.nav_cells[i].region = regions.rank[i];
}

}  // namespace

void build_mesh(const Ground& ground, Obstacles& obstacles, MapData& map) {
    block_behind_ramps(ground, obstacles);
    const Layer crossings = crossing_strips(map);
    const double edge_margin = std::ceil(to_double(mesh_clearance) * lattice_per_metre) / lattice_per_metre;
    std::vector<std::pair<Bounds, Level>> tiles;
    for (const Bounds& tile :
         tiles_over(Bounds{to_vec(map.facts.low), to_vec(map.facts.high)}.grown(-edge_margin), mesh_tile_size)) {
        tiles.emplace_back(tile, 0);
        for (const Layer* layer : {&ground.decks, &ground.floors}) {
            for (const auto& [level, extent] : layer->extents()) {
                if (level != 0 && extent.overlaps(tile) && !layer->gather(tile, level).empty())
                    tiles.emplace_back(tile, level);
            }
        }
    }
    const auto make = [&](size_t i) {
        const auto& [tile, level] = tiles[i];
        return mesh_tile(tile, level, coats_of(ground, obstacles, crossings, tile, level));
    };
    std::vector<NavEdge> edges;
    for (MeshTile& tile : made_in_parallel(tiles.size(), make)) {
        for (NavEdge& edge : tile.edges) edge.across.value += edge.across ? count_of(map.nav_cells) : 0;
        for (NavCell& cell : tile.cells) cell.edges.first += count_of(edges);
        edges.insert(edges.end(), tile.edges.begin(), tile.edges.end());
        map.nav_cells.insert(map.nav_cells.end(), tile.cells.begin(), tile.cells.end());
        tile = {};
    }
    sew(ground, edges, map);
    number_regions(ground, map);
}

}  // namespace borough::bake
