#include "content/bake/floors/layering.hpp"

#include <bitset>
#include <deque>

#include "content/bake/floors/street_floors.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/geometry/shapes.hpp"

namespace borough::bake {
namespace {

// Two floors of one level that are within this of each other differ by no more than a step and a slope.
constexpr double layer_margin = 1;
constexpr double layer_step = 0.65;

bool facets_clash(const Facet& a, const Facet& b) {
    if (!a.bounds().grown(layer_margin).overlaps(b.bounds())) return false;
    const auto clashes_with = [](const Facet& facet, Vec3 point) {
        const Vec3 nearest = nearest_in_plan(facet, point.plan());
        const double gap = distance(nearest.plan(), point.plan());
        return gap < layer_margin && std::abs(nearest.z - point.z) > layer_step + gap;
    };
    for (size_t i = 0; i < 3; ++i) {
        if (clashes_with(b, a.corners[i]) || clashes_with(a, b.corners[i])) return true;
        const Vec3 from = a.corners[i];
        const Vec3 to = a.corners[(i + 1) % 3];
        for (size_t k = 0; k < 3; ++k) {
            const auto share =
                crossing_share(from.plan(), to.plan(), b.corners[k].plan(), b.corners[(k + 1) % 3].plan());
            if (share && clashes_with(b, mix(from, to, *share))) return true;
        }
    }
    return false;
}

bool floors_clash(const FloorPolygon& a, const FloorPolygon& b) {
    return std::ranges::any_of(a.facets, [&](const Facet& own) {
        return std::ranges::any_of(b.facets, [&](const Facet& other) { return facets_clash(own, other); });
    });
}

class Layering {
public:
    Layering(FloorPolygons& polygons, const Ranking& ranking)
        : polygons_(polygons),
          ranking_(ranking),
          is_placed_(polygons.size()),
          barred_(polygons.size()),
          mark_(polygons.size()) {
        for (uint32_t i = 0; i < polygons.size(); ++i) {
            rings_.push_back(polygons[i].ring());
            areas_.push_back(signed_area(rings_.back()));
            grid_.add(i, Bounds::of(rings_.back()), 0);
        }
        list_clashes();
    }

    // The streets' floors, with the rest of the mesh's ground round them. The land beneath gives way.
    void raise_ground(const StreetFloors& streets) {
        place(streets.all, 0);
        place(flood(streets.over_land, 0, /*takes_land=*/false), 0);
    }

    Status assign(std::vector<uint32_t> ground, Level first_free) {
        std::vector<uint32_t> order(polygons_.size());
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, {}, [&](uint32_t i) { return std::pair(ranking_.rank[i], -areas_[i]); });
        std::erase_if(ground, [&](uint32_t i) { return barred_[i][0]; });
        if (ground.empty()) ground.push_back(order.front());
        place(flood(ground, 0), 0);
        int last_used = first_free - 1;
        for (const uint32_t seed : order) {
            if (is_placed_[seed]) continue;
            const std::optional<Level> level = roomiest_level(seed, first_free, std::min(last_used + 1, INT8_MAX));
            if (!level) return Error{"too many of its floors lie over each other near " + place_text(rings_[seed][0])};
            place(flood({seed}, *level), *level);
            last_used = std::max<int>(last_used, *level);
        }
        return {};
    }

private:
    void list_clashes() {
        const auto later_ones = [&](size_t i) {
            std::vector<uint32_t> found = grid_.near(Bounds::of(rings_[i]).grown(layer_margin), 0);
            std::erase_if(found, [&](uint32_t other) {
                return other <= i || !Bounds::of(rings_[i]).grown(layer_margin).overlaps(Bounds::of(rings_[other])) ||
                       !floors_clash(polygons_[i], polygons_[other]);
            });
            return found;
        };
        const Links later = made_in_parallel(polygons_.size(), later_ones);
        clashes_ = later;
        for (uint32_t i = 0; i < later.size(); ++i) {
            for (const uint32_t other : later[i]) clashes_[other].push_back(i);
        }
    }

    // The seeds, and all that follows on from them and can share their level.
    std::vector<uint32_t> flood(const std::vector<uint32_t>& seeds, Level level, bool takes_land = true) {
        std::vector<uint32_t> reached;
        ++flood_number_;
        const auto take = [&](uint32_t i) {
            reached.push_back(i);
            mark_[i] = flood_number_;
            for (const uint32_t other : clashes_[i]) mark_[other] = flood_number_;
        };
        std::ranges::for_each(seeds, take);
        for (size_t next = 0; next < reached.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
            for (const FloorEdge& edge : polygons_[reached[next]].edges) {
                const uint32_t i = edge.across;
                if (i == nothing || is_placed_[i] || (polygons_[i].is_land && !takes_land)) continue;
                if (mark_[i] != flood_number_ && !barred_[i][level]) take(i);
            }
        }
        return reached;
    }

    // The lowest of those on which the floor is cut up least.
    std::optional<Level> roomiest_level(uint32_t seed, int lowest, int highest) {
        std::optional<Level> best;
        double most = -HUGE_VAL;
        for (int number = lowest; number <= highest; ++number) {
            const auto level = static_cast<Level>(number);
            if (barred_[seed][number]) continue;
            double area = 0;
            for (const uint32_t i : flood({seed}, level)) area += areas_[i];
            if (area <= most * 1.2) continue;
            most = area;
            best = level;
        }
        return best;
    }

    void place(const std::vector<uint32_t>& floor, Level level) {
        for (const uint32_t i : floor) {
            polygons_[i].level = level;
            is_placed_[i] = true;
            for (const uint32_t other : clashes_[i]) barred_[other][level] = true;
        }
    }

    FloorPolygons& polygons_;
    const Ranking& ranking_;
    std::vector<Line> rings_;
    std::vector<double> areas_;
    SpatialGrid grid_{4};
    Links clashes_;
    std::vector<bool> is_placed_;
    std::vector<std::bitset<INT8_MAX + 1>> barred_;  // by level
    std::vector<uint32_t> mark_;                     // the last flood that took it or cannot
    uint32_t flood_number_ = 0;
};

}  // namespace

Status assign_levels(FloorPolygons& polygons, const Ranking& ranking, const Layout& layout, Level first_free) {
    const Result<StreetFloors> streets = find_street_floors(polygons, ranking, layout);
    if (!streets) return streets.error();
    Layering layering(polygons, ranking);
    if (!layout.has_land) return layering.assign(streets->all, first_free);
    if (!streets->over_land.empty()) layering.raise_ground(*streets);
    std::vector<uint32_t> land;
    for (uint32_t i = 0; i < polygons.size(); ++i) {
        if (polygons[i].is_land) land.push_back(i);
    }
    return layering.assign(land, first_free);
}

}  // namespace borough::bake
