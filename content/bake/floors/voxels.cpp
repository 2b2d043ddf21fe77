#include "content/bake/floors/voxels.hpp"

#include <Recast.h>

#include "content/bake/geometry/convex.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

constexpr double finest_voxel_height = 0.025;
// Recast has 8,191 voxels to a column, and these must stay well under a step.
constexpr double tallest_tile = 800;
constexpr double plain_cell = 0.5;
constexpr double plain_slope = 20 * degree;
constexpr double steepest_floor = 45.5 * degree;
constexpr double widest_crack = 0.26;
constexpr int most_stacked_floors = 60;  // Recast links no more than 63
// Where two spans merge, Recast keeps the higher number.
constexpr uint8_t land_area = RC_WALKABLE_AREA;

double slope_of(const Facet& facet) { return std::atan2(length(facet.normal().plan()), facet.normal().z); }

uint8_t area_of(const FloorSource& source, uint32_t triangle) {
    const Facet facet = source.facet(triangle);
    if (triangle < source.first_of_mesh) return facet.face == Face::wall ? RC_NULL_AREA : land_area;
    return slope_of(facet) <= steepest_floor ? 1 + static_cast<uint8_t>(facet.surface) : RC_NULL_AREA;
}

template <class T>
using RecastPointer = std::unique_ptr<T, void (*)(T*)>;

// Recast's x is east, y is up and z is north, from the tile's corner.
class TileVoxels {
public:
    TileVoxels(const FloorSource& source, const FloorTile& tile, double cell)
        : source_(source),
          tile_(tile),
          cell_(cell),
          border_(3 + static_cast<int>(widest_crack / cell)),
          across_(static_cast<int>(floor_tile_size / cell)) {}

    Status rasterise() {
        double bottom = HUGE_VAL;
        double top = -HUGE_VAL;
        for (const uint32_t triangle : tile_.triangles) {
            for (const Vec3 corner : source_.facet(triangle).corners) {
                bottom = std::min(bottom, corner.z);
                top = std::max(top, corner.z);
            }
        }
        if (top - bottom > tallest_tile) return Error{"it is more than 800 m from top to bottom"};
        base_ = std::floor(bottom) - 1;
        top += 1;
        voxel_height_ = std::max(finest_voxel_height, (top - base_) / RC_SPAN_MAX_HEIGHT);
        const auto margin = static_cast<float>(border_ * cell_);
        const auto far = static_cast<float>(floor_tile_size) + margin;
        const std::array low{-margin, 0.0F, -margin};
        const std::array high{far, static_cast<float>(top - base_), far};
        const int side = across_ + 2 * border_;
        bool is_made = rcCreateHeightfield(&context_, *solid_, side, side, low.data(), high.data(),
                                           static_cast<float>(cell_), static_cast<float>(voxel_height_));
        for (const uint32_t triangle : tile_.triangles) is_made = is_made && add_triangle(triangle);
        if (!is_made) return Error{"there is too little memory for its voxels"};
        bridge_cracks();
        rcFilterLowHangingWalkableObstacles(&context_, climb(), *solid_);
        rcFilterWalkableLowHeightSpans(&context_, headroom(), *solid_);
        if (most_floors_in_a_column() > most_stacked_floors)
            return Error{"more than 60 of its floors lie over each other"};
        return {};
    }

    // Whether one unbroken floor covers the tile.
    bool is_one_sheet() const {
        const int side = solid_->width;
        for (int i = 0; i < side * side; ++i) {
            const rcSpan* span = solid_->spans[i];
            if (span == nullptr || span->next != nullptr || span->area == RC_NULL_AREA) return false;
            for (const int before : {i % side > 0 ? i - 1 : i, i >= side ? i - side : i}) {
                if (std::abs(top_of(*span) - top_of(*solid_->spans[before])) > climb() * 3 / 4) return false;
            }
        }
        return true;
    }

    Result<FloorPolygons> trace() {
        constexpr float contour_error = 1;  // cells
        constexpr int most_corners = 6;
        constexpr float facet_error = 0.2F;
        const auto sample_spacing = static_cast<float>(std::max(0.5, 4 * cell_));
        const RecastPointer<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
        const bool is_traced =
            rcBuildCompactHeightfield(&context_, headroom(), climb(), *solid_, *open_) && find_regions() &&
            rcBuildContours(&context_, *open_, contour_error, 0, *contours) &&
            rcBuildPolyMesh(&context_, *contours, most_corners, *outlines_) &&
            rcBuildPolyMeshDetail(&context_, *outlines_, *open_, sample_spacing, facet_error, *detail_);
        if (!is_traced) return Error{"its floors are too intricate"};
        FloorPolygons polygons;
        for (int i = 0; i < outlines_->npolys; ++i) polygons.push_back(polygon(i));
        return polygons;
    }

private:
    static int top_of(const rcSpan& span) { return static_cast<int>(span.smax); }
    // Rounding may add a voxel to a step, or take two from a gap, which must be more than this.
    int climb() const { return static_cast<int>(std::lround(to_double(step_height) / voxel_height_)) + 1; }
    int headroom() const { return static_cast<int>(to_double(standing_height) / voxel_height_) - 3; }

    bool add_triangle(uint32_t triangle) {
        const Facet facet = source_.facet(triangle);
        const auto corner = [&](size_t i) {
            const Vec3 local = facet.corners[i] - raised(tile_.bounds.low, base_);
            return std::array{static_cast<float>(local.x), static_cast<float>(local.z), static_cast<float>(local.y)};
        };
        return rcRasterizeTriangle(&context_, corner(0).data(), corner(1).data(), corner(2).data(),
                                   area_of(source_, triangle), *solid_, climb());
    }

    int most_floors_in_a_column() const {
        int most = 0;
        for (int column = 0; column < solid_->width * solid_->height; ++column) {
            int floors = 0;
            for (const rcSpan* span = solid_->spans[column]; span != nullptr; span = span->next)
                floors += span->area != RC_NULL_AREA ? 1 : 0;
            most = std::max(most, floors);
        }
        return most;
    }

    // Unbroken stretches of floor in the row of voxels that has the most.
    int most_runs_in_a_row() const {
        constexpr int westward = 0;
        int most = 0;
        int runs = 0;
        for (int column = 0; column < open_->width * open_->height; ++column) {
            if (column % open_->width == 0) runs = 0;
            const uint32_t first = open_->cells[column].index;
            for (uint32_t i = first; i < first + open_->cells[column].count; ++i) {
                const int link = rcGetCon(open_->spans[i], westward);
                const bool follows_on =
                    link != RC_NOT_CONNECTED && open_->areas[open_->cells[column - 1].index + link] == open_->areas[i];
                runs += follows_on ? 0 : 1;
            }
            most = std::max(most, runs);
        }
        return most;
    }

    // Monotone regions never have holes or overlap, but Recast overruns a buffer if a row has more runs than voxels.
    bool find_regions() {
        constexpr int smallest = 4;  // voxels
        if (most_runs_in_a_row() < open_->width / 2)
            return rcBuildRegionsMonotone(&context_, *open_, border_, smallest, 0);
        return rcBuildDistanceField(&context_, *open_) && rcBuildRegions(&context_, *open_, border_, smallest, 0);
    }

    enum class Underfoot : uint8_t { floor, crack, obstacle };

    // What a body whose feet are at `top` finds in a column.
    Underfoot probe(int column, int top) const {
        Underfoot found = Underfoot::crack;
        for (const rcSpan* span = solid_->spans[column]; span != nullptr; span = span->next) {
            if (top_of(*span) > top + climb() && static_cast<int>(span->smin) < top + headroom())
                return Underfoot::obstacle;
            if (span->area != RC_NULL_AREA && std::abs(top_of(*span) - top) <= climb()) found = Underfoot::floor;
        }
        return found;
    }

    // A foot spans a crack between planks, and a bevelled step that is steeper than a floor.
    void bridge_cracks() {
        const int side = solid_->width;
        const auto widest = static_cast<int>(widest_crack / cell_);
        std::vector<std::pair<int, rcSpan>> patches;
        const auto bridge = [&](int column, const rcSpan& span, int stride) {
            int width = 0;
            while (width < widest && probe(column + (width + 1) * stride, top_of(span)) == Underfoot::crack) ++width;
            if (width == 0 || probe(column + (width + 1) * stride, top_of(span)) != Underfoot::floor) return;
            for (int i = 1; i <= width; ++i) patches.emplace_back(column + i * stride, span);
        };
        for (int column = 0; column < side * side && widest > 0; ++column) {
            for (const rcSpan* span = solid_->spans[column]; span != nullptr; span = span->next) {
                if (span->area == RC_NULL_AREA) continue;
                if (column % side + widest + 1 < side) bridge(column, *span, 1);
                if (column / side + widest + 1 < side) bridge(column, *span, side);
            }
        }
        for (const auto& [column, span] : patches) {
            const auto top = static_cast<uint16_t>(span.smax);
            rcAddSpan(&context_, *solid_, column % side, column / side, top - 1, top, span.area, climb());
        }
    }

    Vec3 place_of(const float* local) const {
        return raised(tile_.bounds.low, base_) + Vec3{local[0], local[2], local[1]};
    }

    // Whether the floor at the middle of an edge on the border goes on in Recast's `direction`.
    bool goes_on(const FloorPolygon& polygon, const FloorEdge& edge, int direction) const {
        const Vec middle = mix(edge.from, edge.to, 0.5);
        const auto cell = [&](double metres) {
            return border_ + std::clamp(static_cast<int>(metres / cell_), 0, across_ - 1);
        };
        const Vec local = middle - tile_.bounds.low;
        const rcCompactCell& column = open_->cells[cell(local.x) + cell(local.y) * open_->width];
        const double elevation = polygon.elevation(middle);
        for (const rcCompactSpan& span : std::span(open_->spans + column.index, column.count)) {
            if (std::abs(base_ + span.y * voxel_height_ - elevation) < to_double(standing_height) / 2)
                return rcGetCon(span, direction) != RC_NOT_CONNECTED;
        }
        return false;
    }

    Facets facets_of(int index) const {
        const std::span<const unsigned> part(detail_->meshes + ptrdiff_t{4} * index, 4);
        Facets facets;
        for (size_t i = part[2]; i < part[2] + part[3]; ++i) {
            const auto corner = [&](size_t k) {
                return place_of(detail_->verts + size_t{3} * (part[0] + detail_->tris[4 * i + k]));
            };
            Facet& facet = facets.emplace_back(Facet{{corner(0), corner(1), corner(2)}, Face::floor});
            if (facet.normal().z < 0) std::swap(facet.corners[1], facet.corners[2]);
        }
        return facets;
    }

    FloorPolygon polygon(int index) const {
        constexpr uint16_t on_border = 0x8000;
        const auto most = static_cast<size_t>(outlines_->nvp);
        const std::span<const uint16_t> corners(outlines_->polys + 2 * most * index, most);
        const std::span<const uint16_t> neighbours(corners.data() + most, most);
        const auto count = static_cast<size_t>(std::ranges::find(corners, RC_MESH_NULL_IDX) - corners.begin());
        const auto corner = [&](size_t i) {
            const uint16_t* vertex = outlines_->verts + size_t{3} * corners[i % count];
            return tile_.bounds.low + Vec{vertex[0] * cell_, vertex[2] * cell_};
        };
        const uint8_t area = outlines_->areas[index];
        FloorPolygon made{.facets = facets_of(index), .is_land = area == land_area};
        if (!made.is_land) made.surface = static_cast<Surface>(area - 1);
        // Backward, as Recast's polygons are clockwise in these axes.
        for (size_t i = count; i-- > 0;) {
            FloorEdge edge{corner(i + 1), corner(i)};
            if (neighbours[i] < on_border) edge.across = neighbours[i];
            const bool is_on_border = neighbours[i] >= on_border && neighbours[i] != RC_MESH_NULL_IDX;
            edge.is_open = is_on_border && goes_on(made, edge, neighbours[i] - on_border);
            made.edges.push_back(edge);
        }
        return made;
    }

    const FloorSource& source_;
    const FloorTile& tile_;
    double cell_;
    int border_;  // cells
    int across_;
    double base_ = 0;
    double voxel_height_ = 0;
    rcContext context_{false};
    RecastPointer<rcHeightfield> solid_{rcAllocHeightfield(), rcFreeHeightField};
    RecastPointer<rcCompactHeightfield> open_{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
    RecastPointer<rcPolyMesh> outlines_{rcAllocPolyMesh(), rcFreePolyMesh};
    RecastPointer<rcPolyMeshDetail> detail_{rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};
};

}  // namespace

Facet FloorSource::facet(uint32_t triangle) const { return facet_in(map, map.triangles[triangle]); }

bool is_plain(const FloorSource& source, const FloorTile& tile) {
    return std::ranges::all_of(tile.triangles, [&](uint32_t triangle) {
        return slope_of(source.facet(triangle)) < plain_slope &&
               area_of(source, triangle) == area_of(source, tile.triangles.front());
    });
}

Result<FloorPolygons> find_floors(const FloorSource& source, const FloorTile& tile, double cell) {
    if (tile.triangles.empty()) return FloorPolygons{};
    if (is_plain(source, tile)) {
        TileVoxels coarse(source, tile, plain_cell);
        if (coarse.rasterise() && coarse.is_one_sheet()) return coarse.trace();
    }
    TileVoxels fine(source, tile, cell);
    if (const Status made = fine.rasterise(); !made) return made.error();
    return fine.trace();
}

}  // namespace borough::bake
