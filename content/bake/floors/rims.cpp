#include "content/bake/floors/rims.hpp"

#include "content/bake/geometry/grid.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "sim/mechanics/movement/airborne.hpp"

namespace borough::bake {
namespace {

constexpr double probe_spacing = 0.5;
// A floor's edge may be a voxel or two from the thing that ends it.
constexpr double probe_inset = 0.1;
constexpr double probe_reach = 0.35;
constexpr double shallowest_drop = 0.3;
constexpr double seam_overlap = 0.5;

class RimProbe {
public:
    RimProbe(const MapData& map, const Bvh& solids)
        : solids_(solids), bottom_(to_double(std::ranges::min(map.vertices, {}, &Vertex::elevation).elevation) - 1) {}

    // An edge is cut where a wall gives way to a drop.
    void add_rims(const FloorPolygon& polygon, const FloorEdge& edge, std::vector<Rim>& rims) const {
        const Vec outward = -left_of(unit(edge.to - edge.from));
        const int parts = 1 + static_cast<int>(distance(edge.from, edge.to) / probe_spacing);
        for (int i = 0; i < parts; ++i) {
            Rim rim{mix(edge.from, edge.to, 1.0 * i / parts),
                    i + 1 < parts ? mix(edge.from, edge.to, (i + 1.0) / parts) : edge.to, polygon.level};
            probe(polygon, outward, rim);
            const bool follows_on =
                i > 0 && rims.back().kind == rim.kind && std::abs(rims.back().elevation - rim.elevation) < 0.5;
            if (!follows_on) rims.push_back(rim);
            rims.back().to = rim.to;
            rims.back().height = std::min(rims.back().height, rim.height);
        }
    }

private:
    std::optional<double> hit(Vec3 from, Vec3 to) const {
        const std::optional<RayHit> found =
            solids_.cast({to_point(from.plan()), to_fixed(from.z)}, {to_point(to.plan()), to_fixed(to.z)});
        return found ? std::optional(to_double(found->point.elevation)) : std::nullopt;
    }

    void probe(const FloorPolygon& polygon, Vec outward, Rim& rim) const {
        const Vec middle = mix(rim.from, rim.to, 0.5);
        const Vec inside = middle - outward * probe_inset;
        const Vec outside = middle + outward * probe_reach;
        const double rough = polygon.elevation(inside);
        const double floor = hit(raised(inside, rough + 0.6), raised(inside, rough - 0.6)).value_or(rough);
        rim.elevation = floor;
        bool is_blocked = false;
        bool is_solid_so_far = true;
        for (const Metres probe_height : probe_heights) {
            const double height = to_double(probe_height);
            const bool is_hit = hit(raised(inside, floor + height), raised(outside, floor + height)).has_value();
            is_blocked = is_blocked || is_hit;
            is_solid_so_far = is_solid_so_far && is_hit;
            if (is_solid_so_far) rim.height = height;
        }
        if (is_blocked) return;
        // With nothing at all beneath, it is the edge of the world.
        const std::optional<double> below =
            hit(raised(outside, floor + to_double(probe_heights[0])), raised(outside, bottom_));
        if (below && *below < floor - shallowest_drop) rim.kind = WallKind::drop;
    }

    const Bvh& solids_;
    double bottom_;
};

std::optional<Rim> part_near(const Rim& rim, const Seam& seam) {
    const int parts = 1 + static_cast<int>(distance(rim.from, rim.to) / 0.2);
    std::optional<Rim> near;
    for (int i = 0; i < parts; ++i) {
        const Vec from = mix(rim.from, rim.to, 1.0 * i / parts);
        const Vec to = mix(rim.from, rim.to, (i + 1.0) / parts);
        if (segment_distance(from, to, seam.from, seam.to) > seam_overlap) continue;
        if (!near) near.emplace(rim).from = from;
        near->to = to;
    }
    return near;
}

void share_across_seams(const std::vector<Seam>& seams, std::vector<Rim>& rims) {
    SpatialGrid grid(4);
    for (uint32_t i = 0; i < rims.size(); ++i) grid.add(i, rims[i].from, rims[i].to, 0);
    for (const Seam& seam : seams) {
        for (const uint32_t i : grid.near(Bounds::of(seam.from, seam.to).grown(seam_overlap), 0)) {
            std::optional<Rim> part = part_near(rims[i], seam);
            if (!part) continue;
            const Level own = part->level;
            const bool is_alongside =
                own == seam.left || own == seam.right || std::abs(part->elevation - seam.elevation) < 0.6;
            for (const Level level : {seam.left, seam.right}) {
                part->level = level;
                if (is_alongside && level != own) rims.push_back(*part);
            }
        }
    }
}

}  // namespace

std::vector<Seam> list_seams(const FloorPolygons& polygons) {
    std::vector<Seam> seams;
    for (const FloorPolygon& polygon : polygons) {
        for (const FloorEdge& edge : polygon.edges) {
            if (edge.across == nothing || polygons[edge.across].level <= polygon.level) continue;
            seams.push_back({edge.from, edge.to, polygon.level, polygons[edge.across].level,
                             polygon.elevation(mix(edge.from, edge.to, 0.5))});
        }
    }
    return seams;
}

std::vector<Rim> list_rims(const FloorPolygons& polygons, const std::vector<Seam>& seams, const MapData& map,
                           const Bvh& solids) {
    const RimProbe probe(map, solids);
    const auto rims_of = [&](size_t i) {
        std::vector<Rim> found;
        for (const FloorEdge& edge : polygons[i].edges) {
            const bool leads_to_land = edge.is_open && polygons[i].is_land;
            if (edge.across == nothing && !leads_to_land) probe.add_rims(polygons[i], edge, found);
        }
        return found;
    };
    std::vector<Rim> rims;
    for (const std::vector<Rim>& found : made_in_parallel(polygons.size(), rims_of))
        rims.insert(rims.end(), found.begin(), found.end());
    share_across_seams(seams, rims);
    return rims;
}

}  // namespace borough::bake
