#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

Street seen_from(Street street, uint32_t end) {
    if (street.speed_limit_backward_kmh == 0) street.speed_limit_backward_kmh = street.speed_limit_kmh;
    if (end == 1) {
        std::swap(street.lanes_forward, street.lanes_backward);
        std::swap(street.pavement_left, street.pavement_right);
        std::swap(street.speed_limit_kmh, street.speed_limit_backward_kmh);
    }
    return street;
}

double Road::walk_width(int side) const {
    if (shared()) return verge_width;
    return side > 0 ? street.pavement_left : street.pavement_right;
}

bool Road::holds_a_car(double first_stop, double last_stop) const {
    const double outermost = half_width() - street.lane_width / 2;
    const auto long_enough = [&](double left) {
        return bake::length(course.part(first_stop, length() - last_stop, left)) >= shortest_lane - 0.2;
    };
    return length() - first_stop - last_stop >= shortest_lane && long_enough(outermost) && long_enough(-outermost);
}

double Road::lane_offset(uint32_t end, int lane, Side drive_on) const {
    const double from_centre = half_width() - (lane + 0.5) * street.lane_width;
    return (end == 0) == (drive_on == Side::left) ? from_centre : -from_centre;
}

Level level_in(const std::vector<LevelSpan>& spans, double along) {
    Level level = spans.front().level;
    for (const LevelSpan& span : spans) level = span.from <= along ? span.level : level;
    return level;
}

Level Road::level_at(double along) const { return level_in(levels, along); }

LinePose RoadPlan::leaving(Arm arm, double distance) const {
    const Road& road = roads[arm.road];
    const double along = road.from_end(arm.end, distance);
    return {road.course.at(along), road.course.direction(along) * (arm.end == 0 ? 1 : -1)};
}

void RoadPlan::list_arms() {
    for (RoadNode& node : nodes) node.arms.clear();
    for (uint32_t i = 0; i < roads.size(); ++i) {
        for (const uint32_t end : {0U, 1U}) nodes[roads[i].ends[end].node].arms.push_back({i, end});
    }
}

Segments index_roads(const RoadPlan& plan) {
    Segments segments;
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        const Road& road = plan.roads[i];
        for (size_t k = 0; k < road.levels.size(); ++k)
            segments.add(road.course.part(road.levels[k].from, road.span_end(k)), road.levels[k].level, i);
    }
    return segments;
}

RoadPlan plan_roads(const Layout& layout, Side drive_on) {
    RoadPlan plan = join_streets(layout);
    plan.drive_on = drive_on;
    ease_bends(plan);
    narrow_roads(plan);
    fit_pavements(layout, plan);
    form_junctions(plan);
    place_controls(layout, plan);
    constexpr int mending_rounds = 6;
    // After the last chance each round closes a road or bars a turn, so this ends.
    for (int round = 0;; ++round) {
        const bool last_chance = round >= mending_rounds;
        if (round <= mending_rounds) form_junctions(plan);
        plan_turns(plan);
        if (!separate_traffic(plan, last_chance)) return plan;
    }
}

}  // namespace borough::bake
