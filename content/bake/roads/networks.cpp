#include "content/bake/roads/networks.hpp"

namespace borough::bake {
namespace {

constexpr double shortest_circuit = 400;  // metres of lane, beside one that is ten times as long

// Each of these is for one direction of a road.
struct Gates {
    std::vector<bool> entrance;
    std::vector<bool> exit;
};

Links reversed_links(const Links& next) {
    Links before(next.size());
    for (uint32_t from = 0; from < next.size(); ++from) {
        for (const uint32_t to : next[from]) before[to].push_back(from);
    }
    return before;
}

bool is_driven(const RoadPlan& plan, Arm start) {
    const Road& road = plan.roads[start.road];
    return !road.inner && !road.closed && road.lanes_from(start.end) > 0;
}

// Opens a gate in each group of roads that cars could not get out of: at its dead ends, or else on its least road.
// With the links reversed, it does the same for each that they could not get into.
void open_traps(const RoadPlan& plan, const Links& next, uint32_t far_end, const std::vector<bool>& other_gates,
                std::vector<bool>& gates) {
    const std::vector<uint32_t> group = strong_components(next);
    std::vector<bool> has_way_out(next.size());
    std::vector<bool> has_way_in(next.size());
    for (uint32_t id = 0; id < next.size(); ++id) {
        if (gates[id]) has_way_out[group[id]] = true;
        if (other_gates[id] || next[id].empty()) has_way_in[group[id]] = true;
        for (const uint32_t to : next[id]) {
            if (group[to] != group[id]) has_way_out[group[id]] = has_way_in[group[to]] = true;
        }
    }
    std::map<uint32_t, std::vector<Arm>> traps;
    for (uint32_t id = 0; id < next.size(); ++id) {
        const Arm start{id / 2, id % 2};
        if (is_driven(plan, start) && has_way_in[group[id]] && !has_way_out[group[id]])
            traps[group[id]].push_back(start);
    }
    const auto is_dead_end = [&](Arm start) { return plan.is_dead_end({start.road, start.end ^ far_end}); };
    const auto rank = [&](Arm start) { return std::pair(!is_dead_end(start), plan.roads[start.road].street.rank); };
    for (const auto& [name, starts] : traps) {
        gates[std::ranges::min(starts, {}, rank).id()] = true;
        for (const Arm start : starts) gates[start.id()] = gates[start.id()] || is_dead_end(start);
    }
}

Gates find_gates(const RoadPlan& plan) {
    Links next(2 * plan.roads.size());
    Gates gates{std::vector<bool>(next.size()), std::vector<bool>(next.size())};
    for (const JunctionPlan& junction : plan.junctions) {
        for (const TurnPlan& turn : junction.turns) next[turn.from.other_end().id()].push_back(turn.to.id());
        for (const Arm arm : junction.arms) {
            gates.entrance[arm.id()] = plan[arm].at_edge && is_driven(plan, arm);
            gates.exit[arm.other_end().id()] = plan[arm].at_edge && is_driven(plan, arm.other_end());
        }
    }
    open_traps(plan, next, 1, gates.entrance, gates.exit);
    open_traps(plan, reversed_links(next), 0, gates.exit, gates.entrance);
    return gates;
}

// The sets of lanes that can all be reached from each other, by their length. A lane that is in none weighs nothing.
Ranking rank_rings(const RoadPlan& plan, const Links& next) {
    const std::vector<uint32_t> group = strong_components(next);
    std::vector<double> lengths(next.size());
    for (uint32_t key = 0; key < 2 * max_lanes * plan.roads.size(); ++key) {
        if (std::ranges::any_of(next[key], [&](uint32_t to) { return group[to] == group[key]; }))
            lengths[key] = plan.roads[start_of(key).road].lane_room();
    }
    return rank_groups(group, lengths);
}

// The last node of `next` is the outside. A lane is left out if the one beside it is part of a larger network.
void number_networks(const RoadPlan& plan, const Links& next, std::vector<LaneRole>& roles) {
    const Ranking rings = rank_rings(plan, next);
    std::map<uint32_t, uint32_t> numbers;
    for (uint32_t key = 0; key < roles.size(); ++key) {
        const auto row = rings.rank.begin() + lane_key(start_of(key), 0);
        const uint32_t rank = rings.rank[key];
        const bool is_best = rank == *std::min_element(row, row + max_lanes) || rank == rings.rank.back();
        if (rank != rings.rank.back()) roles[key] = {};
        if (rings.weight[rank] > 0 && is_best) numbers[roles[key].network = rank] = 0;
    }
    uint32_t count = 0;
    for (auto& [rank, number] : numbers) number = count++;
    for (LaneRole& role : roles) {
        if (role.network != nothing) role.network = numbers[role.network];
    }
}

// Cars that must stay on the map keep to their circuit. So a ring is none if it is tiny, or leads to a longer one.
void number_circuits(const RoadPlan& plan, const Links& next, std::vector<LaneRole>& roles) {
    const Ranking rings = rank_rings(plan, next);
    const Links before = reversed_links(next);
    std::vector<uint32_t> keys(roles.size());
    std::iota(keys.begin(), keys.end(), 0U);
    std::ranges::stable_sort(keys, {}, [&](uint32_t key) { return rings.rank[key]; });
    std::vector<bool> reached(roles.size());
    for (const uint32_t first : keys) {
        const uint32_t rank = rings.rank[first];
        if (rings.weight[rank] <= 0 || rings.weight[rank] < std::min(shortest_circuit, rings.weight[0] / 10)) return;
        for (std::vector<uint32_t> waiting{first}; !waiting.empty();) {
            const uint32_t key = waiting.back();
            waiting.pop_back();
            if (reached[key]) continue;
            reached[key] = true;
            if (rings.rank[key] == rank) roles[key].circuit = rank;
            waiting.insert(waiting.end(), before[key].begin(), before[key].end());
        }
    }
}

}  // namespace

std::vector<LaneRole> lane_roles(const RoadPlan& plan) {
    const Gates gates = find_gates(plan);
    std::vector<LaneRole> roles(2 * max_lanes * plan.roads.size());
    const uint32_t outside = count_of(roles);
    Links next(roles.size() + 1);
    for (const JunctionPlan& junction : plan.junctions) {
        for (const TurnPlan& turn : junction.turns) {
            if (!turn.buses_only) next[key_before(turn)].push_back(key_after(turn));
        }
    }
    for (uint32_t key = 0; key < outside; ++key) {
        const Arm start = start_of(key);
        if (static_cast<int>(key % max_lanes) >= plan.roads[start.road].lanes_from(start.end)) continue;
        roles[key] = {.entrance = gates.entrance[start.id()], .exit = gates.exit[start.id()]};
        if (roles[key].entrance) next[outside].push_back(key);
        if (roles[key].exit) next[key].push_back(outside);
    }
    number_networks(plan, next, roles);

    next.pop_back();
    for (uint32_t key = 0; key < outside; ++key) {
        std::erase_if(next[key], [&](uint32_t to) {
            return to == outside || roles[key].network == nothing || roles[to].network != roles[key].network;
        });
    }
    number_circuits(plan, next, roles);
    for (uint32_t key = 0; key < outside; key += max_lanes) {
        const Arm start = start_of(key);
        if (plan.roads[start.road].has_bus_lane[start.end])
            roles[key + bus_lane_number] = {roles[key].network, roles[key].circuit};
    }
    return roles;
}

}  // namespace borough::bake
