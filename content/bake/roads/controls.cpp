// Signs, signals and crossings are mapped as points near where they act. This finds the junction that each belongs to.

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {
namespace {

constexpr double control_reach = 22;     // from a junction's mouth
constexpr double sign_reach = 60;        // likewise
constexpr double crossing_spacing = 25;  // along one road

// Where footpaths run over a street, people cross it.
void add_path_crossings(const Layout& layout, const Segments& roads, std::vector<CrossingPlace>& places) {
    for (const Footpath& path : layout.footpaths) {
        for (size_t i = 1; i < path.points.size(); ++i) {
            const Vec a = path.points[i - 1];
            const Vec b = path.points[i];
            for (const Segment& road : roads.near(Bounds::of(a, b), path.level)) {
                const auto share = crossing_share(a, b, road.from, road.to);
                if (!share) continue;
                const Vec at = mix(a, b, *share);
                const bool ends_here = distance(at, path.points.front()) < 1 || distance(at, path.points.back()) < 1;
                if (!ends_here) places.push_back({at, path.level});
            }
        }
    }
}

// Whether a junction that is this near takes the place of a crossing in the middle of the road.
bool taken_by_junction(RoadPlan& plan, Arm arm, double distance, bool signalled) {
    const JunctionPlan& junction = plan.junctions[plan[arm].junction];
    const bool dead_end = junction.arms.size() == 1;
    if (!plan.roads[arm.road].inner && distance > plan[arm].mouth + (dead_end ? 12 : control_reach)) return false;
    RoadNode& node = plan.nodes[plan[arm].node];
    node.crossing = !dead_end;
    node.signalled |= signalled && !dead_end && !junction.roundabout;
    return true;
}

// The ends of roads at which the traffic that passes a sign arrives.
std::vector<Arm> arms_under(const SignPlace& sign, const RoadPlan& plan, const Segments& roads) {
    const std::optional<SegmentHit> hit = roads.nearest(sign.at, sign.level, 5);
    if (!hit) return {};
    const Road& road = plan.roads[hit->segment.owner];
    const double along = road.course.project(sign.at).along;
    const bool is_directed = sign.travel != Vec{};
    Arm arm{hit->segment.owner, along < road.length() / 2 ? 0U : 1U};

    const RoadNode& node = plan.nodes[plan[arm].node];
    if (node.arms.size() > 2 && distance(node.at, sign.at) < 0.5) {
        if (!is_directed) return node.arms;
        return {std::ranges::min(node.arms, {},
                                 [&](Arm each) { return dot(plan.leaving(each, 0).direction, sign.travel); })};
    }
    if (is_directed) arm.end = dot(road.course.direction(along), sign.travel) > 0 ? 1 : 0;
    if (!is_directed && road.lanes_to(arm.end) == 0) arm = arm.other_end();
    // One that is far from any junction is for something else, such as a level crossing.
    if (road.from_end(arm.end, along) > plan[arm].mouth + sign_reach) return {};
    return {arm};
}

void place_signs(const Layout& layout, const Segments& roads, RoadPlan& plan) {
    for (const SignPlace& sign : layout.signs) {
        const std::vector<Arm> arms = arms_under(sign, plan, roads);
        if (arms.empty()) ++plan.stray_signs;
        for (const Arm arm : arms) plan[arm].sign = std::max(plan[arm].sign, sign.stop ? Sign::stop : Sign::give_way);
    }
}

}  // namespace

void place_controls(const Layout& layout, RoadPlan& plan) {
    const Segments roads = index_roads(plan);
    place_signs(layout, roads, plan);
    std::vector<CrossingPlace> places = layout.crossings;
    for (const SignalPlace& signal : layout.signals) places.push_back({signal.at, signal.level, true});
    add_path_crossings(layout, roads, places);

    std::map<uint32_t, std::map<double, bool>> splits;  // for each road, how far along and whether signalled
    for (const CrossingPlace& place : places) {
        const std::optional<SegmentHit> hit = roads.nearest(place.at, place.level, 30);
        if (!hit) continue;
        const uint32_t index = hit->segment.owner;
        const Road& road = plan.roads[index];
        if (hit->gap > road.half_width() + 3) continue;
        const double along = road.course.project(place.at).along;
        const uint32_t near = along - road.ends[0].mouth < road.length() - along - road.ends[1].mouth ? 0 : 1;
        if (taken_by_junction(plan, {index, near}, road.from_end(near, along), place.signalled)) continue;
        if (road.street.cars_only || road.street.roundabout || road.closed) continue;
        if (road.level_at(along - 12) != road.level_at(along + 12)) continue;
        std::map<double, bool>& on_road = splits[index];
        const auto other = on_road.lower_bound(along - crossing_spacing);
        const bool repeats = other != on_road.end() && other->first < along + crossing_spacing;
        on_road[repeats ? other->first : along] |= place.signalled;
    }
    // The furthest first, as what is left of the road keeps its index.
    for (auto& [index, on_road] : splits) {
        while (!on_road.empty()) {
            const auto split = on_road.extract(std::prev(on_road.end()));
            split_road(plan, index, split.key());
            plan.nodes.back().crossing = true;
            plan.nodes.back().signalled = split.mapped();
        }
    }
    plan.list_arms();
}

}  // namespace borough::bake
