#include "content/bake/terrain/profiles.hpp"

namespace borough::bake {
namespace {

// Each level goes on past its ramp by less than this.
constexpr double ramp_overlap = 5;
constexpr double narrow_way = 12;  // to one side

void take_in_laybys(const Road& road, Station& station) {
    for (const Layby& layby : road.laybys) {
        if (station.along < layby.from - layby.taper - station_spacing ||
            station.along > layby.to + layby.taper + station_spacing)
            continue;
        double& reach = layby.side > 0 ? station.left : station.right;
        reach = std::max(reach, road.half_width() + layby.depth + road.walk_width(layby));
    }
}

}  // namespace

Profiles::Profiles(const RoadPlan& plan, const Ground& ground) {
    constexpr double bare_shoulder = 0.6;
    for (const Road& road : plan.roads) {
        const auto reach = [&](int side) { return road.half_width() + std::max(road.walk_width(side), bare_shoulder); };
        add_way(road.course, {.left = reach(1), .right = reach(-1), .is_road = true}, &road);
    }
    index_stretches();
    for (const JunctionPlan& junction : plan.junctions) add_wide_turns(junction);
    for (const Footpath& path : ground.paths)
        add_way(Polyline(path.points), {.left = path.width / 2, .right = path.width / 2, .level = path.level}, nullptr);
    // Paths end short of their ramps.
    for (const RampPlan& ramp : ground.ramps) {
        if (ground.driven.contains(ramp.centre.at, ramp.before)) continue;
        const Vec reach = ramp.centre.direction * stitch_reach;
        add_way(Polyline({ramp.centre.at - reach, ramp.centre.at + reach}),
                {.left = ramp.left, .right = ramp.right, .level = ramp.before}, nullptr);
    }
    index_stretches();
    share_at_ramps(ground);
    index_stretches();
}

// Those that cut across between its roads, where nothing else says that the ground is paved.
void Profiles::add_wide_turns(const JunctionPlan& junction) {
    constexpr double reach = 3;
    const auto is_off_the_roads = [&](Vec at) { return !paving_near(at, junction.level, 0.01); };
    for (const TurnPlan& turn : junction.turns) {
        const Polyline curve(turn.curve);
        const bool is_loop = turn.from == turn.to;
        if (!is_loop && std::ranges::any_of(curve.samples(2), is_off_the_roads))
            add_way(curve, {.left = reach, .right = reach, .is_road = true, .level = junction.level}, nullptr);
    }
}

void Profiles::add_way(const Polyline& course, Station like, const Road* road) {
    if (course.length() < 0.1) return;
    like.way = stations.empty() ? 0 : stations.back().way + 1;
    const int stretches = static_cast<int>(std::ceil(course.length() / station_spacing));
    for (int i = 0; i <= stretches; ++i) {
        Station& station = stations.emplace_back(like);
        station.along = course.length() * i / stretches;
        station.at = course.at(station.along);
        station.direction = course.direction(station.along);
        if (road != nullptr) station.level = road->level_at(station.along);
        if (road != nullptr) take_in_laybys(*road, station);
        station.shared_level = station.level;
        levels.insert(station.level);
    }
}

void Profiles::share_at_ramps(const Ground& ground) {
    for (const RampPlan& ramp : ground.ramps) {
        for (const Level level : {ramp.before, ramp.after}) {
            for (const uint32_t first : stretches_near(ramp.centre.at, level, ramp_overlap)) {
                for (Station& station : std::span(stations).subspan(first, 2)) {
                    const Vec offset = station.at - ramp.centre.at;
                    const bool is_in_line = std::abs(cross(ramp.centre.direction, offset)) < 1 + length(offset) / 4;
                    if (station.level != level || !is_in_line || length(offset) > ramp_overlap) continue;
                    station.shared_level = level == ramp.before ? ramp.after : ramp.before;
                    station.to_ramp = std::min(station.to_ramp, length(offset));
                }
            }
        }
    }
    const auto carry = [](const Station& from, Station& to) {
        if (from.way == to.way) to.to_ramp = std::min(to.to_ramp, from.to_ramp + std::abs(to.along - from.along));
    };
    for (size_t i = 1; i < stations.size(); ++i) carry(stations[i - 1], stations[i]);
    for (size_t i = stations.size(); i-- > 1;) carry(stations[i], stations[i - 1]);
}

void Profiles::index_stretches() {
    grids_ = {SpatialGrid(16), SpatialGrid(64)};
    for (uint32_t i = 0; i < stations.size(); ++i) {
        if (!begins_stretch(i)) continue;
        const Station& from = stations[i];
        const Station& to = stations[i + 1];
        const double width = std::max(from.left, from.right);
        const size_t kind = width > narrow_way ? 1 : 0;
        widest_[kind] = std::max(widest_[kind], width);
        const Vec middle = mix(from.at, to.at, 0.5);
        for (const Level level : std::set{from.level, from.shared_level, to.level, to.shared_level}) {
            if (from.is_on(level) && to.is_on(level)) grids_[kind].add(i, Bounds{middle, middle}, level);
        }
    }
}

std::vector<uint32_t> Profiles::stretches_near(Vec at, Level level, double reach) const {
    std::vector<uint32_t> found;
    for (size_t kind = 0; kind < grids_.size(); ++kind) {
        const double search = reach + widest_[kind] + station_spacing / 2;
        grids_[kind].for_each(Bounds::around(at, search), level, [&](uint32_t i) { found.push_back(i); });
    }
    return found;
}

// A weighted mean of planes, one for each stretch. It is exact along a straight way, and has no step anywhere.
std::optional<Profiles::Paving> Profiles::paving_near(Vec at, Level level, double reach) const {
    constexpr double road_priority = 50;
    constexpr double furthest_overshoot = 2;
    double sum = 0;
    double weights = 0;
    double least_gap = HUGE_VAL;
    for (const uint32_t i : stretches_near(at, level, reach)) {
        const Station& from = stations[i];
        const Station& to = stations[i + 1];
        const double gap = std::max(distance(at, nearest_on_segment(at, from.at, to.at)) - from.reach_toward(at), 0.0);
        if (gap >= reach) continue;
        const double run = std::max(distance(from.at, to.at), 0.1);
        const double along = dot(at - from.at, unit(to.at - from.at));
        const double overshoot = std::max({-along, along - run, 0.0});
        const double remoteness = (0.3 + gap) * (0.3 + gap) * (1 + overshoot * overshoot);
        const double weight = (from.is_road ? road_priority : 1) * (1 - gap / reach) / (remoteness * remoteness);
        const double share = std::clamp(along, -furthest_overshoot, run + furthest_overshoot) / std::max(run, 1.0);
        sum += weight * std::lerp(from.elevation, to.elevation, share);
        weights += weight;
        least_gap = std::min(least_gap, gap);
    }
    return weights > 0 ? std::optional(Paving{sum / weights, least_gap}) : std::nullopt;
}

}  // namespace borough::bake
