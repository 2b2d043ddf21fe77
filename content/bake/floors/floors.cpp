#include "content/bake/floors/floors.hpp"

#include "content/bake/floors/cutting.hpp"
#include "content/bake/floors/joining.hpp"
#include "content/bake/floors/layering.hpp"
#include "content/bake/floors/main_floor.hpp"
#include "content/bake/floors/rims.hpp"
#include "content/bake/floors/site.hpp"
#include "content/bake/floors/street_floors.hpp"
#include "content/bake/floors/voxels.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/mesh/tile.hpp"

namespace borough::bake {
namespace {

using BeginStage = FunctionRef<void(std::string_view)>;

std::vector<FloorTile> fill_tiles(const TileKeys& keys, const FloorSource& source) {
    std::map<TileKey, FloorTile> by_key;
    for (const TileKey& key : keys) by_key[key].bounds = bounds_of(key);
    for (uint32_t i = 0; i < source.map.triangles.size(); ++i) {
        const Facet facet = source.facet(i);
        if (facet.level != 0) continue;
        for_each_tile(facet.bounds().grown(floor_tile_margin), [&](TileKey key) {
            if (const auto tile = by_key.find(key); tile != by_key.end()) tile->second.triangles.push_back(i);
        });
    }
    std::vector<FloorTile> tiles;
    tiles.reserve(by_key.size());
    for (auto& [key, tile] : by_key) tiles.push_back(std::move(tile));
    return tiles;
}

// The finest voxels that keep baking to a few minutes.
double voxel_width(const FloorSource& source, const std::vector<FloorTile>& tiles) {
    const auto detailed = std::ranges::count_if(tiles, [&](const FloorTile& tile) { return !is_plain(source, tile); });
    if (detailed <= 1'600) return 1.0 / 16;
    return detailed <= 8'000 ? 1.0 / 8 : 1.0 / 4;
}

Result<FloorPolygons> find_all_floors(const FloorSource& source, const TileKeys& keys, BeginStage begin) {
    constexpr size_t tiles_for_a_report = 200;
    const std::vector<FloorTile> tiles = fill_tiles(keys, source);
    const double cell = voxel_width(source, tiles);
    const size_t batch = std::max(tiles_for_a_report, tiles.size() / 10 + 1);
    std::vector<FloorPolygons> found;
    for (size_t first = 0; first < tiles.size(); first += batch) {
        begin(first == 0 ? "finding floors" : "finding floors, " + std::to_string(100 * first / tiles.size()) + "%");
        const auto find = [&](size_t i) { return std::optional(find_floors(source, tiles[first + i], cell)); };
        for (auto& tile : made_in_parallel(std::min(batch, tiles.size() - first), find)) {
            Result<FloorPolygons>& floors = tile.value();
            if (!floors) return Error{floors.error().message + " near " + place_text(tiles[found.size()].bounds.low)};
            found.push_back(std::move(*floors));
        }
    }
    return join_floor_tiles(std::move(found));
}

// Rims that follow each other, as lines.
std::vector<Line> chains_of(const std::vector<Rim>& rims, Level level) {
    std::multimap<Spot, Line> waiting;
    for (const Rim& rim : rims) {
        if (rim.level == level) waiting.emplace(spot_of(rim.from), Line{rim.from, rim.to});
    }
    std::vector<Line> chains;
    while (!waiting.empty()) {
        Line& chain = chains.emplace_back(std::move(waiting.extract(waiting.begin()).mapped()));
        while (const auto next = waiting.extract(spot_of(chain.back()))) chain.push_back(next.mapped().back());
    }
    return chains;
}

// On level 0 of a map with land, only the site is limited to floors.
void block_round_floors(const Layer& site, bool has_land, const std::vector<Rim>& rims, const Ground& ground,
                        Obstacles& obstacles, const Bounds& world) {
    for (const auto& [number, extent] : ground.floors.extents()) {
        const Level level = number;
        const bool is_amid_land = level == 0 && has_land;
        const Bounds area = level == 0 && !has_land ? world : extent;
        std::vector<Bounds> tiles = tiles_over(area.grown(mesh_tile_size), mesh_tile_size);
        const auto off_the_floor = [&](size_t i) {
            const Shape floors = ground.floors.gather(tiles[i].grown(1), level);
            if (floors.empty() && level != 0) return Shape{};
            return without(is_amid_land ? site.gather(tiles[i], 0) : Shape{tiles[i].ring()}, floors);
        };
        for (Shape& shape : made_in_parallel(tiles.size(), off_the_floor))
            obstacles.blocked.add(std::move(shape), level);
        const std::vector<Line> chains = chains_of(rims, level);
        const auto margin = [&](size_t i) { return stroked(chains[i], to_double(mesh_clearance), Corners::sharp); };
        for (Shape& shape : made_in_parallel(chains.size(), margin)) obstacles.blocked.add(std::move(shape), level);
    }
}

void record_floors(const FloorPolygons& polygons, Ground& ground, MapData& map) {
    Facets facets;
    for (const FloorPolygon& polygon : polygons) {
        ground.floors.add({polygon.ring()}, polygon.level);
        if (!polygon.is_land) ground.mesh_floors.add({polygon.ring()}, polygon.level);
        if (polygon.surface != Surface::ground)
            ground.marked_floors.push_back({polygon.ring(), polygon.level, polygon.surface});
        for (const Facet& facet : polygon.facets)
            facets.push_back({facet.corners, Face::floor, polygon.level, polygon.surface});
    }
    add_relief(facets, map);
}

void record_edges(const std::vector<Seam>& seams, const std::vector<Rim>& rims, Ground& ground, Obstacles& obstacles,
                  MapData& map) {
    for (const Seam& seam : seams) {
        for (const Level level : {seam.left, seam.right})
            ground.ramp_lines.add(seam.from, seam.to, level, count_of(map.ramps));
        map.ramps.push_back({to_point(seam.from), to_point(seam.to), seam.left, seam.right});
    }
    for (const Rim& rim : rims) {
        obstacles.walls.add(rim.from, rim.to, rim.level);
        map.walls.push_back({to_point(rim.from), to_point(rim.to), {}, to_fixed(rim.height), rim.level, rim.kind});
    }
}

std::optional<Vec3> marked_start(const Layout& layout, const Land* land) {
    for (const std::shared_ptr<const Model>& model : layout.models) {
        const auto start = std::ranges::find(model->fixtures, Fixture::Kind::start, &Fixture::kind);
        if (start != model->fixtures.end()) return start->foot + Vec3{0, 0, lift_of(*model, land)};
    }
    return std::nullopt;
}

Status lay_models(const Layout& layout, const Land* land, Ground& ground, Obstacles& obstacles, MapData& map,
                  BeginStage begin) {
    Facets facets = placed_facets(layout, land);
    Result<TileKeys> keys = tiles_under(facets);
    if (!keys) return keys.error();
    if (land != nullptr) {
        // The land beneath a street may lose level 0, which the land at the site's border must keep.
        if (has_street_over_a_model(layout)) *keys = with_neighbours(*keys);
        auto [holes, sides] = cut_for_floors(facets, *land);
        add_relief(sides, map);
        for (const std::shared_ptr<const Model>& model : layout.models) append(holes, model->plot);
        add_relief(hand_over_to_floors(land->lay(united(holes), obstacles, map), *keys), map);
    }
    const FloorSource source{map, count_of(map.triangles)};
    add_relief(std::exchange(facets, {}), map);

    Result<FloorPolygons> polygons = find_all_floors(source, *keys, begin);
    if (!polygons) return polygons.error();
    if (polygons->empty())
        return Error{"it has no floor. A floor faces up, slopes by 45 degrees at most, and has 1.8 m of headroom"};

    begin("sorting floors into levels");
    const Bvh solids(map.vertices, map.triangles);
    std::optional<Vec3> start = marked_start(layout, land);
    if (start &&
        std::ranges::none_of(*polygons, [&](const FloorPolygon& polygon) { return carries(polygon, *start); })) {
        count_skipped(map, "start with no floor, at " + place_text(start->plan()));
        start.reset();
    }
    const Ranking ranking = rank_floors(*polygons, map, solids, start);
    const bool has_decks = !ground.decks.extents().empty();
    if (Status sorted = assign_levels(*polygons, ranking, layout, has_decks ? max_level + 1 : 1); !sorted)
        return sorted;

    begin("finding walls and ledges");
    const std::vector<Seam> seams = list_seams(*polygons);
    const std::vector<Rim> rims = list_rims(*polygons, seams, map, solids);
    for (size_t i = 0; i < polygons->size() && (land == nullptr || start); ++i) {
        if (ranking.rank[i] == 0) ground.main_floor.add({(*polygons)[i].ring()}, (*polygons)[i].level);
    }
    record_floors(*polygons, ground, map);
    record_edges(seams, rims, ground, obstacles, map);
    Layer site;
    for (const TileKey& key : *keys) site.add({bounds_of(key).ring()}, 0);
    block_round_floors(site, land != nullptr, rims, ground, obstacles, {to_vec(map.facts.low), to_vec(map.facts.high)});
    return {};
}

}  // namespace

Status lay_floors(const Layout& layout, const Land* land, Ground& ground, Obstacles& obstacles, MapData& map,
                  FunctionRef<void(std::string_view stage)> begin) {
    if (layout.models.empty()) {
        add_relief(land->lay({}, obstacles, map), map);
        return {};
    }
    const Status laid = lay_models(layout, land, ground, obstacles, map, begin);
    if (laid) return {};
    const std::string which = layout.models.size() == 1 ? "the mesh " + in_quotes(layout.models[0]->name) : "a mesh";
    return Error{which + " cannot be used: " + laid.error().message};
}

void pave_marked_floors(Ground& ground) {
    for (const MarkedFloor& floor : ground.marked_floors) {
        Layer& paved = floor.surface == Surface::shared ? ground.shared : ground.pavement;
        (floor.surface == Surface::carriageway ? ground.carriageway : paved).add({floor.ring}, floor.level);
    }
}

}  // namespace borough::bake
