#include "sim/city/enemies/vantage.hpp"

#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres shot_radius = 0.2_m;
constexpr int32_t bearings = 36;
constexpr Metres nearest_vantage = 1.5_m;
// What a place loses by not being reached in a straight line.
constexpr Metres cost_of_going_round = 8_m;

}  // namespace

bool has_line_of_fire(const Locomotion& locomotion, Point from, Level level, const Body& target) {
    if (level != target.level || !locomotion.barriers.can_see(from, target.position, level)) return false;
    // A shot ends on meeting the target, which may be pressed against something behind it.
    const Point hit = target.position + clamp_length(from - target.position, target.radius + shot_radius);
    bool is_clear = true;
    locomotion.standing.for_each(Box::spanning(from, hit, shot_radius), [&](const StandingBody& body) {
        const bool is_the_target = body.shape.touches(target.position, target.position, 0.01_m);
        if (body.level == level && !is_the_target && body.shape.touches(from, hit, shot_radius)) is_clear = false;
    });
    return is_clear;
}

Point find_vantage(const Map& map, const Locomotion& locomotion, const Body& enemy, const Body& target, Metres range) {
    std::pair<Metres, Point> best{Metres::max(), target.position};
    if (enemy.level != target.level) return best.second;
    const std::optional<MeshPoint> here = nearest_on_mesh(map, enemy.position, enemy.level, 2_m);
    const auto consider = [&](Direction bearing, Metres gap) {
        const Point place = world_box.nearest(target.position + bearing * gap);
        Metres cost = distance(enemy.position, place) + (range - gap) / 2;
        if (gap < std::min(nearest_vantage, range) || cost >= best.first) return;
        const Index<NavCell> cell = cell_at(map, place, enemy.level);
        if (!cell || !here || !connected(map, *here, {place, cell})) return;
        if (!has_line_of_fire(locomotion, place, enemy.level, target)) return;
        if (locomotion.standing.stand_between(place, place, enemy.level, enemy.radius)) return;
        const bool is_straight = way_is_clear(map, enemy.position, place, enemy.level, enemy.radius) &&
                                 !locomotion.standing.stand_between(enemy.position, place, enemy.level, 0_m);
        if (!is_straight) cost += cost_of_going_round;
        if (cost < best.first) best = {cost, place};
    };
    // From its own bearing outward, so that most of the far ones are ruled out by their distance alone.
    const Angle own = angle_of(enemy.position - target.position);
    for (int32_t i = 1; i <= bearings; ++i) {
        const int32_t turns = i % 2 == 0 ? i / 2 : -(i / 2);
        const Direction bearing = direction_of(own + Angle::from_steps(int64_t{turns} * steps_per_turn / bearings));
        for (const Ratio share : {1_x, 0.75_x, 0.5_x, 0.25_x}) consider(bearing, range * share);
    }
    return best.second;
}

}  // namespace borough
