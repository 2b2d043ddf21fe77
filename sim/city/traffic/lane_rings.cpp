#include "sim/city/traffic/lane_rings.hpp"

namespace borough {
namespace {

constexpr Metres least_room_to_change = 55_m;
constexpr Metres least_room_to_change_lane = 45_m;
constexpr int64_t shortest_ring = (500_m).raw;

using LaneGraph = std::vector<std::vector<uint32_t>>;

LaneGraph ways_on(const Map& map, const std::vector<bool>& open) {
    LaneGraph next(open.size());
    for (uint32_t from = 0; from < open.size(); ++from) {
        const Lane& lane = map.lanes[from];
        const auto add = [&](Index<Lane> to) {
            if (to && open[from] && open[to.value]) next[from].push_back(to.value);
        };
        for (const LaneLink& link : map.lane_links[lane.next]) add(link.lane);
        if (lane.length < least_room_to_change_lane) continue;
        add(lane.left);
        add(lane.right);
    }
    return next;
}

// In the order in which a depth-first search is done with them.
std::vector<uint32_t> finishing_order(const LaneGraph& next) {
    std::vector<uint32_t> order;
    std::vector<bool> seen(next.size());
    std::vector<std::pair<uint32_t, size_t>> path;
    for (uint32_t first = 0; first < next.size(); ++first) {
        if (!seen[first]) path.emplace_back(first, 0);
        while (!path.empty()) {
            const auto [lane, tried] = path.back();
            seen[lane] = true;
            ++path.back().second;
            if (tried == next[lane].size()) {
                order.push_back(lane);
                path.pop_back();
            } else if (!seen[next[lane][tried]]) {
                path.emplace_back(next[lane][tried], 0);
            }
        }
    }
    return order;
}

// By Kosaraju's algorithm. Each is named by one of its lanes.
std::vector<uint32_t> strongly_connected(const LaneGraph& next) {
    LaneGraph before(next.size());
    for (uint32_t from = 0; from < next.size(); ++from) {
        for (const uint32_t to : next[from]) before[to].push_back(from);
    }
    std::vector<uint32_t> groups(next.size(), no_circuit);
    std::vector<uint32_t> order = finishing_order(next);
    std::ranges::reverse(order);
    for (const uint32_t first : order) {
        for (std::vector<uint32_t> waiting{first}; !waiting.empty();) {
            const uint32_t lane = waiting.back();
            waiting.pop_back();
            if (groups[lane] != no_circuit) continue;
            groups[lane] = first;
            waiting.insert(waiting.end(), before[lane].begin(), before[lane].end());
        }
    }
    return groups;
}

// False if every lane that is open leads on within its group.
bool close_dead_ends(const Map& map, const std::vector<uint32_t>& groups, std::vector<bool>& open) {
    bool has_closed = false;
    for (uint32_t lane = 0; lane < open.size(); ++lane) {
        const auto stays = [&](LaneLink link) {
            return open[link.lane.value] && groups[link.lane.value] == groups[lane];
        };
        const auto leads_on = [&](Index<Lane> from) {
            return std::ranges::any_of(map.lane_links[map.lanes[from].next], stays);
        };
        const auto can_change_to = [&](Index<Lane> beside) {
            return beside && map.lanes[lane].length >= least_room_to_change && stays({beside}) && leads_on(beside);
        };
        if (!open[lane] || leads_on({lane}) || can_change_to(map.lanes[lane].left) ||
            can_change_to(map.lanes[lane].right))
            continue;
        open[lane] = false;
        has_closed = true;
    }
    return has_closed;
}

}  // namespace

std::vector<uint32_t> number_rings(const Map& map, std::vector<bool> open) {
    std::vector<uint32_t> groups;
    do {
        groups = strongly_connected(ways_on(map, open));
    } while (close_dead_ends(map, groups, open));
    std::vector<int64_t> lengths(open.size());
    int64_t longest = 0;
    for (uint32_t lane = 0; lane < open.size(); ++lane) {
        const int64_t length = map.lanes[lane].outside ? shortest_ring : map.lanes[lane].length.raw;
        if (open[lane]) longest = std::max(longest, lengths[groups[lane]] += length);
    }
    for (uint32_t lane = 0; lane < open.size(); ++lane) {
        if (!open[lane] || lengths[groups[lane]] < std::min(shortest_ring, longest / 2)) groups[lane] = no_circuit;
    }
    return groups;
}

}  // namespace borough
