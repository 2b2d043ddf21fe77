#include "sim/city/traffic/road_guide.hpp"

#include "sim/mechanics/movement/vehicle_motion.hpp"

namespace borough {
namespace {

// Steering rounds a corner off over a few metres, however long or short its sides are.
Quantity<-1, 0> bend_between(Direction from, Direction to, Metres mean_side) {
    const Ratio angle = dot(from, to) > 0.7_x ? cross(from, to) : radians_of(angle_of(to) - angle_of(from));
    return abs(angle) / clamp(mean_side, 0.5_m, 5_m);
}

uint32_t travel_ms_of(const Map& map, const Lane& lane) {
    constexpr std::array<Seconds, 5> turn_costs{0_s, 0.5_s, 4_s, 4_s, 30_s};
    Seconds time = min(lane.length / lane.speed_limit, 3000_s) + turn_costs[static_cast<size_t>(lane.turn)];
    if (lane.signal) {
        const Signal& signal = map.signals[lane.signal];
        const Seconds red = max(signal.cycle - signal.green, 0_s);
        // Beyond the wait itself, a stop costs the time to slow down and to follow the queue off.
        time += red / signal.cycle * (red / 2 + 15_s);
    }
    return static_cast<uint32_t>(shift_rounded(int64_t{time.raw} * 1000, fraction_bits)) + 1;
}

}  // namespace

uint32_t stretch_at(const Map& map, const Lane& lane, Metres along) {
    const std::span<const LanePoint> points = map.lane_points[lane.points];
    uint32_t low = 0;
    for (uint32_t high = lane.points.count - 1; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        (points[middle].along <= along ? low : high) = middle;
    }
    return lane.points.first + low;
}

int64_t weight_of_street(const Lane& lane) {
    const int64_t speed = min(lane.speed_limit, 14_mps).raw >> fraction_bits;
    return lane.buses_only ? 1 : (lane.length.raw >> fraction_bits) * speed * speed + 1;
}

void LaneLottery::add(Index<Lane> lane, int64_t weight) {
    weight_up_to.push_back((lanes.empty() ? 0 : weight_up_to.back()) + weight);
    lanes.push_back(lane);
}

Index<Lane> LaneLottery::draw(Random& random) const {
    if (lanes.empty()) return {};
    const uint64_t high = random.next();
    const auto drawn = static_cast<int64_t>((high << 32 | random.next()) % static_cast<uint64_t>(weight_up_to.back()));
    return lanes[std::ranges::upper_bound(weight_up_to, drawn) - weight_up_to.begin()];
}

RoadGuide::RoadGuide(const World& world) {
    const Map& map = world.map();
    for (const Lane& lane : map.lanes) {
        if (lane.outside) outside_ = Index<Lane>::at(ends_.size());
        travel_ms_.push_back(travel_ms_of(map, lane));
        ends_.push_back(map.lane_points[lane.points].back().at);
    }
    measure_bends(map);
    list_streets(map);
    if (!outside_) return;
    list_entrances(map);
    follow_circuits(map);
}

void RoadGuide::measure_bends(const Map& map) {
    stretches_.resize(map.lane_points.size());
    for (const Lane& lane : map.lanes) {
        const uint32_t last = lane.points.first + lane.points.count - 1;
        for (uint32_t i = lane.points.first; i < last; ++i) {
            stretches_[i].direction = direction_of(map.lane_points[i + 1].at - map.lane_points[i].at);
            if (i == lane.points.first) continue;
            const Metres sides = map.lane_points[i + 1].along - map.lane_points[i - 1].along;
            stretches_[i].bend = bend_between(stretches_[i - 1].direction, stretches_[i].direction, sides / 2);
        }
        stretches_[last].direction = stretches_[last - 1].direction;
    }
    // A corner between two lanes is marked on the turn, so that it slows only those who take it.
    for (const Lane& lane : map.lanes) {
        Stretch& end = stretches_[lane.points.first + lane.points.count - 1];
        for (const LaneLink& link : map.lane_links[lane.next]) {
            if (lane.outside || map.lanes[link.lane].outside) continue;
            Stretch& start = stretches_[map.lanes[link.lane].points.first];
            Stretch& marked = is_turn(lane) ? end : start;
            marked.bend = max(marked.bend, bend_between(end.direction, start.direction, 4_m));
        }
    }
}

void RoadGuide::list_streets(const Map& map) {
    constexpr int64_t least_share_of_largest = 5;
    std::vector<int64_t> network_lengths(map.lanes.size());
    int64_t largest = 0;
    for (const Lane& lane : map.lanes) {
        if (lane.outside || lane.network >= network_lengths.size()) continue;
        largest = std::max(largest, network_lengths[lane.network] += lane.length.raw);
    }
    for (uint32_t i = 0; i < map.lanes.size(); ++i) {
        const Lane& lane = map.lanes[i];
        if (is_turn(lane) || lane.outside || lane.network >= network_lengths.size()) continue;
        const bool has_exits = outside_ && lane.network == map.lanes[outside_].network;
        if (network_lengths[lane.network] * least_share_of_largest < largest && !has_exits) continue;
        streets_.add({i}, weight_of_street(lane));
    }
}

// Most cars come by fast roads, and few out of a yard.
void RoadGuide::list_entrances(const Map& map) {
    for (const LaneLink& link : map.lane_links[map.lanes[outside_].next]) {
        const Lane& lane = map.lanes[link.lane];
        const int64_t speed = lane.speed_limit.raw >> fraction_bits;
        entrances_.add(link.lane, (min(lane.length, 100_m).raw >> fraction_bits) * speed * speed + 1);
    }
}

// Circuits are numbered from the longest.
void RoadGuide::follow_circuits(const Map& map) {
    fed_by_.assign(map.lanes.size(), no_circuit);
    std::vector<std::pair<uint32_t, Index<Lane>>> waiting;
    for (uint32_t i = 0; i < map.lanes.size(); ++i) {
        if (map.lanes[i].circuit != no_circuit) waiting.emplace_back(map.lanes[i].circuit, Index<Lane>{i});
    }
    std::ranges::sort(waiting, std::greater<>());
    while (!waiting.empty()) {
        const auto [circuit, lane] = waiting.back();
        waiting.pop_back();
        if (fed_by_[lane.value] != no_circuit || map.lanes[lane].outside) continue;
        fed_by_[lane.value] = circuit;
        for (const LaneLink& link : map.lane_links[map.lanes[lane].next]) waiting.emplace_back(circuit, link.lane);
    }
}

Place RoadGuide::place_at(const Map& map, LaneSpot spot) const {
    const uint32_t i = stretch_at(map, map.lanes[spot.lane], spot.along);
    const LanePoint& point = map.lane_points[i];
    const Direction direction = stretches_[i].direction;
    return {world_box.nearest(point.at + direction * (spot.along - point.along)), point.level, angle_of(direction)};
}

LaneSpot RoadGuide::nearest(const Map& map, const Place& place, Metres reach) const {
    const Direction facing = direction_of(place.facing);
    LaneSpot best;
    Metres least = Metres::max();
    for (uint32_t index = 0; index < map.lanes.size(); ++index) {
        const Lane& lane = map.lanes[index];
        if (lane.outside || !within(place.at, ends_[index], min(lane.length, world_limit) + reach)) continue;
        for (uint32_t i = lane.points.first; i + 1 < lane.points.first + lane.points.count; ++i) {
            const LanePoint& from = map.lane_points[i];
            const Point foot = nearest_on_segment(place.at, from.at, map.lane_points[i + 1].at);
            if (from.level != place.level || !within(place.at, foot, reach)) continue;
            const Metres cost = distance(place.at, foot) + 2_m * (1_x - dot(facing, stretches_[i].direction));
            if (cost >= least) continue;
            least = cost;
            best = {{index}, min(from.along + distance(from.at, foot), world_limit)};
        }
    }
    return best;
}

}  // namespace borough
