// The `paths` system: gives navigators the paths that they have asked for, within a budget.

#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/path_planner.hpp"
#include "sim/mechanics/searches.hpp"

namespace borough {
namespace {

constexpr uint32_t first_search_cells = 1500;
constexpr uint32_t search_cells_per_second = 240'000;
constexpr uint8_t setbacks_before_shoving = 3;

void watch_what_was_met(Navigator& nav, const PlannedPath& planned, Obstructions obstructions) {
    nav.shoves = planned.shoves;
    nav.watched_digest = 0;
    // To watch all that the largest search came by would repeat that search at every change.
    const bool is_too_far = nav.journey == Journey::failed && planned.path.outcome == PathOutcome::partial;
    if (!planned.met || is_too_far) return;
    nav.watched_low = world_box.nearest(planned.met->low);
    nav.watched_high = world_box.nearest(planned.met->high);
    obstructions.shoves = false;
    nav.watched_digest = obstructions.digest({nav.watched_low, nav.watched_high});
}

void take_path(Navigator& nav, const PlannedPath& planned, Tick now) {
    const PathResult& path = planned.path;
    nav.wants_path = false;
    nav.path_goal = nav.goal;
    nav.corner_count = nav.next_corner = 0;
    nav.short_by = {};
    if (path.outcome == PathOutcome::partial) ++nav.setbacks;
    if (path.outcome != PathOutcome::shut_off) nav.shut_off_at = 0;
    if (path.outcome == PathOutcome::shut_off && nav.shut_off_at == 0) nav.shut_off_at = now;
    // Bodies may leave, but walls will not.
    const bool is_hopeless =
        path.outcome == PathOutcome::unreachable || (path.outcome == PathOutcome::shut_off && !planned.met);
    if (is_hopeless || nav.setbacks > Navigator::most_setbacks) {
        nav.journey = Journey::failed;
        return;
    }
    for (const PathCorner& corner : path.corners.first(std::min(path.corners.size(), nav.corners.size()))) {
        nav.corners[nav.corner_count++] = corner.at;
    }
    // A goal beside the mesh is reached by coming as near as a body can.
    nav.near_enough = max(nav.near_enough, planned.goal_off_mesh + 0.1_m);
    if (path.outcome != PathOutcome::found) return;
    const Metres left = distance(path.corners.back().at, nav.goal);
    if (left > planned.goal_off_mesh + 0.01_m) nav.short_by = left + 0.1_m;
}

}  // namespace

void serve_paths(World& world) {
    const Locomotion locomotion(world);
    const Columns<Navigator> navigators = locomotion.navigators;
    Searches<PathPlanner>& searches = world.cache<Searches<PathPlanner>>();
    searches.clear();
    for (uint32_t row = 0; row < navigators.size(); ++row) {
        const bool waiting =
            navigators[&Navigator::wants_path][row] && navigators[&Navigator::journey][row] == Journey::under_way;
        if (waiting && !is_aloft(world, navigators.slot_of(row)))
            searches.ask(row, navigators[&Navigator::asked_at][row]);
    }
    const auto by_gates = [&](Point from, Point to, Level level) {
        return locomotion.barriers.gate_between(from, to, level);
    };
    searches.serve(world, search_cells_per_second, [&](PathPlanner& planner, uint32_t row) {
        Navigator nav = navigators.get(row);
        const Slot slot = navigators.slot_of(row);
        // Each setback doubles the search, so a large trap is got round and an endless one is given up.
        PathRequest request{
            nav.goal_level, nav.near_enough, first_search_cells << std::min(nav.setbacks, Navigator::most_setbacks),
            nav.hurrying ? PathStyle::direct : PathStyle::civil, nav.setbacks < setbacks_before_shoving};
        if (world.table<Animal>().has(slot)) request.barred = by_gates;
        const Obstructions obstructions = obstructions_of(world, locomotion, slot, nav);
        const PlannedPath planned = planner.plan(obstructions, request);
        take_path(nav, planned, world.tick());
        watch_what_was_met(nav, planned, obstructions);
        if (has_waited_in_vain(world, nav)) nav.journey = Journey::failed;
        navigators.set(row, nav);
        return planned.path.cells_spent;
    });
}

}  // namespace borough
