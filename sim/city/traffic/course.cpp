#include "sim/city/traffic/course.hpp"

#include "sim/city/traffic/edge.hpp"
#include "sim/city/traffic/following.hpp"

namespace borough {
namespace {

constexpr Speed slowest_corner = 2_mps;

// How far sideways a car aims within its look-ahead. A change of lane takes about two seconds at any speed.
Metres side_step(Speed speed) { return max(1.3_m - speed * 0.1_s, 0.6_m); }

void enter_next_lane(Driver& driver, const Map& map) {
    driver.along -= min(map.lanes[driver.lane].length, driver.along);
    driver.previous = driver.lane;
    driver.on_lane = {};
    driver.keeps_lane_to = {};
    driver.lane = driver.route[0];
    driver.progress = restriction_on(map, map.lanes[driver.lane], driver.progress).after;
    std::copy(driver.route.begin() + 1, driver.route.end(), driver.route.begin());
    driver.route.back() = {};
    if (driver.planned > 0) --driver.planned;
    // One that has overshot a line goes on to the far side, rather than stand in the junction.
    const uint8_t least_cleared = is_turn(map.lanes[driver.lane]) ? 1 : 0;
    driver.cleared = driver.cleared > 1 ? driver.cleared - 1 : least_cleared;
}

// What speaks against going on from one lane to the next, with the weightiest first.
auto objections(const Car& car, Index<Lane> from, Index<RestrictionStep> progress, Index<Lane> to,
                const Streets& streets) {
    const Lane& next = streets.map.lanes[to];
    const bool is_blind = streets.closures.is_blind(to) && !car.driver.insists;
    const bool strays = would_stray(car, from, to, streets);
    return std::tuple(!car.access(streets.map).admits(to), next.outside, strays, is_blind,
                      restriction_on(streets.map, next, progress).forbidden);
}

Index<Lane> any_next_lane(const Car& car, uint32_t entry, Random& random, const Streets& streets) {
    const Map& map = streets.map;
    const Index<Lane> from = lane_before(car.driver, entry);
    if (map.lanes[from].outside) return from;
    const Index<RestrictionStep> progress = progress_before(car.driver, entry, map);
    const std::span<const LaneLink> links = map.lane_links[map.lanes[from].next];
    const uint32_t first = random.below(links.size());
    const auto dislike = [&](Index<Lane> index) {
        const Lane& next = map.lanes[index];
        return std::pair(objections(car, from, progress, index, streets), next.turn == Turn::back);
    };
    Index<Lane> best = links[first].lane;
    for (uint32_t i = 1; i < links.size(); ++i)
        best = std::ranges::min(best, links[(first + i) % links.size()].lane, {}, dislike);
    return best;
}

}  // namespace

void join_lane(Driver& driver, const Map& map, LaneSpot spot) {
    driver = {.pace = driver.pace,
              .care = driver.care,
              .bus_lanes = driver.bus_lanes,
              .parked = driver.parked,
              .in_crowd = driver.in_crowd,
              .strays = driver.strays && !spot.lane,
              .ignores_size = driver.ignores_size,
              .lane = spot.lane,
              .along = spot.along,
              .goal = driver.goal,
              .stalled = driver.stalled,
              .haste = driver.haste};
    if (spot.lane && is_turn(map.lanes[spot.lane])) driver.cleared = 1;
}

Index<RestrictionStep> progress_before(const Driver& driver, uint32_t entry, const Map& map) {
    if (map.restriction_steps.empty()) return {};
    Index<RestrictionStep> progress = driver.progress;
    for (uint32_t i = 0; i < entry; ++i) progress = restriction_on(map, map.lanes[driver.route[i]], progress).after;
    return progress;
}

void extend_route(Car& car, const Streets& streets) {
    LaneWindow& route = car.driver.route;
    uint32_t known = 0;
    while (known < route_window && streets.map.lanes.has(route[known])) ++known;
    if (known == route_window) return;
    Random random = streets.world.random(car.id, "car.wander");
    for (uint32_t i = known; i < route_window; ++i) route[i] = any_next_lane(car, i, random, streets);
}

void divert(Car& car, uint32_t entry, Index<Lane> lane, const Streets& streets) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    const Index<Lane> from = lane_before(driver, entry);
    const Index<RestrictionStep> progress = progress_before(driver, entry, map);
    const auto dislike = [&](Index<Lane> next) { return objections(car, from, progress, next, streets); };
    for (const LaneLink& link : map.lane_links[map.lanes[from].next])
        lane = std::ranges::min(lane, link.lane, {}, dislike);
    std::fill(driver.route.begin() + entry, driver.route.end(), Index<Lane>{});
    driver.route[entry] = lane;
    // The lane itself counts as planned, or the next plan would undo the choice.
    driver.planned = static_cast<uint8_t>(entry + 1);
    driver.cleared = std::min(driver.cleared, static_cast<uint8_t>(entry));
    driver.replan_at = streets.world.after(streets.tuning.reroute);
    extend_route(car, streets);
}

std::optional<Metres> track_lane(Car& car, const Streets& streets) {
    constexpr Metres furthest_astray = 7_m;
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (streets.guide.outside()) {
        extend_route(car, streets);
        mind_the_edge(car, streets);
    }
    // Reckoning is a good guess, so this takes one round unless the car has just passed the end of a lane.
    for (uint32_t round = 0; round < route_window; ++round) {
        const Lane& lane = map.lanes[driver.lane];
        const uint32_t i = stretch_at(map, lane, driver.along);
        const LanePoint& from = map.lane_points[i];
        const Direction direction = streets.guide.stretch(i).direction;
        // One that a player catches sight of as it leaves may come to a stop beyond the end.
        const bool is_last = driver.route[0] && driver.route[0] == streets.guide.outside() && is_exit(map, lane);
        const Metres reckoned = min(driver.along, min(lane.length, world_limit) + (is_last ? 50_m : 0_m)) - from.along;
        const Metres reach = furthest_astray + abs(driver.aside) + car.speed * 0.2_s;
        if (!within(car.place.at, from.at + direction * reckoned, reach)) return std::nullopt;
        const Offset offset = car.place.at - from.at;
        driver.along = clamp(from.along + dot(offset, direction), -10_m, world_limit);
        if (driver.along < lane.length || is_last) return cross(direction, offset);
        extend_route(car, streets);
        if (!leads_to(map, driver.lane, driver.route[0])) divert(car, 0, map.lane_links[lane.next][0].lane, streets);
        if (!map.lanes[driver.route[0]].outside) enter_next_lane(driver, map);
    }
    return std::nullopt;
}

Course::Course(const Car& car, Metres side, Metres horizon, const Streets& streets)
    : allowed_(unhindered),
      side_(side),
      wanted_side_(car.driver.aside),
      look_ahead_(1.3_m + car.speed * 0.3_s),
      side_step_(side_step(car.speed)) {
    const Map& map = streets.map;
    const Driver& driver = car.driver;
    Index<Lane> lane = driver.lane;
    Metres start = -driver.along;
    for (uint32_t i = 0;; ++i) {
        add_lane(car, map.lanes[lane], start, horizon, streets);
        start += map.lanes[lane].length;
        if (start >= horizon || i == route_window || !leads_to(map, lane, driver.route[i])) break;
        lane = driver.route[i];
        if (map.lanes[lane].outside) break;
        const Speed limit = car.speed_under(limit_on(map, map.lanes[lane]));
        if (limit < car.speed) allowed_ = min(allowed_, approach(car.speed, limit, start, streets.tuning));
    }
}

void Course::add_lane(const Car& car, const Lane& lane, Metres start, Metres horizon, const Streets& streets) {
    const Map& map = streets.map;
    const uint32_t last = lane.points.first + lane.points.count - 1;
    const auto brisk = (car.speed + 1_mps) * (car.speed + 1_mps);
    for (uint32_t i = count_ == 0 ? stretch_at(map, lane, -start) : lane.points.first; i <= last; ++i) {
        const LanePoint& point = map.lane_points[i];
        const Stretch& stretch = streets.guide.stretch(i);
        const Metres ahead = start + point.along;
        if (ahead >= horizon && count_ > 0) return;
        if (ahead > -1_m && brisk * stretch.bend > car.tuning.cornering) {
            const Speed safe = max(sqrt(car.tuning.cornering / stretch.bend), slowest_corner);
            const Metres room = ahead - 1_m - steering_lead(car.chassis.half_length);
            allowed_ = min(allowed_, approach(car.speed, safe, room, car.tuning));
        }
        if (i == last || count_ == most_legs) continue;
        const Metres begin = count_ == 0 ? 0_m : ahead;
        const Metres end = clamp(start + map.lane_points[i + 1].along, begin, max(horizon, begin));
        // Field by field, for the reason in Occupancy::add().
        Leg& leg = legs_[count_++];
        leg.from = point.at + stretch.direction * (begin - ahead);
        leg.direction = stretch.direction;
        leg.start = begin;
        leg.length = end - begin;
        leg.level = point.level;
    }
}

const Course::Leg& Course::leg_at(Metres ahead) const {
    uint32_t i = 0;
    while (i + 1 < count_ && legs_[i + 1].start <= ahead) ++i;
    return legs_[i];
}

Point Course::point_at(Metres ahead, Metres side) const {
    const Leg& leg = leg_at(ahead);
    return leg.from + leg.direction * (ahead - leg.start) + left_of(leg.direction) * side;
}

Metres Course::side_at(Metres ahead) const {
    if (abs(wanted_side_ - side_) < 0.05_m) return wanted_side_;
    // The car takes a moment to swing out, so it gets less far than it aims.
    const Metres shift = side_step_ * (max(ahead, 0_m) / look_ahead_) * 0.6_x;
    return side_ + clamp(wanted_side_ - side_, -shift, shift);
}

Point Course::front_corner_at(const Car& car, Metres ahead, int32_t side) const {
    const auto centre_at = [&](Metres along) {
        return along > 0_m ? point_at(along, side_at(along)) : car.place.at + direction_of(car.place.facing) * along;
    };
    // The car faces the way that its pivot is going.
    const Metres lead = steering_lead(car.chassis.half_length);
    const Point steered = centre_at(ahead + lead);
    const Direction facing = direction_of(steered - centre_at(ahead - lead - car.chassis.pivot() * 2));
    return steered + facing * (car.chassis.half_length - lead) + left_of(facing) * (car.chassis.half_width * side);
}

// Pure pursuit: the one arc that takes the car's centre, or a long one's steering point, to a point a little way ahead.
Ratio Course::steering(const Car& car) const {
    const Metres side = side_ + clamp(wanted_side_ - side_, -side_step_, side_step_);
    // A little more than it reckons with, as pure pursuit lags and would let its nose run wide.
    const Metres reckoned = steering_lead(car.chassis.half_length);
    const Metres lead = reckoned + min(reckoned / 4, 0.4_m);
    const Point from = lead > 0_m ? car.place.at + direction_of(car.place.facing) * lead : car.place.at;
    const Offset to_target = point_at(lead + look_ahead_, side) - from;
    const Ratio bearing = radians_of(angle_of(to_target) - car.place.facing);
    return clamp(bearing * car.chassis.turning_radius / (car.chassis.pivot() + lead + look_ahead_ / 2), -1_x, 1_x);
}

Box Course::box_up_to(Metres ahead, Metres margin) const {
    Box box = Box::spanning(legs_[0].from, point_at(ahead, 0_m));
    for (uint32_t i = 1; i < count_ && legs_[i].start < ahead; ++i) {
        const Point at = legs_[i].from;
        box = {{min(box.low.x, at.x), min(box.low.y, at.y)}, {max(box.high.x, at.x), max(box.high.y, at.y)}};
    }
    return Box::spanning(box.low, box.high, margin);
}

std::optional<Course::Bearing> Course::bearing_of(Point point, Metres reach) const {
    std::optional<Bearing> nearest;
    int64_t least = squared(reach);
    for (uint32_t i = 0; i < count_; ++i) {
        const Leg& leg = legs_[i];
        const Offset offset = point - leg.from;
        const Metres side{static_cast<int32_t>(cross_wide(leg.direction, offset) / fixed_one)};
        if (abs(side) >= reach) continue;
        const Metres along{static_cast<int32_t>(dot_wide(leg.direction, offset) / fixed_one)};
        const int64_t apart = squared(side) + squared(along - clamp(along, 0_m, leg.length));
        if (apart >= least) continue;
        least = apart;
        nearest = Bearing{leg.start + along, side, leg.direction};
    }
    return nearest;
}

}  // namespace borough
