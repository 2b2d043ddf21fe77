// Which lanes are for which turns: by the arrows that are painted on them, or else by custom.

#include "content/bake/roads/arrows.hpp"

namespace borough::bake {
namespace {

size_t straightest_of(const std::vector<double>& angles) {
    return std::ranges::min_element(angles, {}, [](double angle) { return std::abs(angle); }) - angles.begin();
}

// The straightest way has every lane, and the others the lane on their side.
LaneRange customary_lanes(const std::vector<double>& angles, size_t way, int lanes) {
    const size_t straightest = straightest_of(angles);
    // Where the road ends at another, its lanes are shared between the two sides.
    const bool forks = angles.size() > 1 && std::abs(angles[straightest]) > 40 * degree;
    if (!forks) return {way > straightest ? lanes - 1 : 0, way < straightest ? 0 : lanes - 1};
    if (way < angles.size() / 2) return {0, way == 0 ? (lanes - 1) / 2 : 0};
    return {way + 1 == angles.size() ? lanes / 2 : lanes - 1, lanes - 1};
}

// From the kerb. Where the road has fewer lanes than were mapped, each has the arrows of all that it overlaps.
std::vector<Arrows> arrows_on(size_t lanes, const std::vector<Arrows>& mapped, Side drive_on) {
    std::vector<Arrows> arrows(lanes);
    for (size_t lane = 0; lane < lanes; ++lane) {
        for (size_t i = lane * mapped.size() / lanes; i * lanes < (lane + 1) * mapped.size(); ++i)
            arrows[lane] |= mapped[i] == 0 ? arrow_through : mapped[i];
    }
    if (drive_on == Side::right) std::ranges::reverse(arrows);
    return arrows;
}

// Arrows tell the ways apart and do not measure them: at a fork, a way that hardly bends is still "right".
Arrows arrow_for(const std::vector<double>& angles, size_t way, Arrows painted, Side drive_on) {
    const Arrows kerbward = drive_on == Side::right ? arrow_right : arrow_left;
    const Arrows outward = drive_on == Side::right ? arrow_left : arrow_right;
    if (angles[way] == pi) return (painted & arrow_back) != 0 ? arrow_back : outward;
    const size_t straightest = straightest_of(angles);
    if (way != straightest) return way < straightest ? kerbward : outward;
    const bool is_ahead = std::abs(angles[way]) < 60 * degree;
    if (!is_ahead) return angles[way] < 0 ? kerbward : outward;
    if ((painted & arrow_through) != 0) return arrow_through;
    return way == 0 ? kerbward : outward;
}

}  // namespace

std::vector<LaneRange> lanes_for_ways(const RoadPlan& plan, Arm from, const std::vector<double>& angles) {
    const int lanes = plan.roads[from.road].lanes_to(from.end);
    const std::vector<Arrows> arrows = arrows_on(lanes, plan[from].arrows, plan.drive_on);
    Arrows painted = 0;
    for (const Arrows each : arrows) painted |= each;

    std::vector<LaneRange> ranges;
    for (size_t way = 0; way < angles.size(); ++way) {
        const Arrows wanted = arrow_for(angles, way, painted, plan.drive_on);
        LaneRange marked{lanes, -1};
        for (int lane = 0; lane < lanes; ++lane) {
            if ((arrows[lane] & wanted) != 0) marked = {std::min(marked.first, lane), lane};
        }
        ranges.push_back(marked.last >= 0 ? marked : customary_lanes(angles, way, lanes));
    }
    // An arrow may be for a street that the map lacks, or for a later junction.
    for (int lane = 0; lane < lanes; ++lane) {
        if (std::ranges::any_of(ranges, [lane](LaneRange each) { return each.first <= lane && lane <= each.last; }))
            continue;
        LaneRange& straightest = ranges[straightest_of(angles)];
        straightest = {std::min(straightest.first, lane), std::max(straightest.last, lane)};
    }
    return ranges;
}

}  // namespace borough::bake
