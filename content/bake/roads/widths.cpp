// Maps give a street's centre line and rarely its width. These stages fit the widths to what lies beside it.

#include "content/bake/geometry/curves.hpp"
#include "content/bake/roads/mending.hpp"

namespace borough::bake {
namespace {

constexpr double narrow_lane = 2.75;
constexpr double widest_beside_path = 7;
constexpr double widest_fitted_pavement = 13;  // to take in a path that is mapped as a pavement

}  // namespace

bool make_narrower(Street& street) {
    int& most = street.lanes_forward > street.lanes_backward ? street.lanes_forward : street.lanes_backward;
    if (street.lane_width > narrow_lane) {
        street.lane_width = narrow_lane;
    } else if (most > 1) {
        --most;
    } else {
        return false;
    }
    return true;
}

void ease_bends(RoadPlan& plan) {
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        Road& road = plan.roads[i];
        const Bend bend = tightest_bend(road.course.points());
        const auto too_tight = [&](double least) {
            return bend.radius - road.half_width() + road.street.lane_width / 2 < least;
        };
        while (too_tight(road.street.roundabout ? 14 : turning_radius) && make_narrower(road.street)) continue;
        // A junction has room for cars to swing out.
        if (too_tight(tightest_allowed_turn) && bend.along > 1 && bend.along < road.length() - 1)
            split_road(plan, i--, bend.along);
    }
    plan.list_arms();
}

void narrow_roads(RoadPlan& plan) {
    const Segments roads = index_roads(plan);
    for (int round = 0; round < max_lanes; ++round) {
        std::set<uint32_t> crowded;
        for (uint32_t i = 0; i < plan.roads.size(); ++i) {
            const Road& road = plan.roads[i];
            if (road.length() < 25) continue;
            const Vec middle = road.course.at(road.length() / 2);
            const Vec direction = road.course.direction(road.length() / 2);
            for (const Segment& other : roads.near(Bounds::around(middle, 20), road.level_at(road.length() / 2))) {
                const Vec gap = nearest_on_segment(middle, other.from, other.to) - middle;
                const bool alongside =
                    std::abs(dot(unit(other.to - other.from), direction)) > 0.9 && std::abs(dot(gap, direction)) < 2;
                if (other.owner != i && alongside &&
                    length(gap) < road.half_width() + plan.roads[other.owner].half_width() - 0.3)
                    crowded.insert(i);
            }
        }
        bool changed = false;
        for (const uint32_t i : crowded) changed |= make_narrower(plan.roads[i].street);
        if (!changed) return;
    }
}

void fit_pavements(const Layout& layout, RoadPlan& plan) {
    const Segments roads = index_roads(plan);
    std::map<std::pair<uint32_t, bool>, std::vector<double>> widths;  // by road, and whether on its left
    constexpr double step = 4;
    for (const Footpath& path : layout.footpaths) {
        const Line points = Polyline(path.points).samples(step);
        for (size_t i = 1; i < points.size(); ++i) {
            const std::optional<SegmentHit> hit = roads.nearest(points[i], path.level, 24);
            if (!hit) continue;
            const Vec direction = unit(hit->segment.to - hit->segment.from);
            const double width = hit->gap + path.width / 2 - plan.roads[hit->segment.owner].half_width();
            if (std::abs(dot(direction, unit(points[i] - points[i - 1]))) > 0.9 &&
                width < (path.beside_street ? widest_fitted_pavement + 2 : widest_beside_path))
                widths[{hit->segment.owner, cross(direction, points[i] - hit->at) > 0}].push_back(width);
        }
    }
    for (auto& [side, found] : widths) {
        Road& road = plan.roads[side.first];
        if (count_of(found) * step < road.length() * 0.4 || road.street.rank == Rank::motorway || road.shared())
            continue;
        std::sort(found.begin(), found.end());
        double& width = side.second ? road.street.pavement_left : road.street.pavement_right;
        width = std::max(width, std::clamp(found[found.size() / 2], 2.5, widest_fitted_pavement));
        road.street.cars_only = false;
    }
}

}  // namespace borough::bake
