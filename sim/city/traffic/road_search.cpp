#include "sim/city/traffic/road_search.hpp"

#include <map>
#include <queue>

#include "sim/map/elevation.hpp"

namespace borough {
namespace {

// A* over the lanes, by length.
class RoadSearch {
public:
    RoadSearch(const Map& map, std::vector<WayEnd> goals, const RoadRules& rules)
        : map_(map), goals_(std::move(goals)), rules_(rules) {}

    void start_at(const WayEnd& start) { enter({start.foot.spot, {}, start.penalty.raw, no_row}); }

    RoadWay finish() {
        for (uint32_t count = 0; !open_.empty() && open_.top().estimate < shortest_ && count < rules_.most_lanes;
             ++count) {
            const Waiting next = open_.top();
            open_.pop();
            if (next.driven == reached_.at({next.lane, next.progress}))
                enter({{next.lane, 0_m}, next.progress, next.driven, next.before});
        }
        RoadWay way{shortest_ != INT64_MAX, Metres{saturate(shortest_)}, {}, end_along_};
        for (uint32_t leg = last_leg_; leg != no_row; leg = legs_[leg].before) way.joins.push_back(legs_[leg].spot);
        std::ranges::reverse(way.joins);
        return way;
    }

private:
    struct Leg {
        LaneSpot spot;  // where the car joins the lane
        Index<RestrictionStep> progress;
        int64_t driven;  // by then
        uint32_t before;
    };
    struct Waiting {
        int64_t estimate;
        int64_t driven;
        Index<Lane> lane;
        Index<RestrictionStep> progress;
        uint32_t before;

        friend auto operator<=>(const Waiting&, const Waiting&) = default;
    };

    void enter(const Leg& leg) {
        drive_along(leg);
        for (const auto side : {&Lane::left, &Lane::right}) {
            // The count bounds a map whose lanes are each beside the other.
            int changes = 0;
            for (Index<Lane> beside = map_.lanes[leg.spot.lane].*side; beside && changes++ < 16;
                 beside = map_.lanes[beside].*side)
                drive_along({{beside, leg.spot.along}, leg.progress, leg.driven, leg.before});
        }
    }

    void drive_along(const Leg& leg) {
        const auto [lane, along] = leg.spot;
        const auto index = static_cast<uint32_t>(legs_.size());
        legs_.push_back(leg);
        for (const auto& [goal, penalty] : goals_) {
            const int64_t whole = leg.driven + (goal.spot.along - along + penalty).raw;
            if (goal.spot.lane != lane || goal.spot.along < along || whole >= shortest_) continue;
            std::tie(shortest_, last_leg_, end_along_) = std::tuple(whole, index, goal.spot.along);
        }
        const Metres left = least_left(map_.lane_points[map_.lanes[lane].points].back().at);
        if (shortest_ == INT64_MAX && left < nearest_)
            std::tie(nearest_, last_leg_, end_along_) = std::tuple(left, index, map_.lanes[lane].length);
        const int64_t at_end = leg.driven + max(map_.lanes[lane].length - along, 0_m).raw;
        for (const LaneLink& link : map_.lane_links[map_.lanes[lane].next]) {
            const Lane& next = map_.lanes[link.lane];
            const RestrictionStep step =
                rules_.is_lawful ? restriction_on(map_, next, leg.progress) : RestrictionStep{};
            if (next.outside || step.forbidden || (rules_.is_lawful && next.buses_only)) continue;
            int64_t& best = reached_.try_emplace({link.lane, step.after}, INT64_MAX).first->second;
            if (at_end >= best) continue;
            best = at_end;
            open_.push({at_end + left.raw, at_end, link.lane, step.after, index});
        }
    }

    Metres least_left(Point from) const {
        Metres least = Metres::max();
        for (const WayEnd& goal : goals_) least = min(least, distance(from, goal.foot.place.at));
        return least;
    }

    const Map& map_;
    std::vector<WayEnd> goals_;
    RoadRules rules_;
    std::vector<Leg> legs_;
    std::map<std::pair<Index<Lane>, Index<RestrictionStep>>, int64_t> reached_;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> open_;
    int64_t shortest_ = INT64_MAX;
    Metres nearest_ = Metres::max();
    uint32_t last_leg_ = no_row;
    Metres end_along_;
};

}  // namespace

StretchIndex::StretchIndex(const World& world) {
    const Map& map = world.map();
    std::vector<Box> all;
    for (Index<Lane> lane{0}; map.lanes.has(lane); ++lane.value) {
        if (map.lanes[lane].outside) continue;
        const Slice<LanePoint> points = map.lanes[lane].points;
        for (uint32_t i = points.first; i + 1 < points.first + points.count; ++i) {
            all.push_back(Box::spanning(map.lane_points[i].at, map.lane_points[i + 1].at));
            stretches.emplace_back(lane, i);
        }
    }
    boxes = BoxIndex(all, 5);
}

Metres gap_in_space(const Map& map, const Place& from, Point at, Level level) {
    const Metres rise = map.has_height() ? elevation_at(map, at, level) - elevation_at(map, from.at, from.level)
                                         : 5_m * (level - from.level);
    return length(Offset{distance(from.at, at), rise});
}

std::vector<LaneFoot> nearest_feet(const World& world, const Place& from, Metres slack, LaneKinds kinds) {
    const Map& map = world.map();
    const StretchIndex& index = world.cache<StretchIndex>();
    std::vector<LaneFoot> feet;
    for (const Metres reach : {furthest_search / 64, furthest_search / 16, furthest_search / 4, furthest_search}) {
        feet.clear();
        index.boxes.for_each(Box::around(from.at, reach + slack), [&](uint32_t item) {
            const auto [lane, point] = index.stretches[item];
            if (kinds == LaneKinds::streets && is_turn(map.lanes[lane])) return;
            const LanePoint& start = map.lane_points[point];
            const Point end = map.lane_points[point + 1].at;
            const Point foot = nearest_on_segment(from.at, start.at, end);
            feet.push_back({gap_in_space(map, from, foot, start.level),
                            {lane, start.along + distance(start.at, foot)},
                            {foot, start.level, angle_of(end - start.at)}});
        });
        std::ranges::stable_sort(feet, {}, &LaneFoot::gap);
        if (feet.empty() || feet[0].gap > reach) continue;
        std::erase_if(feet, [limit = feet[0].gap + slack](const LaneFoot& foot) { return foot.gap > limit; });
        return feet;
    }
    return {};
}

std::vector<LaneFoot> nearest_of_each_lane(const std::vector<LaneFoot>& feet) {
    std::vector<LaneFoot> kept;
    for (const LaneFoot& foot : feet) {
        const auto is_same_lane = [&](const LaneFoot& other) { return other.spot.lane == foot.spot.lane; };
        if (std::ranges::none_of(kept, is_same_lane)) kept.push_back(foot);
    }
    return kept;
}

RoadWay find_road_way(const Map& map, const std::vector<WayEnd>& starts, std::vector<WayEnd> goals,
                      const RoadRules& rules) {
    if (goals.empty()) return {};
    RoadSearch search(map, std::move(goals), rules);
    for (const WayEnd& start : starts) search.start_at(start);
    return search.finish();
}

}  // namespace borough
