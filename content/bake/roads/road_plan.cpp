#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {
namespace {

std::vector<double> mouths_beside(const RoadPlan& plan, Arm arm) {
    std::vector<double> mouths;
    for (const Arm each : plan.junctions[plan[arm].junction].arms) mouths.push_back(plan[each].mouth);
    return mouths;
}

}  // namespace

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

double Road::walk_width(const Layby& layby) const {
    constexpr double ample = 2.6;
    return std::max(walk_width(layby.side) - layby.depth, std::min(walk_width(layby.side), ample));
}

bool Road::holds_a_car(double first_stop, double last_stop) const {
    const double outermost = half_width() - street.lane_width / 2;
    const auto long_enough = [&](double left) {
        return bake::length(course.part(first_stop, length() - last_stop, left)) >= shortest_lane - 0.2;
    };
    return length() - first_stop - last_stop >= shortest_lane && long_enough(outermost) && long_enough(-outermost);
}

double Road::lane_offset(uint32_t end, int lane, Side drive_on) const {
    const bool is_for_buses = has_bus_lane[end] && lane == bus_lane_number;
    const double from_centre = half_width() + (is_for_buses ? bus_lane_width / 2 : -(lane + 0.5) * street.lane_width);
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

void RoadPlan::bar(Arm from, Arm to) {
    barred_turns[{from, to}] = mouths_beside(*this, from);
    (*this)[from].no_loop |= is_dead_end(from) && from == to;
}

bool RoadPlan::is_barred(Arm from, Arm to) const {
    const auto found = barred_turns.find({from, to});
    return found != barred_turns.end() && found->second == mouths_beside(*this, from);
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
    constexpr int reshaping_rounds = 10;
    constexpr int cutting_rounds = 2;
    // After those, each round closes a road or bars a turn, so this ends.
    for (int round = 0;; ++round) {
        Remedy remedy = round < reshaping_rounds + cutting_rounds ? Remedy::cut : Remedy::close;
        if (round < reshaping_rounds) remedy = Remedy::reshape;
        if (round <= reshaping_rounds + cutting_rounds) form_junctions(plan);
        if (!plan_turns(plan, remedy == Remedy::reshape)) {
            form_junctions(plan);
            plan_turns(plan, false);
        }
        if (!separate_traffic(plan, remedy)) return plan;
    }
}

}  // namespace borough::bake
