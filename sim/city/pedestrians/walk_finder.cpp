#include "sim/city/pedestrians/walk_finder.hpp"

namespace borough {
namespace {

constexpr int cost_shift = fraction_bits - 4;
constexpr Metres turning_back = 10_m;
constexpr Metres stepping_off_kerb = 12_m;

int32_t walk_cost(Metres length) { return std::max(length.raw, 0) >> cost_shift; }

int32_t walk_cost(const Walkway& way, const Walkway& before) {
    const int32_t plain = walk_cost(way.length) + 1;
    const int32_t kerb = way.crossing && way.crossing != before.crossing ? walk_cost(stepping_off_kerb) : 0;
    return plain + kerb + (way.surface == Surface::shared ? plain / 2 : 0);
}

// A little more than the straight line. People do not find the very shortest way either, and the search is far smaller.
int32_t estimate_to(Point from, Point to) {
    const int32_t across = walk_cost(abs(to.x - from.x));
    const int32_t up = walk_cost(abs(to.y - from.y));
    const int32_t longer = std::max(across, up);
    return longer + longer / 4 + std::min(across, up) * 3 / 4;
}

}  // namespace

void WalkFinder::reach(const Map& map, Index<Walkway> by, int32_t cost, bool is_start, Point goal) {
    const Index<WalkNode> node = map.walkways[by].to;
    Visit& visit = visits_[node.value];
    if (visit.search == search_ && visit.cost <= cost) return;
    visit = {search_, cost, by, is_start};
    open_.push_back(static_cast<uint64_t>(cost + estimate_to(map.walk_nodes[node].at, goal)) << 32 | node.value);
    std::push_heap(open_.begin(), open_.end(), std::greater<>());
    const std::span<const Walkway> out = map.walkways[map.walk_nodes[node].out];
    prefetch_bytes(out.data(), 3 * sizeof(Walkway));
}

WalkFinder::Outcome WalkFinder::route(const Map& map, Walker& walker, Metres along, Index<Walkway> goal,
                                      uint32_t most_steps) {
    constexpr int32_t settled = -1;
    const Walkway& start = map.walkways[walker.way];
    const Walkway& target = map.walkways[goal];
    if (map.walk_nodes[start.to].network != map.walk_nodes[target.to].network) return {};
    if (++search_ == 0 || visits_.size() != map.walk_nodes.size()) {
        visits_.assign(map.walk_nodes.size(), {});
        search_ = 1;
    }
    open_.clear();
    const Point aim = map.walk_nodes[target.from].at;
    reach(map, walker.way, walk_cost(start.length - along), true, aim);
    if (!start.crossing) reach(map, start.back, walk_cost(along + turning_back), true, aim);

    Outcome outcome;
    while (!open_.empty() && outcome.steps < most_steps) {
        std::pop_heap(open_.begin(), open_.end(), std::greater<>());
        const Index<WalkNode> node{static_cast<uint32_t>(open_.back())};
        open_.pop_back();
        const int32_t cost = std::exchange(visits_[node.value].cost, settled);
        if (cost == settled) continue;
        ++outcome.steps;
        if (node == target.from || node == target.to) {
            write_route(map, walker, node == target.from ? goal : target.back);
            outcome.found = true;
            break;
        }
        const Walkway& came_by = map.walkways[visits_[node.value].by];
        const Slice<Walkway> out = map.walk_nodes[node].out;
        for (uint32_t i = 0; i < out.count; ++i) {
            if (out[i] != came_by.back) reach(map, out[i], cost + walk_cost(map.walkways[out[i]], came_by), false, aim);
        }
    }
    return outcome;
}

void WalkFinder::write_route(const Map& map, Walker& walker, Index<Walkway> last) {
    ways_.assign(1, last);
    for (bool at_start = false; !at_start;) {
        const Visit& visit = visits_[map.walkways[ways_.back()].from.value];
        ways_.push_back(visit.by);
        at_start = visit.is_start;
    }
    std::reverse(ways_.begin(), ways_.end());
    if (ways_[0] != walker.way) {
        walker.side = -walker.side;
        walker.look_again = walker.furthest = -1_m;
    }
    walker.cleared_to_cross = walker.cleared_to_cross && walker.next == ways_[1];
    walker.way = ways_[0];
    walker.next = ways_[1];
    walker.forks = {};
    walker.fork_count = walker.next_fork = 0;
    for (size_t i = 2; i < ways_.size() && walker.fork_count < walker.forks.size(); ++i) {
        const Slice<Walkway> out = map.walk_nodes[map.walkways[ways_[i]].from].out;
        if (out.count > 2) walker.forks[walker.fork_count++] = static_cast<uint8_t>(ways_[i].value - out.first);
    }
}

}  // namespace borough
