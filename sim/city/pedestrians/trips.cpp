#include "sim/city/mix.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/pedestrians/walk_finder.hpp"
#include "sim/mechanics/searches.hpp"

namespace borough {
namespace {

// Streets make a walk about this much longer than the straight line.
constexpr Ratio street_detour = 1.3_x;
constexpr Metres goal_reach = 24_m;
constexpr int goal_attempts = 12;
constexpr uint32_t most_search_steps = 6000;

Index<Door> some_door_near(const Map& map, Point at, Random& random) {
    Index<Door> chosen;
    uint32_t seen = 0;
    map.door_index().for_each(Box::around(at, goal_reach), [&](uint32_t index) {
        if (random.below(++seen) == 0) chosen = {index};
    });
    return chosen;
}

// Looks about a trip's length away, and nearer with each miss, so that a small map has trips too.
void choose_goal(const Map& map, const PedestrianTuning& tuning, const Densities& densities, Pedestrian& person,
                 Point at, uint32_t network, Random random) {
    const bool seeks_door = random.chance(tuning.door_share);
    // On a flat map the other levels are only bridges and tunnels, but with height they may be whole floors.
    const std::optional<Level> level = map.has_height() ? std::nullopt : std::optional(Level{0});
    for (int attempt = 0; attempt < goal_attempts; ++attempt) {
        const auto draw_aim = [&] {
            // Where some places are denser, a trip may be short, or it could never stay in a small one.
            const Ratio share = random.between(densities.are_even() ? 0.4_x : 0.1_x, 1.6_x);
            const Metres range = tuning.trip / street_detour * share / (1 << std::max(attempt / 2 - 1, 0));
            return at + direction_of(random.angle()) * range;
        };
        const Point aim = densities.choose(random, draw_aim, std::identity());
        if (!map.bounds().contains(aim)) continue;
        const Index<Door> door = seeks_door ? some_door_near(map, aim, random) : Index<Door>{};
        const Index<Walkway> goal = door ? map.doors[door].walkway : nearest_walkway(map, aim, level, goal_reach);
        if (!goal || map.walk_nodes[map.walkways[goal].to].network != network) continue;
        const Walkway& way = map.walkways[goal];
        person.door = door;
        person.goal = goal;
        person.goal_along = clamp(position_on(map, way, door ? map.doors[door].at : aim).x, 0_m, way.length);
        return;
    }
}

}  // namespace

void plan_trips(World& world) {
    const Map& map = world.map();
    const Columns<Pedestrian> people = world.table<Pedestrian>();
    const Columns<Walker> walkers = world.table<Walker>();
    const Point* positions = world.table<Body>()[&Body::position];
    const PedestrianTuning tuning = world.single<PedestrianTuning>();
    Searches<WalkFinder>& searches = world.cache<Searches<WalkFinder>>();
    searches.clear();
    const bool* wants_route = people[&Pedestrian::wants_route];
    const bool* end = wants_route + people.size();
    for (const bool* flag = std::find(wants_route, end, true); flag != end; flag = std::find(flag + 1, end, true)) {
        const auto row = static_cast<uint32_t>(flag - wants_route);
        const Index<Walkway> way = walkers[&Walker::way][walkers.row_of(people.slot_of(row))];
        if (map.walkways.has(way)) searches.ask(row, people[&Pedestrian::since][row]);
    }

    const Densities densities(world);
    const uint32_t steps_per_second = 60'000 + 10 * people.size();
    searches.serve(world, steps_per_second, [&](WalkFinder& finder, uint32_t row) -> uint32_t {
        const Slot slot = people.slot_of(row);
        Pedestrian person = people.get(row);
        Walker walker = walkers.get(walkers.row_of(slot));
        const Walkway& way = map.walkways[walker.way];
        if (!map.walkways.has(person.goal)) {
            person.goal = {};
            choose_goal(map, tuning, densities, person, positions[slot], map.walk_nodes[way.to].network,
                        world.random(world.id_of(slot), "pedestrian.trip"));
        }
        WalkFinder::Outcome outcome;
        // A goal on this very walkway needs no route, and would be reached at once if it were behind.
        if (person.goal && person.goal != walker.way && person.goal != way.back) {
            const Metres along = clamp(position_on(map, way, positions[slot]).x, 0_m, way.length);
            outcome = finder.route(map, walker, along, person.goal, most_search_steps);
            if (!outcome.found) person.goal = {};
        }
        person.wants_route = false;
        people.set(row, person);
        walkers.set(walkers.row_of(slot), walker);
        return outcome.steps;
    });
}

}  // namespace borough
