#include "sim/mechanics/navigator.hpp"

#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/searches.hpp"
#include "sim/world/registry.hpp"

namespace borough {
namespace {

constexpr Metres mesh_reach = 2_m;
constexpr uint32_t first_search_cells = 1500;
constexpr uint32_t search_cells_per_second = 240'000;
constexpr uint8_t most_setbacks = 6;
constexpr Metres longest_beeline = 12_m;
constexpr Seconds stall_time = 4_s;

uint32_t find_path(const Map& map, PathFinder& finder, Navigator& nav, const Motion& body, PathFinder::Barred barred) {
    nav.wants_path = false;
    nav.path_goal = nav.goal;
    nav.corner_count = nav.next_corner = 0;
    const std::optional<MeshPoint> from = nearest_on_mesh(map, body.position, body.level, mesh_reach);
    const std::optional<MeshPoint> to = nearest_on_mesh(map, nav.goal, nav.goal_level, mesh_reach);
    // Each setback doubles the search, so a large trap is got round and an endless one is given up.
    const uint32_t cells = first_search_cells << std::min(nav.setbacks, most_setbacks);
    const PathStyle style = nav.hurrying ? PathStyle::direct : PathStyle::civil;
    const PathResult path = from && to ? finder.find(map, *from, *to, cells, style, barred) : PathResult{};
    if (path.outcome == PathOutcome::partial) ++nav.setbacks;
    if (path.outcome == PathOutcome::unreachable || nav.setbacks > most_setbacks) {
        nav.journey = Journey::failed;
        return path.cells_spent;
    }
    for (const PathCorner& corner : path.corners.first(std::min(path.corners.size(), nav.corners.size()))) {
        nav.corners[nav.corner_count++] = corner.at;
    }
    // A goal beside the mesh is reached by coming as near as a body can.
    nav.near_enough = std::max(nav.near_enough, distance(to->at, nav.goal) + 0.1_m);
    return path.cells_spent;
}

void serve_paths(World& world) {
    const Columns<Navigator> navigators = world.table<Navigator>();
    const Columns<const Body> bodies = world.table<Body>();
    Searches<PathFinder>& searches = world.cache<Searches<PathFinder>>();
    searches.clear();
    for (uint32_t row = 0; row < navigators.size(); ++row) {
        const bool waiting =
            navigators[&Navigator::wants_path][row] && navigators[&Navigator::journey][row] == Journey::under_way;
        if (waiting) searches.ask(row, navigators[&Navigator::asked_at][row]);
    }
    const Barriers barriers(world);
    const auto by_gates = [&](Point from, Point to, Level level) { return barriers.gate_between(from, to, level); };
    searches.serve(world, search_cells_per_second, [&](PathFinder& finder, uint32_t row) {
        Navigator nav = navigators.get(row);
        const Slot slot = navigators.slot_of(row);
        const PathFinder::Barred barred =
            world.table<Animal>().has(slot) ? PathFinder::Barred(by_gates) : PathFinder::Barred();
        const uint32_t spent = find_path(world.map(), finder, nav, motion_of(bodies, slot), barred);
        navigators.set(row, nav);
        return spent;
    });
}

void ask_for_path(Navigator& nav, Tick now) {
    if (!nav.wants_path) nav.asked_at = now;
    nav.wants_path = true;
}

bool is_in_a_crowd(const Neighbours& neighbours, const Body& body) {
    int32_t near = 0;
    neighbours.for_each(Box::around(body.position, 1.5_m), body.level,
                        [&](const Neighbour& other) { near += other.is_character ? 1 : 0; });
    return near > 3;
}

void notice_stall(const World& world, const Locomotion& locomotion, Navigator& nav, Slot slot) {
    const Point at = locomotion.bodies[&Body::position][slot];
    if (!within(at, nav.stalled_at, 0.75_m) || nav.wants_path) {
        nav.stalled_at = at;
        nav.stalled_since = world.tick();
    } else if (world.tick() - nav.stalled_since > world.ticks(stall_time)) {
        // A queue at a door may stand for minutes, and is no reason to give up.
        const bool queues = is_in_a_crowd(locomotion.neighbours, locomotion.bodies.get(slot));
        nav.stalled_since = world.tick();
        if (!queues || world.random(world.id_of(slot), "navigator.queue").chance(0.01_x)) ++nav.setbacks;
        ask_for_path(nav, world.tick());
    }
}

// The place to head for now. Until a path comes, that is the goal itself.
Point next_mark(const World& world, Navigator& nav, const Body& body, FunctionRef<bool(Point)> is_shut_off) {
    const Map& map = world.map();
    const auto in_plain_reach = [&](Point to) {
        return way_is_clear(map, body.position, to, body.level, body.radius) && !is_shut_off(to);
    };
    const bool close =
        body.level == nav.goal_level && within(body.position, nav.goal, nav.hurrying ? longest_beeline : 2_m);
    if (close && nav.setbacks <= most_setbacks && in_plain_reach(nav.goal)) {
        nav.wants_path = false;
        nav.corner_count = 0;
        return nav.goal;
    }
    const auto can_cut = [&](Point corner, Point later) {
        const Level by_corner = level_after(map, corner, later, level_after(map, body.position, corner, body.level));
        return in_plain_reach(later) && level_after(map, body.position, later, body.level) == by_corner;
    };
    const auto count = static_cast<uint8_t>(std::min<size_t>(nav.corner_count, nav.corners.size()));
    const Metres stride = nav.speed * 0.15_s;
    for (; nav.next_corner < count; ++nav.next_corner) {
        const Point corner = nav.corners[nav.next_corner];
        const bool has_later = nav.next_corner + 1 < count;
        // Turning early is smoother, but only if the next corner is not round a wall or the end of a ramp.
        const bool passed = within(body.position, corner, has_later ? 0.15_m : std::max(stride, 0.15_m)) ||
                            (has_later && within(body.position, corner, stride * 2 + 0.6_m) &&
                             can_cut(corner, nav.corners[nav.next_corner + 1]));
        if (!passed) break;
    }
    const bool goal_has_moved = !within(nav.goal, nav.path_goal, 0.5_m + distance(body.position, nav.goal) / 5);
    const bool runs_out = nav.next_corner >= count || (count == nav.corners.size() && nav.next_corner + 1 == count);
    const Point mark = nav.next_corner < count ? nav.corners[nav.next_corner] : nav.goal;
    if (goal_has_moved || runs_out || is_shut_off(mark)) ask_for_path(nav, world.tick());
    return mark;
}

void navigate(const World& world, const Locomotion& locomotion, Navigator& nav, Slot slot) {
    const Body body = locomotion.bodies.get(slot);
    const Metres to_goal = distance(body.position, nav.goal);
    if (to_goal <= nav.near_enough && body.level == nav.goal_level &&
        !locomotion.barriers.stand_between(body.position, nav.goal, body.level)) {
        nav.journey = Journey::arrived;
        nav.setbacks = 0;
        locomotion.wish(slot, {});
        return;
    }
    nav.journey = Journey::under_way;
    // Gates open for people.
    const bool is_animal = world.table<Animal>().has(slot);
    const Point mark = next_mark(world, nav, body, [&](Point to) {
        return is_animal && locomotion.barriers.gate_between(body.position, to, body.level);
    });
    if (locomotion.restraint(slot) < 1_x) nav.stalled_since = world.tick();
    notice_stall(world, locomotion, nav, slot);
    // A goal on another level is not nearly reached, however close it is.
    const Metres to_go = body.level == nav.goal_level ? std::max(to_goal - nav.near_enough, 0_m) : 100_m;
    Heading course{direction_of(mark - body.position), std::min(nav.speed, to_go * 2.5_hz + 0.4_mps)};
    // Slow enough not to overshoot a corner.
    course.speed = std::min(course.speed, distance(body.position, mark) * 3_hz + 1.5_mps);
    course.pushing = world.tick() - nav.stalled_since > world.ticks(1.5_s);
    course.among_cars = course.pushing;
    // If all in a queue pushed, they would be squeezed through a door. One that never did could stand behind idlers.
    const bool has_lost_patience = (world.tick() / world.ticks(2_s) + slot) % 32 == 0;
    course.queuing = course.pushing && !has_lost_patience && is_in_a_crowd(locomotion.neighbours, body);
    // Whoever stands at the goal is why we came, and no hindrance.
    if (to_goal < nav.near_enough + 1_m) course.room_left = course.room_right = 0_m;
    locomotion.steer(slot, course);
}

void follow_paths(World& world) {
    const Locomotion locomotion(world);
    for_chunks(world.executor(), locomotion.navigators.size(), [&](Chunk chunk) {
        for_due_rows(world, chunk, [&](uint32_t row) {
            const Journey journey = locomotion.navigators[&Navigator::journey][row];
            if (journey == Journey::failed) locomotion.wish(locomotion.navigators.slot_of(row), {});
            if (journey == Journey::none || journey == Journey::failed) return;
            Navigator nav = locomotion.navigators.get(row);
            navigate(world, locomotion, nav, locomotion.navigators.slot_of(row));
            locomotion.navigators.set(row, nav);
        });
    });
}

}  // namespace

void register_navigation(Registry& registry) {
    registry.system(Stage::decide, "navigation", follow_paths);
    registry.system(Stage::decide, "paths", serve_paths);
}

}  // namespace borough
