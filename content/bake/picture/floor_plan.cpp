#include "content/bake/picture/floor_plan.hpp"

#include <cstdio>

#include "content/bake/floors/floor_polygon.hpp"
#include "content/bake/geometry/convex.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/picture/hills.hpp"
#include "content/bake/review.hpp"
#include "sim/map/elevation.hpp"
#include "sim/map/queries.hpp"

namespace borough::bake {
namespace {

constexpr int most_tints = 14;
// Floors are often at round elevations, and rounding would speckle one that lay between two tints.
constexpr double tint_offset = 0.11;

// The part of a triangle that lies beneath the cut.
struct FloorPiece {
    Facet facet;
    Convex polygon;
    Line ring;
    bool is_land = false;
    bool is_reached = true;
};

// Clipper is far quicker on a few neighbours at a time.
Shape united_in_halves(std::span<const Line> rings) {
    if (rings.size() <= 32) return united({rings.begin(), rings.end()});
    return united(united_in_halves(rings.first(rings.size() / 2)), united_in_halves(rings.subspan(rings.size() / 2)));
}

bool is_in_main_region(const Map& map, const Facet& facet) {
    const Point middle = to_point(centre_of(convex_of(facet)).plan());
    const std::optional<MeshPoint> near = nearest_on_mesh(map, middle, facet.level, 1_m);
    return near && map.nav_cells[near->cell].region == 0;
}

bool lies_on_a_mesh(const Map& map, const Triangle& triangle) {
    if (triangle.face != Face::floor) return false;
    return is_on_a_mesh(map, to_point(facet_in(map, triangle).centre().plan()), triangle.level, 0.1_m);
}

// Every level that is drawn in part gets an entry in the plan.
std::vector<FloorPiece> list_pieces(const Map& map, const DrawOptions& options, const Bounds& view, FloorPlan& plan) {
    std::vector<FloorPiece> pieces;
    for (const Triangle& triangle : map.triangles) {
        const bool is_land = triangle.level == 0 && plan.has_land && !lies_on_a_mesh(map, triangle);
        const bool is_cut_deck = triangle.face == Face::ground && !is_land && options.cut;
        if (triangle.face != Face::floor && !is_cut_deck) continue;
        if (!is_land) plan.levels.try_emplace(triangle.level);
        const Facet facet = facet_in(map, triangle);
        if (!view.overlaps(facet.bounds()) || options.level.value_or(facet.level) != facet.level) continue;
        const double reach = to_double(max_elevation);
        const Convex polygon = part_between(convex_of(facet), -reach, options.cut.value_or(reach));
        if (polygon.empty()) continue;
        pieces.push_back({facet, polygon, seen_from_above(polygon), is_land, is_land || is_in_main_region(map, facet)});
    }
    return pieces;
}

// With no cut, what cannot be reached hides nothing, or a level with a roof would show only that.
Shape hidden_parts(const FloorPiece& piece, const std::vector<FloorPiece>& pieces, const SpatialGrid& grid,
                   bool is_cut) {
    Shape hidden;
    for (const uint32_t i : grid.near(piece.facet.bounds(), 0)) {
        const FloorPiece& other = pieces[i];
        if (other.facet.level == piece.facet.level || !other.facet.bounds().overlaps(piece.facet.bounds())) continue;
        const Convex shared = part_over(piece.polygon, other.ring);
        if (shared.empty() || signed_area(seen_from_above(shared)) < 1e-4) continue;
        const Vec3 middle = centre_of(shared);
        const bool is_higher = nearest_in_plan(other.facet, middle.plan()).z > middle.z;
        const bool hides = is_cut || other.is_reached == piece.is_reached ? is_higher : other.is_reached;
        if (hides) hidden.push_back(seen_from_above(shared));
    }
    return hidden;
}

TintScale scale_for(const std::vector<FloorPiece>& pieces) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (const FloorPiece& piece : pieces) {
        if (piece.is_land || !piece.is_reached || piece.facet.face != Face::floor) continue;
        for (const Vec3 corner : piece.polygon) {
            lowest = std::min(lowest, corner.z + tint_offset);
            highest = std::max(highest, corner.z + tint_offset);
        }
    }
    if (lowest > highest) return {};
    const double interval = round_interval(highest - lowest, most_tints - 1);
    const double bottom = std::floor(lowest / interval) * interval;
    return {bottom, interval, 1 + static_cast<int>((highest - bottom) / interval)};
}

void add_tints(const FloorPiece& piece, const TintScale& scale, LevelView& level) {
    if (piece.facet.face != Face::floor) return;
    if (!piece.is_reached) return level.tints[std::string(cut_off_colour)].push_back(piece.ring);
    for (int band = 0; band < scale.bands; ++band) {
        const Convex part =
            part_between(piece.polygon, scale.bottom_of(band) - tint_offset, scale.bottom_of(band + 1) - tint_offset);
        if (!part.empty()) level.tints[scale.colour(band)].push_back(seen_from_above(part));
    }
}

}  // namespace

std::string TintScale::colour(int band) const {
    static constexpr std::array<Vec3, 5> stops{
        {{104, 160, 200}, {140, 205, 180}, {236, 236, 160}, {238, 176, 112}, {200, 132, 168}}};
    const double along = 4.0 * (band + 0.5) / bands;
    const auto stop = static_cast<size_t>(along);
    const Vec3 mixed = mix(stops[stop], stops[stop + 1], along - std::floor(along));
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "#%02x%02x%02x", static_cast<unsigned>(mixed.x),
                  static_cast<unsigned>(mixed.y), static_cast<unsigned>(mixed.z));
    return text.data();
}

FloorPlan plan_floors(const Map& map, const DrawOptions& options, const Canvas& canvas) {
    FloorPlan plan;
    plan.has_land = std::ranges::any_of(
        map.triangles, [](const Triangle& triangle) { return triangle.face == Face::ground && triangle.level == 0; });
    const std::vector<FloorPiece> pieces = list_pieces(map, options, canvas.view(), plan);
    plan.scale = scale_for(pieces);
    SpatialGrid grid(4);
    for (uint32_t i = 0; i < pieces.size(); ++i) grid.add(i, pieces[i].facet.bounds(), 0);
    const std::vector<Shape> hidden = made_in_parallel(
        pieces.size(), [&](size_t i) { return hidden_parts(pieces[i], pieces, grid, options.cut.has_value()); });

    std::map<Level, Shape> covered;
    for (size_t i = 0; i < pieces.size(); ++i) {
        if (pieces[i].is_land) continue;
        LevelView& level = plan.levels[pieces[i].facet.level];
        level.visible.push_back(pieces[i].ring);
        append(covered[pieces[i].facet.level], hidden[i]);
        add_tints(pieces[i], plan.scale, level);
    }
    const double pixel = canvas.pixel();
    for (auto& [number, level] : plan.levels) {
        // The margin keeps the lines along a floor's edge whole. It is taken away again where the floor is covered.
        const Shape whole = grown(united_in_halves(level.visible), 1.2 * pixel, Corners::sharp);
        const Shape unseen = grown(united_in_halves(covered[number]), 1.3 * pixel, Corners::sharp);
        level.visible = tidied(grown(without(whole, unseen), 0.5 * pixel, Corners::sharp), pixel / 4);
        for (auto& [colour, rings] : level.tints) rings = tidied(united_in_halves(rings), pixel / 4);
    }
    return plan;
}

void paint_tints(const LevelView& level, Canvas& canvas) {
    for (const auto& [colour, shape] : level.tints) {
        canvas.trace_rings(shape);
        canvas.finish(colour, colour, 0, 0.7, R"(class="floor")");
    }
}

void paint_floor_edges(const Map& map, Level level, Canvas& canvas) {
    for (const Ramp& seam : map.ramps) {
        if (seam.left_level == level || seam.right_level == level) canvas.trace(seam.from, seam.to);
        canvas.allow_break();
    }
    canvas.finish("none", seam_colour, 0, 1.5, R"(class="seam")");
    for (const WallKind kind : {WallKind::rim, WallKind::drop}) {
        for (const Wall& wall : map.walls) {
            if (wall.level == level && wall.kind == kind) canvas.trace(wall.from, wall.to);
            canvas.allow_break();
        }
        const bool is_rim = kind == WallKind::rim;
        canvas.finish("none", is_rim ? rim_colour : drop_colour, 0, 1.5, is_rim ? R"(class="rim")" : R"(class="drop")");
    }
}

}  // namespace borough::bake
