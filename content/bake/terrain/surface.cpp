// Each tile is a constrained Delaunay triangulation, with the edges of the paving fixed, so that roads are exactly
// level across however few triangles there are.

#include "content/bake/terrain/surface.hpp"

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/mesh/triangulation.hpp"

namespace borough::bake {
namespace {

constexpr double land_tile_size = 256;
constexpr double land_lattice = max_lattice / land_tile_size;  // points to a metre
constexpr double shoulder = 0.5;
constexpr double outline_spacing = 5;
constexpr double bank_slope = 0.6;
constexpr double bank_reach = 24;

using LandKey = std::pair<int64_t, int64_t>;
LandKey land_key(Vec at) { return {std::llround(at.x * land_lattice), std::llround(at.y * land_lattice)}; }
Vec land_place(LandKey key) {
    return Vec{static_cast<double>(key.first), static_cast<double>(key.second)} * (1 / land_lattice);
}

struct LandTile {
    Bounds bounds;
    Level level = 0;
    Shape paved;
    std::map<LandKey, double> elevations;
    std::vector<std::pair<LandKey, LandKey>> fixed_edges;
};

class LandSampler {
public:
    LandSampler(const Profiles& profiles, const Terrain& terrain, const Ground& ground)
        : profiles_(profiles), terrain_(terrain), ground_(ground) {
        const bool is_coarse = terrain.is_flat() || terrain.source_step() > 8;
        finest_cell_ = std::max(terrain.step(), is_coarse ? 4.0 : 1.0);
        tolerance_ = std::clamp(terrain.source_step() / 40, terrain.is_flat() ? 0.2 : 0.05, 0.6);
        for (const Station& station : profiles.stations) {
            for (const Level level : std::set{station.level, station.shared_level})
                stations_.add(static_cast<uint32_t>(&station - profiles.stations.data()), {station.at, station.at},
                              level);
        }
    }

    LandTile sample(const Bounds& bounds, Level level) const {
        LandTile tile{bounds, level};
        const Bounds near = bounds.grown(bank_reach);
        const Shape paved =
            level == 0 ? paved_land(ground_, near) : tidied(united(ground_.decks.gather(near, level)), 0.01);
        tile.paved = overlap(paved, {bounds.ring()});
        Segments outlines;
        for (const Line& ring : paved) outlines.add(closed(ring), 0);
        if (level != 0 || !is_all_flat(near)) {
            add_outlines(tile);
            add_centre_lines(tile, outlines);
        }
        if (level == 0) add_open_land(tile, paved, outlines);
        return tile;
    }

private:
    bool is_all_flat(const Bounds& area) const {
        const auto is_level = [&](uint32_t i) { return std::abs(profiles_.stations[i].elevation) < 0.005; };
        return terrain_.is_flat() && std::ranges::all_of(stations_.near(area, 0), is_level);
    }

    double paved_elevation(Vec at, Level level) const {
        const std::optional<Profiles::Paving> paving = profiles_.paving_near(at, level, bank_reach / 2);
        return paving ? paving->elevation : terrain_.elevation(at) + 5.0 * level;
    }

    // Cuttings and embankments lead from the paving to the terrain.
    double open_elevation(Vec at) const {
        const double natural = terrain_.elevation(at);
        const std::optional<Profiles::Paving> paving = profiles_.paving_near(at, 0, bank_reach);
        if (!paving) return natural;
        const double bank = bank_slope * std::max(paving->gap - shoulder, 0.0);
        const double banked = std::clamp(natural, paving->elevation - bank, paving->elevation + bank);
        return std::lerp(banked, natural, std::max(2 * paving->gap / bank_reach - 1, 0.0));
    }

    LandKey add_paved(LandTile& tile, Vec at) const {
        const LandKey key = land_key(at);
        tile.elevations.try_emplace(key, paved_elevation(land_place(key), tile.level));
        return key;
    }

    void add_outlines(LandTile& tile) const {
        for (const Line& ring : tile.paved) {
            for (size_t i = 0; i < ring.size(); ++i) {
                const Vec from = ring[i];
                const Vec to = ring[(i + 1) % ring.size()];
                const int parts = 1 + static_cast<int>(distance(from, to) / outline_spacing);
                const bool is_on_border = !tile.bounds.grown(-0.001).contains(mix(from, to, 0.5));
                for (int part = 0; part < parts; ++part) {
                    const LandKey start = add_paved(tile, mix(from, to, 1.0 * part / parts));
                    const LandKey end = add_paved(tile, mix(from, to, (part + 1.0) / parts));
                    if (start != end && !is_on_border) tile.fixed_edges.emplace_back(start, end);
                }
            }
        }
    }

    // These keep the corners of junctions from bending the lanes. A narrow path needs none.
    void add_centre_lines(LandTile& tile, const Segments& outlines) const {
        Segments added;
        for (const bool roads : {true, false}) {
            for (const uint32_t i : stations_.near(tile.bounds, tile.level)) {
                const Station& station = profiles_.stations[i];
                if (station.is_road != roads || !tile.bounds.grown(-1).contains(station.at)) continue;
                if (outlines.nearest(station.at, 0, roads ? 2.5 : 6) || added.nearest(station.at, 0, 3)) continue;
                if (!contains(tile.paved, station.at)) continue;
                add_paved(tile, station.at);
                added.add(station.at, station.at, 0);
            }
        }
    }

    // A quadtree, split wherever a cell is not flat enough.
    void add_open_land(LandTile& tile, const Shape& paved, const Segments& outlines) const {
        const bool is_flat = is_all_flat(tile.bounds.grown(bank_reach));
        for (const Bounds& cell : tiles_over(tile.bounds, coarsest_land_cell)) {
            const SampleGrid fine = sample_cell(cell, is_flat);
            Shape paved_here;
            for (const Line& ring : is_flat ? Shape{} : paved) paved_here.push_back(cropped(ring, cell.grown(1)));
            std::erase(paved_here, Line{});
            for (const Vec corner : corners_needed(fine)) {
                const Vec at = cell.low + corner * finest_cell_;
                const bool is_by_paving = !is_flat && (contains(paved_here, at) || outlines.nearest(at, 0, 1.5));
                const bool is_tile_corner = (at.x == tile.bounds.low.x || at.x == tile.bounds.high.x) &&
                                            (at.y == tile.bounds.low.y || at.y == tile.bounds.high.y);
                if (!is_by_paving) tile.elevations.try_emplace(land_key(at), fine.at(corner));
                if (is_by_paving && is_tile_corner) add_paved(tile, at);
            }
        }
    }

    SampleGrid sample_cell(const Bounds& cell, bool is_flat) const {
        const int side = static_cast<int>(coarsest_land_cell / finest_cell_) + 1;
        SampleGrid fine{side, side};
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const Vec at = cell.low + Vec{column * finest_cell_, row * finest_cell_};
                fine.values.push_back(is_flat ? 0 : static_cast<float>(open_elevation(at)));
            }
        }
        return fine;
    }

    Line corners_needed(const SampleGrid& fine) const {
        Line corners;
        std::vector<Bounds> waiting{{{}, {fine.columns - 1.0, fine.rows - 1.0}}};
        while (!waiting.empty()) {
            const Bounds cell = waiting.back();
            waiting.pop_back();
            const Line ring = cell.ring();
            if (cell.high.x - cell.low.x > 1 && !is_planar(fine, cell)) {
                for (const Vec corner : ring) waiting.push_back(Bounds::of(corner, mix(cell.low, cell.high, 0.5)));
            } else {
                corners.insert(corners.end(), ring.begin(), ring.end());
            }
        }
        return corners;
    }

    bool is_planar(const SampleGrid& fine, const Bounds& cell) const {
        const Line ring = cell.ring();
        const std::array z{fine.at(ring[0]), fine.at(ring[1]), fine.at(ring[2]), fine.at(ring[3])};
        const double twist = std::abs(z[0] + z[2] - z[1] - z[3]) / 4;
        const int side = static_cast<int>(cell.high.x - cell.low.x);
        for (int row = 0; row <= side; ++row) {
            for (int column = 0; column <= side; ++column) {
                const double east = 1.0 * column / side;
                const double flat =
                    std::lerp(std::lerp(z[0], z[1], east), std::lerp(z[3], z[2], east), 1.0 * row / side);
                const double miss = std::abs(fine.at(cell.low + Vec{1.0 * column, 1.0 * row}) - flat);
                if (std::max(miss, twist) > tolerance_) return false;
            }
        }
        return true;
    }

    const Profiles& profiles_;
    const Terrain& terrain_;
    const Ground& ground_;
    SpatialGrid stations_{32};
    double finest_cell_ = 0;
    double tolerance_ = 0;
};

// Neighbours get the same points and elevations along their border, so that there is no crack.
void share_borders(std::vector<LandTile>& tiles) {
    using Border = std::tuple<Level, bool, int64_t>;  // whether it runs north, and its place on the other axis
    std::map<Border, std::map<LandKey, double>> borders;
    std::map<std::pair<Level, LandKey>, double> first_given;
    for (const LandTile& tile : tiles) {
        const LandKey low = land_key(tile.bounds.low);
        const LandKey high = land_key(tile.bounds.high);
        for (const auto& [key, own] : tile.elevations) {
            const bool is_east_or_west = key.first == low.first || key.first == high.first;
            const bool is_north_or_south = key.second == low.second || key.second == high.second;
            if (!is_east_or_west && !is_north_or_south) continue;
            const double elevation = first_given.try_emplace({tile.level, key}, own).first->second;
            if (is_east_or_west) borders[{tile.level, true, key.first}][key] = elevation;
            if (is_north_or_south) borders[{tile.level, false, key.second}][key] = elevation;
        }
    }
    for (LandTile& tile : tiles) {
        const Line ring = tile.bounds.ring();
        for (size_t side = 0; side < ring.size(); ++side) {
            const auto [from, to] = std::minmax({land_key(ring[side]), land_key(ring[(side + 1) % ring.size()])});
            const bool runs_north = from.first == to.first;
            const auto& points = borders[{tile.level, runs_north, runs_north ? from.first : from.second}];
            std::optional<LandKey> last;
            for (auto point = points.lower_bound(from); point != points.upper_bound(to); ++point) {
                tile.elevations[point->first] = point->second;
                if (last) tile.fixed_edges.emplace_back(*last, point->first);
                last = point->first;
            }
        }
    }
}

Facets triangulate_tile(const LandTile& tile) {
    const LandKey origin = land_key(tile.bounds.low);
    std::map<LandKey, uint32_t> numbers;
    std::vector<LatticePoint> points;
    std::vector<Vec3> places;
    for (const auto& [key, elevation] : tile.elevations) {
        numbers[key] = count_of(points);
        points.push_back(
            {static_cast<int32_t>(key.first - origin.first), static_cast<int32_t>(key.second - origin.second)});
        places.push_back(raised(land_place(key), elevation));
    }
    Triangulation mesh(points);
    for (const auto& [from, to] : tile.fixed_edges) mesh.fix_edge(numbers[from], numbers[to]);
    mesh.improve();

    Layer paved;
    for (const Bounds& cell : tiles_over(tile.bounds, coarsest_land_cell))
        paved.add(overlap(tile.paved, {cell.grown(0.1).ring()}), 0);
    Facets facets;
    for (size_t edge = 0; edge < mesh.edges().size(); edge += 3) {
        const std::array corners{mesh.edges()[edge].from, mesh.edges()[edge + 1].from, mesh.edges()[edge + 2].from};
        if (std::ranges::max(corners) >= places.size()) continue;
        Facet facet{{places[corners[0]], places[corners[1]], places[corners[2]]}, Face::ground, tile.level};
        if (paved.contains(facet.centre().plan(), 0)) facet.surface = Surface::pavement;
        if (tile.level == 0 || facet.surface == Surface::pavement) facets.push_back(facet);
    }
    return facets;
}

}  // namespace

Shape paved_land(const Ground& ground, const Bounds& box) {
    Shape paved = ground.pavement.gather(box, 0);
    append(paved, ground.shared.gather(box, 0));
    append(paved, ground.carriageway.gather(box, 0));
    return united(tidied(grown(united(paved), shoulder, Corners::sharp), shoulder / 3));
}

Facets triangulate_land(const Profiles& profiles, const Terrain& terrain, const Ground& ground, const Bounds& area) {
    std::vector<std::pair<Bounds, Level>> wanted;
    for (const Bounds& tile : tiles_over(area, land_tile_size)) {
        wanted.emplace_back(tile, 0);
        for (const auto& [level, extent] : ground.decks.extents()) {
            if (!ground.decks.gather(tile, level).empty()) wanted.emplace_back(tile, level);
        }
    }
    const LandSampler sampler(profiles, terrain, ground);
    std::vector<LandTile> tiles =
        made_in_parallel(wanted.size(), [&](size_t i) { return sampler.sample(wanted[i].first, wanted[i].second); });
    share_borders(tiles);
    Facets facets;
    for (const Facets& made : made_in_parallel(tiles.size(), [&](size_t i) { return triangulate_tile(tiles[i]); }))
        facets.insert(facets.end(), made.begin(), made.end());
    return facets;
}

}  // namespace borough::bake
