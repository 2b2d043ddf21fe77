// A guess at where traffic will go, so that signals can give their green to the streets that need it.

#include <queue>

#include "content/bake/roads/lanes.hpp"

namespace borough::bake {
namespace {

constexpr size_t lanes_per_search = 2500;
constexpr double longest_trip = 300;  // seconds
constexpr size_t least_searches = 400;
constexpr size_t streets_per_search = 24;

// Trips start and end on long, fast streets.
double draw_of(const Lane& lane) {
    return lane.junction ? 0 : to_double(lane.length) * std::pow(std::min(to_double(lane.speed_limit), 14.0), 2);
}

class TripSpreader {
public:
    TripSpreader(const std::vector<LaidJunction>& junctions, const MapData& map)
        : flows(map.lanes.size()), map_(map), visits_(map.lanes.size()) {
        for (const Lane& lane : map.lanes) {
            const double wait = lane.junction && junctions[lane.junction.value].plan->signalled ? 12 : 0;
            double turning = lane.turn > Turn::straight ? 4 : 0;
            if (lane.turn == Turn::back) turning = 30;
            seconds_.push_back(to_double(lane.length / lane.speed_limit) + wait + turning);
        }
    }

    // Sends trips from one lane to all that are near, by the quickest ways.
    void spread_from(uint32_t start) {
        std::priority_queue<std::tuple<double, uint32_t, uint32_t>> open;
        std::vector<uint32_t> order;
        for (open.emplace(0, start, start); !open.empty() && order.size() < lanes_per_search;) {
            const auto [score, index, from] = open.top();
            open.pop();
            if (visits_[index].search == start || -score > longest_trip) continue;
            const Lane& lane = map_.lanes[index];
            if (lane.outside) continue;
            visits_[index] = {start, from, draw_of(lane)};
            order.push_back(index);
            for (const LaneLink& link : map_.lane_links[lane.next])
                open.emplace(score - seconds_[link.lane.value], link.lane.value, index);
            for (const Index<Lane> beside : {lane.left, lane.right}) {
                if (beside) open.emplace(score - 2, beside.value, index);
            }
        }
        for (auto lane = order.rbegin(); *lane != start; ++lane) {
            visits_[visits_[*lane].from].trips += visits_[*lane].trips;
            flows[*lane] += visits_[*lane].trips * draw_of(map_.lanes[start]);
        }
    }

    std::vector<double> flows;

private:
    struct Visit {
        uint32_t search = nothing;
        uint32_t from = 0;
        double trips = 0;
    };

    const MapData& map_;
    std::vector<double> seconds_;
    std::vector<Visit> visits_;
};

}  // namespace

std::vector<double> guess_flows(const std::vector<LaidJunction>& junctions, const MapData& map) {
    TripSpreader spreader(junctions, map);
    // Streets' lanes come before turns.
    const size_t streets = junctions.empty() ? 0 : junctions[0].turns[0].lane.value;
    const size_t stride = std::clamp<size_t>(streets / least_searches, 1, streets_per_search);
    for (size_t i = 0; i < streets; i += stride) {
        if (!map.lanes[i].outside) spreader.spread_from(static_cast<uint32_t>(i));
    }
    return spreader.flows;
}

}  // namespace borough::bake
