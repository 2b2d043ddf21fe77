// Green waves. Lights that are out of step let one car a cycle through a short street between them, so each
// junction's plan is shifted to suit the traffic that its neighbours send and take.

#include "content/bake/roads/lanes.hpp"

namespace borough::bake {
namespace {

constexpr double furthest_link = 300;  // by then a platoon has spread out

// A way from one light to the next.
struct SignalLink {
    std::array<uint32_t, 2> junctions;
    std::array<Index<Signal>, 2> signals;
    double seconds = 0;
    double weight = 0;
};

// `share` is a guess at how much of the traffic that took `first` comes this way.
void follow(const MapData& map, const Lane& first, const Lane& turn, double metres, double seconds, double share,
            std::vector<SignalLink>& links) {
    const Lane& street = map.lanes[map.lane_links[turn.next][0].lane];
    metres += to_double(street.length);
    seconds += to_double(turn.length / turn.speed_limit) + to_double(street.length / street.speed_limit);
    if (metres > furthest_link || share < 0.05) return;
    for (const LaneLink& link : map.lane_links[street.next]) {
        const Lane& next = map.lanes[link.lane];
        if (next.outside) continue;
        const double taking_turn = next.turn == Turn::straight ? 0.7 : 0.25;
        const double onward = street.next.count == 1 ? share : share * taking_turn;
        if (!next.signal) {
            follow(map, first, next, metres + to_double(next.length), seconds, onward, links);
        } else if (next.junction != first.junction &&
                   map.signals[next.signal].cycle == map.signals[first.signal].cycle) {
            // The less room there is to queue in, the more it matters.
            links.push_back({{first.junction.value, next.junction.value},
                             {first.signal, next.signal},
                             seconds,
                             onward * (1 + 3600 / ((metres + 5) * (metres + 5)))});
        }
    }
}

// At the second light, of the cars that leave in the green of the first. A stop costs some seconds more.
double mean_delay(const MapData& map, const SignalLink& link, double shift) {
    constexpr int samples = 8;
    constexpr double stopping = 8;
    const Signal& from = map.signals[link.signals[0]];
    const Signal& to = map.signals[link.signals[1]];
    const double cycle = to_double(to.cycle);
    double total = 0;
    for (int i = 0; i < samples; ++i) {
        const double arrives = to_double(from.green_from) + to_double(from.green) * i / samples + link.seconds;
        const double time = arrives - to_double(to.green_from) - shift;
        const double into_cycle = time - std::floor(time / cycle) * cycle;
        // A queue leaves early in its green, so the early part counts for more.
        if (into_cycle > to_double(to.green) - 2)
            total += std::min(cycle - into_cycle, 30.0) +
                     (cycle - into_cycle > 2 ? stopping : 0) * (i < samples / 2 ? 2 : 1);
    }
    return total / samples;
}

}  // namespace

std::vector<int> green_wave_shifts(const MapData& map) {
    constexpr int rounds = 6;
    std::vector<SignalLink> links;
    for (const Lane& turn : map.lanes) {
        if (turn.signal) follow(map, turn, turn, 1, 0, turn.turn == Turn::straight ? 1 : 0.5, links);
    }
    std::vector<std::vector<const SignalLink*>> links_of(map.junctions.size());
    for (const SignalLink& link : links) {
        for (const uint32_t junction : link.junctions) links_of[junction].push_back(&link);
    }
    // The strongest ties are settled first, and each junction heeds only those that are settled.
    std::vector<int> shifts(map.junctions.size());
    std::vector<bool> settled(map.junctions.size());
    const auto settle = [&](uint32_t junction) {
        settled[junction] = true;
        std::pair<double, int> best{HUGE_VAL, 0};
        for (int shift = 0; shift < to_double(map.signals[links_of[junction][0]->signals[0]].cycle); ++shift) {
            shifts[junction] = shift;
            double cost = 0;
            for (const SignalLink* link : links_of[junction]) {
                const auto [from, to] = link->junctions;
                if (settled[from] && settled[to])
                    cost += link->weight * mean_delay(map, *link, shifts[to] - shifts[from]);
            }
            best = std::min(best, {cost, shift});
        }
        shifts[junction] = best.second;
    };
    std::vector<uint32_t> order;
    for (uint32_t seed = 0; seed < links_of.size(); ++seed) {
        if (settled[seed] || links_of[seed].empty()) continue;
        std::multimap<double, uint32_t> frontier{{0, seed}};
        while (!frontier.empty()) {
            const uint32_t junction = frontier.extract(frontier.begin()).mapped();
            if (settled[junction]) continue;
            settle(junction);
            order.push_back(junction);
            for (const SignalLink* link : links_of[junction]) {
                for (const uint32_t other : link->junctions) frontier.emplace(-link->weight, other);
            }
        }
    }
    for (int round = 0; round < rounds; ++round) {
        for (const uint32_t junction : order) settle(junction);
    }
    return shifts;
}

}  // namespace borough::bake
