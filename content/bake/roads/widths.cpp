// Maps give a street's centre line and rarely its width. These stages fit the widths to what lies beside it.

#include "content/bake/geometry/curves.hpp"
#include "content/bake/geometry/parallel.hpp"
#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {
namespace {

constexpr double narrow_lane = 2.75;
constexpr double widest_beside_path = 7;
constexpr double widest_fitted_pavement = 13;  // to take in a path that is mapped as a pavement

// Narrows the lanes, or else takes one away. False if there is nothing to take.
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

struct LaneLine {
    uint32_t road;
    Level level;
    Line line;
};

// The lanes that some turn leads into, between the mouths.
std::vector<LaneLine> list_lane_lines(const RoadPlan& plan) {
    std::set<std::pair<Arm, int>> driven;
    for (const JunctionPlan& junction : plan.junctions) {
        for (const TurnPlan& turn : junction.turns) driven.emplace(turn.to, turn.to_lane);
    }
    std::vector<LaneLine> lines;
    for (const auto& [arm, lane] : driven) {
        const Road& road = plan.roads[arm.road];
        for (size_t k = 0; k < road.levels.size(); ++k) {
            const double from = std::max(road.levels[k].from, road.ends[0].mouth);
            const double to = std::min(road.span_end(k), road.length() - road.ends[1].mouth);
            lines.push_back({arm.road, road.levels[k].level,
                             road.course.part(from, to, road.lane_offset(arm.end, lane, plan.drive_on))});
        }
    }
    return lines;
}

bool comes_near(const Line& line, const Segment& segment) {
    const Bounds reach = Bounds::of(segment.from, segment.to).grown(touching_gap);
    for (size_t i = 1; i < line.size(); ++i) {
        if (reach.overlaps(Bounds::of(line[i - 1], line[i])) &&
            segment_distance(line[i - 1], line[i], segment.from, segment.to) < touching_gap - 0.2)
            return true;
    }
    return false;
}

// A turn joins its own two lanes, so its ends are near them by rights.
bool strays_onto(const TurnPlan& turn, const Line& middle, const Segment& other) {
    const bool own = other.owner == turn.from.road || other.owner == turn.to.road;
    return comes_near(own ? middle : turn.curve, other);
}

// The turns of a junction that run into a lane, or into the turn of an earlier junction.
std::vector<std::pair<Arm, Arm>> straying_turns(const RoadPlan& plan, uint32_t index, const Segments& lanes,
                                                const std::vector<Bounds>& extents, const SpatialGrid& junctions) {
    const JunctionPlan& junction = plan.junctions[index];
    std::vector<Segment> others = lanes.near(extents[index], junction.level);
    for (const uint32_t other : junctions.near(extents[index], junction.level)) {
        if (other >= index || !extents[index].overlaps(extents[other])) continue;
        for (const TurnPlan& turn : plan.junctions[other].turns) {
            for (size_t i = 1; i < turn.curve.size(); ++i)
                others.push_back({turn.curve[i - 1], turn.curve[i], nothing});
        }
    }
    std::vector<std::pair<Arm, Arm>> straying;
    for (const TurnPlan& turn : junction.turns) {
        const Polyline curve(turn.curve);
        const Line middle = curve.length() > 6 ? curve.part(3, curve.length() - 3) : Line{};
        const auto in_the_way = [&](const Segment& other) { return strays_onto(turn, middle, other); };
        if (std::any_of(others.begin(), others.end(), in_the_way)) straying.emplace_back(turn.from, turn.to);
    }
    return straying;
}

bool bar_straying_turns(RoadPlan& plan, const Segments& lanes) {
    std::vector<Bounds> extents;
    SpatialGrid junctions(32);
    for (const JunctionPlan& junction : plan.junctions) {
        Bounds extent;
        for (const TurnPlan& turn : junction.turns) {
            for (const Vec p : turn.curve) extent.add(p);
        }
        junctions.add(count_of(extents), extent.grown(touching_gap), junction.level);
        extents.push_back(extent.grown(touching_gap));
    }
    const size_t before = plan.barred_turns.size();
    const auto find = [&](size_t i) {
        return straying_turns(plan, static_cast<uint32_t>(i), lanes, extents, junctions);
    };
    for (const auto& turns : made_in_parallel(plan.junctions.size(), find))
        plan.barred_turns.insert(turns.begin(), turns.end());
    return plan.barred_turns.size() > before;
}

// Roads come to cross on one level when a ramp is moved clear of a junction. A junction there keeps both open.
bool join_where_crossing(RoadPlan& plan, uint32_t first, uint32_t second) {
    const Line mine = plan.roads[first].course.points();
    const Line theirs = plan.roads[second].course.points();
    for (size_t i = 1; i < mine.size(); ++i) {
        for (size_t k = 1; k < theirs.size(); ++k) {
            const std::optional<double> share = crossing_share(mine[i - 1], mine[i], theirs[k - 1], theirs[k]);
            if (!share) continue;
            const Road& a = plan.roads[first];
            const Road& b = plan.roads[second];
            const double on_a = a.course.project(mix(mine[i - 1], mine[i], *share)).along;
            const double on_b = b.course.project(a.course.at(on_a)).along;
            if (a.level_at(on_a) != b.level_at(on_b) ||
                std::min({on_a, on_b, a.length() - on_a, b.length() - on_b}) < 2)
                continue;
            split_road(plan, first, on_a);
            split_road(plan, second, on_b);
            plan.nodes.pop_back();
            plan[{second, 1}].node = plan.roads.back().ends[0].node = plan[{first, 1}].node;
            plan.list_arms();
            plan.barred_turns.clear();
            return true;
        }
    }
    return false;
}

}  // namespace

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

bool separate_traffic(RoadPlan& plan, bool last_chance) {
    const std::vector<LaneLine> lines = list_lane_lines(plan);
    Segments lanes;
    std::set<std::pair<uint32_t, uint32_t>> clashes;
    for (const LaneLine& lane : lines) {
        for (size_t i = 1; i < lane.line.size(); ++i) {
            const Line step{lane.line[i - 1], lane.line[i]};
            for (const Segment& other : lanes.near(Bounds::of(step).grown(touching_gap), lane.level)) {
                if (other.owner != lane.road && comes_near(step, other)) clashes.emplace(other.owner, lane.road);
            }
        }
        lanes.add(lane.line, lane.level, lane.road);
    }
    std::set<uint32_t> mended;
    for (const auto& [first, second] : clashes) {
        const bool untouched = !mended.contains(first) && !mended.contains(second);
        if (!last_chance && untouched && join_where_crossing(plan, first, second)) mended.insert({first, second});
        Road& a = plan.roads[first];
        Road& b = plan.roads[second];
        if (a.closed || b.closed) continue;
        for (const uint32_t i : {first, second}) {
            if (!last_chance && !mended.contains(i) && make_narrower(plan.roads[i].street)) mended.insert(i);
        }
        if (mended.contains(first) || mended.contains(second)) continue;
        (std::pair(a.street.rank, a.length()) < std::pair(b.street.rank, b.length()) ? a : b).closed = true;
    }
    // Turns are judged once the roads have stopped changing.
    return !clashes.empty() || bar_straying_turns(plan, lanes);
}

}  // namespace borough::bake
