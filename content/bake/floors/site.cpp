#include "content/bake/floors/site.hpp"

#include "content/bake/floors/voxels.hpp"
#include "content/bake/geometry/convex.hpp"

namespace borough::bake {
namespace {

// Of land, so that the last tile's border has nothing else on it.
constexpr double land_margin = 1.5;
constexpr size_t most_floor_tiles = 65'536;

Convex part_within(const Facet& facet, const Bounds& box) { return part_over(convex_of(facet), box.ring()); }

}  // namespace

Bounds bounds_of(TileKey tile) {
    const Vec low{tile.first * floor_tile_size, tile.second * floor_tile_size};
    return {low, low + Vec{floor_tile_size, floor_tile_size}};
}

void for_each_tile(const Bounds& area, FunctionRef<void(TileKey)> visit) {
    const auto index = [](double metres) { return static_cast<int>(std::floor(metres / floor_tile_size)); };
    for (int row = index(area.low.y); row <= index(area.high.y); ++row) {
        for (int column = index(area.low.x); column <= index(area.high.x); ++column) visit({column, row});
    }
}

double lift_of(const Model& model, const Land* land) {
    return land != nullptr && model.stands_at ? land->elevation(*model.stands_at, 0) : 0;
}

Facets placed_facets(const Layout& layout, const Land* land) {
    Facets facets;
    for (const std::shared_ptr<const Model>& model : layout.models) {
        const double lift = lift_of(*model, land);
        for (Facet facet : model->facets) {
            for (Vec3& corner : facet.corners) corner.z += lift;
            facets.push_back(facet);
        }
    }
    return facets;
}

Result<TileKeys> tiles_under(const Facets& facets) {
    TileKeys tiles;
    for (const Facet& facet : facets) {
        for_each_tile(facet.bounds().grown(land_margin), [&](TileKey tile) {
            if (!tiles.contains(tile) && !part_within(facet, bounds_of(tile).grown(land_margin)).empty())
                tiles.insert(tile);
        });
        if (tiles.size() > most_floor_tiles)
            return Error{"it covers more than 16 square kilometres. If it is in centimetres, give it \"scale = 0.01\""};
    }
    return tiles;
}

TileKeys with_neighbours(const TileKeys& tiles) {
    TileKeys all;
    for (const TileKey& tile : tiles) for_each_tile(bounds_of(tile).grown(1), [&](TileKey near) { all.insert(near); });
    return all;
}

Facets hand_over_to_floors(const Facets& land, const TileKeys& tiles) {
    Facets handed;
    for (const Facet& facet : land) {
        bool is_on_site = false;
        if (facet.level == 0 && facet.face == Face::ground)
            for_each_tile(facet.bounds(), [&](TileKey tile) { is_on_site = is_on_site || tiles.contains(tile); });
        if (!is_on_site) {
            handed.push_back(facet);
            continue;
        }
        for_each_tile(facet.bounds(), [&](TileKey tile) {
            const Convex part = part_within(facet, bounds_of(tile));
            const Face face = tiles.contains(tile) ? Face::earth : facet.face;
            for (size_t i = 2; i < part.size(); ++i) {
                const Facet piece{{part[0], part[i - 1], part[i]}, face, 0, facet.surface};
                if (piece.normal().z > 1e-9) handed.push_back(piece);
            }
        });
    }
    return handed;
}

}  // namespace borough::bake
