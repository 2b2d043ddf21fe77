#include "sim/city/patrol/route_patrol.hpp"

#include "sim/map/elevation.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/locomotion.hpp"

namespace borough {
namespace {

constexpr Metres queueing_distance = 1.5_m;
// After a whole lap of points that it cannot reach, it rests before trying again.
constexpr Seconds rest_after_failures = 30_s;
constexpr Metres spline_lead = 1_m;

// One patroller's decision. Occupying a point affects others, so these run one after another.
class Round {
public:
    Round(World& world, const Locomotion& locomotion, EntityId id, RoutePatrol& patrol)
        : world_(world),
          locomotion_(locomotion),
          id_(id),
          patrol_(patrol),
          route_(route_at(world, patrol.linked)),
          body_(locomotion.bodies.get(id.slot)) {}

    void decide() {
        if (patrol_.point >= route_.points.count) patrol_.point = 0;
        if (patrol_.duty == Duty::away) set_out();
        point_ = point_of(world_, route_, patrol_.point);
        if (point_.anchor) world_.table<RoutePoint>()[&RoutePoint::at][route_.points[patrol_.point].value] = point_.at;
        const Metres to_climb = height_to_keep() - body_.height;
        locomotion_.characters[&Character::rise][id_.slot] = clamp(to_climb * 2_hz, -patrol_.speed, patrol_.speed);
        if (patrol_.is_at_point()) return stay();
        if (patrol_.failures >= lap() && elapsed() < world_.ticks(rest_after_failures))
            return locomotion_.stand(id_.slot);

        const bool is_near = is_within(point_.radius + queueing_distance);
        if ((is_near || patrol_.duty == Duty::queue) && (occupied_by_another() || is_anothers_turn()))
            return wait_for_point();
        const bool reached = within(body_.position, point_.at, point_.radius) &&
                             (patrol_.flying ? abs(to_climb) <= point_.radius : is_level_with_point());
        const Journey journey = reached ? Journey::arrived : approach();
        if (journey == Journey::arrived) arrive();
        if (journey == Journey::failed) give_up_point();
    }

private:
    bool is_level_with_point() const {
        return Seams(world_.map()).lead_to(body_.position, body_.level, point_.at, point_.level);
    }

    // To be over or under the point is not to be near it.
    bool is_within(Metres reach) const {
        if (!within(body_.position, point_.at, reach)) return false;
        const Map& map = world_.map();
        if (!map.has_height() || patrol_.flying || is_level_with_point()) return true;
        const Metres rise = elevation_at(map, point_.at, point_.level) - elevation_at(map, body_.position, body_.level);
        return abs(rise) < standing_height;
    }

    // A flyer keeps the point's height over whatever it passes, and sinks to a lower floor only once it is there.
    Metres height_to_keep() const {
        const Map& map = world_.map();
        if (!map.has_height() || !patrol_.flying || body_.level == point_.level) return point_.height;
        const Metres rise = elevation_at(map, point_.at, point_.level) - elevation_at(map, body_.position, body_.level);
        const bool is_there = within(body_.position, point_.at, point_.radius + queueing_distance);
        return point_.height + (is_there ? rise : max(rise, 0_m));
    }

    Tick elapsed() const { return world_.tick() - patrol_.since; }

    // How many points it makes for before it is back at the same one.
    uint32_t lap() const {
        const uint32_t count = route_.points.count;
        return route_.mode == RouteMode::ping_pong ? std::max(2 * count - 2, count) : count;
    }

    EntityId& reported_by() const {
        return world_.table<RoutePoint>()[&RoutePoint::reported_by][route_.points[patrol_.point].value];
    }

    void begin(Duty duty) {
        patrol_.duty = duty;
        patrol_.since = world_.tick();
    }

    void set_out(Offset tangent = {}) {
        begin(Duty::patrol);
        patrol_.leg_from = body_.position;
        patrol_.leg_tangent = tangent;
        patrol_.leg_share = 0_x;
        locomotion_.end_journey(id_.slot);
    }

    // Catmull-Rom: half the way from the point before to the point after.
    Offset tangent_at_point() const {
        const std::optional<RouteCursor> next = next_after(route_, patrol_.cursor());
        return next && route_.spline ? (point_of(world_, route_, next->point).at - patrol_.leg_from) / 2 : Offset{};
    }

    // A place a little further along the curve, leaving out stretches that nobody can walk.
    Point lead_on_spline() {
        const Offset arriving = tangent_at_point();
        const Metres span = distance(patrol_.leg_from, point_.at);
        const Ratio stride = clamp(0.1_m / span, 0.001_x, 1_x);
        for (; patrol_.leg_share < 1_x; patrol_.leg_share = min(patrol_.leg_share + stride, 1_x)) {
            const Point lead =
                on_route_curve(patrol_.leg_from, patrol_.leg_tangent, point_.at, arriving, patrol_.leg_share);
            const bool is_open = patrol_.flying || cell_at(world_.map(), lead, body_.level);
            if (is_open && !within(body_.position, lead, spline_lead)) return lead;
        }
        return point_.at;
    }

    Journey approach() {
        // A curve from another floor would lead back over or under the way that it came.
        if (body_.level != point_.level && !patrol_.flying && world_.map().has_height()) patrol_.leg_share = 1_x;
        const Point mark = route_.spline && body_.level == point_.level ? lead_on_spline() : point_.at;
        if (patrol_.flying) {
            locomotion_.go(id_.slot, clamp_length(clamp_length(mark - body_.position, 100_m) * 3_hz, patrol_.speed));
            return Journey::under_way;
        }
        // An anchor may be too large for anybody to come near its centre.
        const Metres near_enough = mark == point_.at && point_.anchor ? point_.radius - 0.2_m : 0_m;
        const Journey journey =
            locomotion_.travel(id_.slot, {mark, point_.level, max(near_enough, 0.05_m), patrol_.speed});
        if (mark == point_.at || journey == Journey::under_way) return journey;
        patrol_.leg_share = 1_x;
        return Journey::under_way;
    }

    void wait_for_point() {
        if (patrol_.duty != Duty::queue) begin(Duty::queue);
        if (!is_anothers_turn())
            world_.table<RoutePoint>()[&RoutePoint::next_in_line][route_.points[patrol_.point].value] = id_;
        locomotion_.stand(id_.slot);
        const bool has_waited = elapsed() >= world_.ticks(world_.single<PatrolTuning>().give_up);
        if (!has_waited && patrol_.when_occupied == WhenOccupied::wait) return;
        if (!move_on()) finish();
    }

    void arrive() {
        if (reported_by() == id_) reported_by() = {};
        const bool is_due = !point_.stop_if || is_set(world_, point_.stop_if);
        const bool stops = point_.wait > 0_s && is_due && world_.random(id_, "route.stop").chance(point_.stop_chance);
        // To be back where it was, having reached nothing since, is no arrival.
        const bool has_got_nowhere =
            patrol_.failures > 0 && patrol_.point == patrol_.reached && route_.points.count > 1;
        if (has_got_nowhere && !stops) return skip_point();
        patrol_.failures = 0;
        patrol_.reached = patrol_.point;
        if (!patrol_.finished) world_.emit(Act::of(Arrive{route_.name, patrol_.point}, id_, body_.position));
        if (!stops && route_.points.count > 1 && move_on()) return;
        begin(Duty::wait);
        world_.table<RoutePoint>()[&RoutePoint::occupant][route_.points[patrol_.point].value] = id_;
        locomotion_.stand(id_.slot);
        if (!stops && !next_after(route_, patrol_.cursor())) finish();
    }

    void stay() {
        locomotion_.stand(id_.slot);
        if (point_.has_facing) locomotion_.face(id_.slot, point_.facing);
        const bool is_released = point_.stop_if && !is_set(world_, point_.stop_if);
        const bool has_waited = point_.wait < forever && elapsed() >= world_.ticks(point_.wait);
        if (patrol_.duty == Duty::wait && (is_released || has_waited)) {
            const bool has_nowhere_else = route_.points.count == 1 && next_after(route_, patrol_.cursor());
            if (!has_nowhere_else && !move_on()) finish();
        }
        if (patrol_.is_at_point() && patrol_.failures == 0 && is_parted_from_point() && !occupied_by_another())
            set_out();
    }

    // Its point has moved off, or it has been shoved from it. An obstacle on the point may have kept it short.
    bool is_parted_from_point() const {
        const uint32_t row = locomotion_.navigators.row_of(id_.slot);
        const Metres short_by = row != no_row ? locomotion_.navigators[&Navigator::short_by][row] : 0_m;
        return !is_within(max(point_.radius, short_by) + queueing_distance);
    }

    bool occupied_by_another() const {
        const EntityId occupant = occupant_of(world_, patrol_.linked, patrol_.point);
        return occupant && occupant != id_;
    }

    // Whoever has queued longest goes first, so that nobody is always beaten to a point.
    bool is_anothers_turn() const {
        if (point_.next_in_line == id_ || !world_.has<RoutePatrol>(point_.next_in_line)) return false;
        const RoutePatrol other = world_.get<RoutePatrol>(point_.next_in_line);
        const bool is_in_line =
            other.duty == Duty::queue && other.linked == patrol_.linked && other.point == patrol_.point;
        return is_in_line && (patrol_.duty != Duty::queue || other.since <= patrol_.since);
    }

    void give_up_point() {
        if (!world_.alive(reported_by())) {
            const std::string reason =
                "cannot reach point " + std::to_string(patrol_.point) + " of route " + in_quotes(route_.name.view());
            world_.emit(Act::of(Refused{Text<128>::of(reason)}, id_, body_.position));
            reported_by() = id_;
        }
        skip_point();
    }

    void skip_point() {
        patrol_.failures = patrol_.failures >= lap() ? 1 : patrol_.failures + 1;
        if (!move_on()) finish();
        if (patrol_.duty == Duty::complete || patrol_.failures >= lap()) locomotion_.stand(id_.slot);
    }

    // False if there is no next point.
    bool move_on() {
        const std::optional<RouteCursor> next = patrol_.finished ? std::nullopt : next_after(route_, patrol_.cursor());
        if (!next) return false;
        const Offset tangent = patrol_.duty == Duty::queue ? Offset{} : tangent_at_point();
        patrol_.set_cursor(*next);
        set_out(tangent);
        // At once, so that it does not falter at a point where it has no stop.
        point_ = point_of(world_, route_, patrol_.point);
        approach();
        return true;
    }

    void finish() {
        patrol_.duty = Duty::complete;
        if (!patrol_.finished) world_.emit(Act::of(Complete{route_.name}, id_, body_.position));
        patrol_.finished = true;
    }

    World& world_;
    const Locomotion& locomotion_;
    EntityId id_;
    RoutePatrol& patrol_;
    Route route_;
    Body body_;
    RoutePoint point_;
};

void decide_patroller(World& world, const Locomotion& locomotion, uint32_t row, bool is_free) {
    const Columns<RoutePatrol> patrols = world.table<RoutePatrol>();
    const EntityId id = world.id_of(patrols.slot_of(row));
    // `set` may have given it another route's name.
    const Name name = patrols[&RoutePatrol::route][row];
    if (name != route_at(world, patrols[&RoutePatrol::linked][row]).name && !assign_route(world, id, name.view())) {
        world.emit(Act::of(Refused{Text<128>::of("there is no route " + in_quotes(name.view()))}, id,
                           locomotion.bodies[&Body::position][id.slot]));
        assign_route(world, id, RouteStop{});
    }
    RoutePatrol patrol = patrols.get(row);
    const bool is_awake = condition_of(world.table<Health>(), id.slot) == Condition::awake;
    locomotion.characters[&Character::flying][id.slot] = patrol.flying && is_awake;
    if (is_free && points_of(world, patrol.linked).count > 0) {
        Round(world, locomotion, id, patrol).decide();
    } else {
        if (is_free && patrol.duty != Duty::away) locomotion.stand(id.slot);
        locomotion.characters[&Character::rise][id.slot] = {};
        patrol.duty = Duty::away;
    }
    patrols.set(row, patrol);
}

}  // namespace

void patrol_routes(World& world) {
    const Columns<RoutePatrol> patrols = world.table<RoutePatrol>();
    const Locomotion locomotion(world);
    for_due_rows(world, {0, 0, patrols.size()}, [&](uint32_t row) {
        decide_patroller(world, locomotion, row, !locomotion.claims.taken(patrols.slot_of(row)));
    });
    for (uint32_t row = 0; row < patrols.size(); ++row) {
        if (points_of(world, patrols[&RoutePatrol::linked][row]).count > 0)
            locomotion.claims.take(patrols.slot_of(row));
    }
}

void assign_route(World& world, EntityId patroller, RouteStop start) {
    const RoutePatrol before = world.get<RoutePatrol>(patroller);
    RoutePatrol patrol{route_at(world, start.route).name, before.when_occupied, before.speed, before.flying};
    patrol.linked = start.route;
    patrol.set_cursor({start.point, false, start.point, world.random(patroller, "route.seed").next()});
    world.put(patroller, patrol);
    if (before.duty != Duty::away) Locomotion(world).stand(patroller.slot);
}

Status assign_route(World& world, EntityId patroller, std::string_view name) {
    if (!world.has<RoutePatrol>(patroller)) return Error{"the entity has no \"route_patrol\""};
    RouteStop start;
    if (same_keyword(name, "nearest")) {
        const Body body = world.get<Body>(patroller);
        start = nearest_route_point(world, body.position, body.level);
    } else if (!name.empty() && !same_keyword(name, "none")) {
        const Result<Index<Route>> route = find_route(world, name);
        if (!route) return route.error();
        start = {*route, start_of(route_at(world, *route), world.random(patroller, "route.start").next()).point};
    }
    assign_route(world, patroller, start);
    return {};
}

EntityId occupant_of(const World& world, Index<Route> route, uint32_t point) {
    const Slice<RoutePoint> points = points_of(world, route);
    if (point >= points.count) return {};
    const EntityId occupant = world.table<RoutePoint>()[&RoutePoint::occupant][points[point].value];
    if (!world.has<RoutePatrol>(occupant) || !is_living(world, occupant)) return {};
    const RoutePatrol patrol = world.get<RoutePatrol>(occupant);
    return patrol.linked == route && patrol.point == point && patrol.is_at_point() ? occupant : EntityId{};
}

std::vector<EntityId> users_of(const World& world, Index<Route> route) {
    const Columns<const RoutePatrol> patrols = world.table<RoutePatrol>();
    std::vector<EntityId> users;
    for (uint32_t row = 0; row < patrols.size(); ++row) {
        if (patrols[&RoutePatrol::linked][row] == route) users.push_back(world.id_of(patrols.slot_of(row)));
    }
    return users;
}

Tick ticks_at_point(const World& world, EntityId patroller) {
    const RoutePatrol patrol = world.get<RoutePatrol>(patroller);
    return patrol.is_at_point() ? world.tick() - patrol.since : 0;
}

}  // namespace borough
