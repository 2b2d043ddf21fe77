#include "sim/city/enemies/vantage.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/hitboxes.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres shot_radius = 0.2_m;
constexpr int32_t bearings = 36;
constexpr Metres nearest_vantage = 1.5_m;
// What a place loses by not being reached in a straight line.
constexpr Metres cost_of_going_round = 8_m;
// So that ground which is not quite level does not put a place out of range.
constexpr Metres range_slack = 0.1_m;

bool stops_shot(const World& world, const StandingBody& standing, const Point3& from, const Point3& to, Level level) {
    if (!standing.shape.touches(from.at, to.at, shot_radius)) return false;
    if (!world.map().has_height()) return standing.level == level;
    const ThickRay ray{from, direction_of(to - from), distance(from, to), shot_radius};
    return meeting_distance(world, standing.slot, world.table<Body>().get(standing.slot), ray).has_value();
}

// Calls visit(figure) for the enemy on each ground that it might use there.
template <class F>
void for_each_stand(const Map& map, const Figure& enemy, Point at, F visit) {
    if (!map.has_height()) return visit(moved_to(map, enemy, at, enemy.level));
    for_each_footing(map, at, 0.01_m, [&](const Footing& footing) {
        visit(Figure{{at, footing.elevation}, footing.level, enemy.stature, enemy.radius});
    });
}

bool can_go_straight(const Map& map, const Locomotion& locomotion, const Figure& enemy, const Figure& there) {
    const Point from = enemy.feet.at;
    if (map.has_height() && level_after(map, from, there.feet.at, enemy.level) != there.level) return false;
    return way_is_clear(map, from, there.feet.at, enemy.level, enemy.radius) &&
           !locomotion.standing.stand_between(from, there.feet.at, enemy.level, 0_m);
}

}  // namespace

bool has_line_of_fire(const World& world, const Locomotion& locomotion, const Figure& enemy, const Figure& target) {
    const Point3 from = enemy.eye();
    const std::optional<Point3> mark = part_in_sight(locomotion.barriers, from, enemy.level, target);
    if (!mark) return false;
    // A shot ends on meeting the target, which may be pressed against something behind it.
    const Point3 hit{mark->at + clamp_length(from.at - mark->at, target.radius + shot_radius), mark->elevation};
    bool is_clear = true;
    locomotion.standing.for_each(Box::spanning(from.at, hit.at, shot_radius), [&](const StandingBody& body) {
        const bool is_the_target = body.shape.touches(mark->at, mark->at, 0.01_m);
        if (!is_the_target && stops_shot(world, body, from, hit, enemy.level)) is_clear = false;
    });
    return is_clear;
}

Figure find_vantage(const World& world, const Locomotion& locomotion, const Figure& enemy, const Figure& target,
                    Metres range) {
    const Map& map = world.map();
    std::pair<Metres, Figure> best{Metres::max(), moved_to(map, enemy, target.feet.at, target.level)};
    const std::optional<MeshPoint> here = nearest_on_mesh(map, enemy.feet.at, enemy.level, 2_m);
    if (!here || !share_space(map, enemy.level, target.level)) return best.second;
    const auto weigh = [&](const Figure& there, Metres cost) {
        const Point place = there.feet.at;
        cost += abs(there.feet.elevation - enemy.feet.elevation);
        if (cost >= best.first || !within(there, target, range + range_slack)) return;
        const Index<NavCell> cell = cell_at(map, place, there.level);
        if (!cell || !connected(map, *here, {place, cell})) return;
        if (!has_line_of_fire(world, locomotion, there, target)) return;
        if (locomotion.standing.stand_between(place, place, there.level, enemy.radius)) return;
        if (!can_go_straight(map, locomotion, enemy, there)) cost += cost_of_going_round;
        if (cost < best.first) best = {cost, there};
    };
    const auto consider = [&](Direction bearing, Metres gap) {
        const Point place = world_box.nearest(target.feet.at + bearing * gap);
        const Metres cost = distance(enemy.feet.at, place) + (range - gap) / 2;
        if (gap < min(nearest_vantage, range) || cost >= best.first) return;
        for_each_stand(map, enemy, place, [&](const Figure& there) { weigh(there, cost); });
    };
    // From its own bearing outward, so that most of the far ones are ruled out by their distance alone.
    const Angle own = angle_of(enemy.feet.at - target.feet.at);
    for (int32_t i = 1; i <= bearings; ++i) {
        const int32_t turns = i % 2 == 0 ? i / 2 : -(i / 2);
        const Direction bearing = direction_of(own + Angle::from_steps(int64_t{turns} * steps_per_turn / bearings));
        for (const Ratio share : {1_x, 0.75_x, 0.5_x, 0.25_x}) consider(bearing, range * share);
    }
    return best.second;
}

}  // namespace borough
