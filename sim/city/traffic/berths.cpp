#include "sim/city/traffic/berths.hpp"

#include "sim/city/mix.hpp"
#include "sim/city/traffic/car.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/mechanics/body_scan.hpp"

namespace borough {
namespace {

int32_t berths_on(const Lane& lane, Metres berth) { return min(lane.length, world_limit).raw / berth.raw; }

LaneSpot berth_on(Index<Lane> lane, int32_t number, Metres berth) { return {lane, berth * number + berth / 2}; }

// Whether a car put there would touch the body, or leave it no room to stop.
bool crowds(const Place& place, const Body& car, const Body& other) {
    const Metres room = other.shape == Shape::box ? other.half_length : other.radius;
    if (other.indoors || other.level != place.level || !within(place.at, other.position, 200_m)) return false;
    const Direction ahead = direction_of(place.facing);
    const Offset apart = other.position - place.at;
    const bool is_parallel = abs(cross(ahead, direction_of(other.facing))) < 0.2_x;
    if (abs(cross(ahead, apart)) < car.radius + (is_parallel ? other.radius : room) + 0.3_m &&
        abs(dot(ahead, apart)) < car.half_length + room + 1_m)
        return true;
    const Speed speed = length(other.velocity);
    return other.kind == BodyKind::driven && speed > standing_speed && dot(other.velocity, apart).raw < 0 &&
           within(place.at, other.position, braking_distance(speed, 2_mps2) + car.half_length + room + 5_m);
}

// How far a car at the start of the lane can go before the lane bends or ends, or something is in its way.
Metres clear_run(const World& world, const Lane& lane, const Place& place, EntityId self) {
    const Direction ahead = direction_of(place.facing);
    Metres run = min(lane.length, 200_m);
    for (uint32_t i = lane.points.first; i < lane.points.first + lane.points.count; ++i) {
        if (dot(world.cache<RoadGuide>().stretch(i).direction, ahead) < 0.98_x)
            run = min(run, world.map().lane_points[i].along);
    }
    const Columns<const Body> bodies = world.table<Body>();
    for (const Slot slot : bodies_within(bodies, place.at, run)) {
        if (!within(place.at, bodies[&Body::position][slot], run) || world.id_of(slot) == self) continue;
        const Offset apart = bodies[&Body::position][slot] - place.at;
        if (dot(ahead, apart) > 0_m && abs(cross(ahead, apart)) < 2.5_m + dot(ahead, apart) / 8)
            run = min(run, dot(ahead, apart));
    }
    return run;
}

bool has_queue(const World& world, Index<Lane> lane) {
    constexpr int least_queue = 2;
    const Columns<const Driver> drivers = world.table<Driver>();
    int standing = 0;
    for (uint32_t row = 0; row < drivers.size(); ++row)
        standing += drivers[&Driver::lane][row] == lane && drivers[&Driver::stalled][row] > 0_s ? 1 : 0;
    return standing >= least_queue;
}

}  // namespace

Metres berth_length(const World& world, const Body& body) {
    return body.half_length * 2 + world.single<CarTuning>().gap + 0.1_m;
}

bool is_free_berth(const World& world, LaneSpot spot, const Body& car, EntityId self) {
    const Place place = world.cache<RoadGuide>().place_at(world.map(), spot);
    const Columns<const Body> bodies = world.table<Body>();
    return std::ranges::none_of(bodies_within(bodies, place.at, 200_m), [&](Slot slot) {
        return world.id_of(slot) != self && crowds(place, car, bodies.get(slot));
    });
}

LaneSpot draw_free_berth(const World& world, const Body& car, const RoadAccess& access, EntityId self, Random& random,
                         BerthNeed need) {
    // One that is wanted out of sight can wait for another time.
    const int attempts = need == BerthNeed::unseen ? 8 : 256;
    const Densities densities(world);
    const RoadGuide& guide = world.cache<RoadGuide>();
    const Metres berth = berth_length(world, car);
    for (int attempt = 0; attempt < attempts && !guide.streets().empty(); ++attempt) {
        const auto draw = [&] {
            return access.fit != nullptr ? access.fit->streets().draw(random) : guide.draw_street(random);
        };
        const Index<Lane> lane =
            densities.choose(random, draw, [&](Index<Lane> one) { return one ? guide.end_of(one) : Point{}; });
        if (!lane || !access.admits(lane)) continue;
        const int32_t berths = berths_on(world.map().lanes[lane], berth);
        if (berths == 0 || (need == BerthNeed::on_circuit && access.circuit_of(lane) == no_circuit)) continue;
        // Not for all attempts, as a small map may have no other lanes.
        if (need == BerthNeed::unseen && attempt < attempts / 2 && world.cache<Closures>().is_blind(lane)) continue;
        const LaneSpot spot = berth_on(lane, static_cast<int32_t>(random.below(berths)), berth);
        const Place place = guide.place_at(world.map(), spot);
        if (need == BerthNeed::unseen && player_could_see_car(world, place.at, place.level)) continue;
        if (is_free_berth(world, spot, car, self)) return spot;
    }
    return {};
}

std::vector<LaneSpot> free_berths(const World& world, const Body& car, const RoadAccess& access) {
    const Map& map = world.map();
    const RoadGuide& guide = world.cache<RoadGuide>();
    const Metres berth = berth_length(world, car);
    Neighbours neighbours;
    neighbours.rebuild(world);
    std::vector<LaneSpot> spots;
    for (const Index<Lane> lane : guide.streets()) {
        for (int32_t i = 0; access.admits(lane) && i < berths_on(map.lanes[lane], berth); ++i) {
            const LaneSpot spot = berth_on(lane, i, berth);
            const Place place = guide.place_at(map, spot);
            bool free = true;
            neighbours.for_each(Box::around(place.at, berth + max_body_radius), place.level,
                                [&](const Neighbour& other) {
                                    free = free && !crowds(place, car, world.table<Body>().get(other.slot));
                                });
            if (free) spots.push_back(spot);
        }
    }
    return spots;
}

Arrival draw_arrival(const World& world, const Body& car, const RoadAccess& access, EntityId self, Random& random) {
    constexpr int attempts = 12;
    const RoadGuide& guide = world.cache<RoadGuide>();
    const Metres berth = berth_length(world, car);
    for (int attempt = 0; attempt < attempts && guide.outside(); ++attempt) {
        const Index<Lane> index = guide.draw_entrance(random);
        if (!access.admits(index) || world.cache<Closures>().is_blind(index)) continue;
        const Lane& lane = world.map().lanes[index];
        const LaneSpot spot{index, min(berth, lane.length) / 2};
        const Place place = guide.place_at(world.map(), spot);
        if (player_could_see_car(world, place.at, place.level, self) || has_queue(world, index)) continue;
        if (!is_free_berth(world, spot, car, self)) continue;
        const Metres room = max(clear_run(world, lane, place, self) - berth, 0_m);
        return {spot, min(lane.speed_limit, sqrt(world.single<CarTuning>().braking * room))};
    }
    return {};
}

}  // namespace borough
