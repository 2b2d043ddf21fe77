#include "sim/city/traffic/closures.hpp"

#include <numeric>

#include "sim/mechanics/body.hpp"

namespace borough {
namespace {

constexpr Seconds closure_time = 300_s;

bool still_holds(const World& world, const Closure& closure) {
    if (world.tick() >= closure.until || !world.map().lanes.has(closure.lane)) return false;
    return world.has<Body>(closure.obstacle) &&
           within(world.table<Body>()[&Body::position][closure.obstacle.slot], closure.obstacle_at, 1_m);
}

}  // namespace

void add_closure(World& world, LaneSpot spot, EntityId obstacle) {
    const Columns<Closure> closures = world.table<Closure>();
    for (uint32_t row = 0; row < closures.size(); ++row) {
        const Closure known = closures.get(row);
        if (known.lane == spot.lane && known.along > spot.along - 0.2_m && known.along < spot.along + 0.2_m) return;
    }
    if (closures.size() == max_closures) closures.untyped().erase(0);
    closures.append({spot.lane, spot.along, obstacle, world.get<Body>(obstacle).position, world.after(closure_time)});
}

Feeders::Feeders(const World& world) : firsts_(world.map().lanes.size() + 1) {
    const Map& map = world.map();
    for (const Lane& lane : map.lanes) {
        for (const LaneLink& link : map.lane_links[lane.next]) ++firsts_[link.lane.value];
    }
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    feeders_.resize(firsts_.back());
    for (uint32_t row = 0; row < map.lanes.size(); ++row) {
        for (const LaneLink& link : map.lane_links[map.lanes[row].next]) feeders_[--firsts_[link.lane.value]] = {row};
    }
}

bool adjoins(const Map& map, Index<Lane> feeder, Index<Lane> lane) {
    const Point end = map.lane_points[map.lanes[feeder].points].back().at;
    return !map.lanes[feeder].outside && leads_to(map, feeder, lane) &&
           within(end, map.lane_points[map.lanes[lane].points].front().at, 1_m);
}

void Closures::update(World& world) {
    const Columns<Closure> closures = world.table<Closure>();
    for (uint32_t row = closures.size(); row-- > 0;) {
        if (!still_holds(world, closures.get(row))) closures.untyped().erase(row);
    }
    bool has_changed = by_row_.size() != closures.size();
    by_row_.resize(closures.size());
    for (uint32_t row = 0; row < closures.size(); ++row) {
        const Closure closure = closures.get(row);
        has_changed = has_changed || by_row_[row].lane != closure.lane || by_row_[row].along != closure.along;
        by_row_[row] = {closure.lane, clamp(closure.along, -world_limit, world_limit)};
    }
    if (!has_changed) return;
    spots_ = by_row_;
    std::ranges::sort(spots_, {}, [](const LaneSpot& spot) { return std::pair(spot.lane, spot.along); });
    find_blind_lanes(world.map(), world.cache<Feeders>());
    find_ways_back(world.map(), world.cache<Feeders>());
}

void Closures::find_blind_lanes(const Map& map, const Feeders& feeders) {
    blind_.assign(map.lanes.size(), false);
    blind_lanes_.clear();
    const auto mark = [&](Index<Lane> lane) {
        if (!blind_[lane.value]) blind_lanes_.push_back(lane);
        blind_[lane.value] = true;
    };
    for (const LaneSpot& spot : spots_) mark(spot.lane);
    for (size_t done = 0; done < blind_lanes_.size();) {
        for (const Index<Lane> feeder : feeders.of(blind_lanes_[done++])) {
            if (!map.lanes[feeder].outside && !has_way_on(map, feeder)) mark(feeder);
        }
    }
}

// Breadth first, from the lanes that are not blind.
void Closures::find_ways_back(const Map& map, const Feeders& feeders) {
    way_back_.assign(map.lanes.size(), {});
    std::vector<Index<Lane>> reached;
    const auto reach = [&](Index<Lane> lane, Index<Lane> from) {
        if (!blind_[lane.value] || way_back_[lane.value]) return;
        if (!map.lanes[from].outside && !adjoins(map, from, lane)) return;
        way_back_[lane.value] = from;
        // Nobody backs the whole way round a dead end.
        if (on(lane).empty() && map.lanes[lane].turn != Turn::back) reached.push_back(lane);
    };
    for (const Index<Lane> lane : blind_lanes_) {
        for (const Index<Lane> feeder : feeders.of(lane)) {
            if (!blind_[feeder.value]) reach(lane, feeder);
        }
    }
    for (size_t done = 0; done < reached.size();) {
        const Index<Lane> from = reached[done++];
        for (const LaneLink& link : map.lane_links[map.lanes[from].next]) reach(link.lane, from);
    }
}

bool Closures::has_way_on(const Map& map, Index<Lane> lane) const {
    return std::ranges::any_of(map.lane_links[map.lanes[lane].next],
                               [&](const LaneLink& link) { return !blind_[link.lane.value]; });
}

std::span<const LaneSpot> Closures::on(Index<Lane> lane) const {
    return std::ranges::equal_range(spots_, lane, {}, &LaneSpot::lane);
}

bool Closures::is_shut(const Map& map, LaneSpot spot) const {
    return is_blind(spot.lane) && (distance_ahead(spot) || !has_way_on(map, spot.lane));
}

std::optional<Metres> Closures::distance_ahead(LaneSpot spot) const {
    for (const LaneSpot& closure : on(spot.lane)) {
        if (closure.along > spot.along) return closure.along - spot.along;
    }
    return std::nullopt;
}

Index<Lane> Closures::way_back(const Map& map, LaneSpot spot) const {
    if (!is_blind(spot.lane)) return {};
    const std::span<const LaneSpot> closed = on(spot.lane);
    // In a junction there is nothing else to try, and it did get by on the way in.
    const bool is_open = closed.empty() || closed.front().along > spot.along || is_turn(map.lanes[spot.lane]);
    return is_open ? way_back_[spot.lane.value] : Index<Lane>{};
}

}  // namespace borough
