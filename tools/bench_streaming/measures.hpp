#pragma once

#include <algorithm>
#include <ctime>

#include "server/host/server.hpp"

namespace borough::bench {

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

// Steps the world with no players.
void settle(World& world, const Setup& setup, uint32_t seconds);

// Each prints its figures and returns an exit status. The crowd has settled.
int measure_bandwidth(World& world, const Setup& setup, const ServerSettings& settings);
// `step_began` is set, in cpu_seconds(), by the world's first system.
int measure_cost(World& world, const Setup& setup, const ServerSettings& settings, const double& step_began);
int measure_tail(const World& world, const Setup& setup, const ServerSettings& settings);

}  // namespace borough::bench
