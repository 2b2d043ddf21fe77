#pragma once

#include <ctime>

#include "client-sdk/src/session.hpp"
#include "protocol/secure/token.hpp"
#include "server/host/server.hpp"

namespace borough::bench {

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Players on the SDK, each with a token of its own, who walk and turn every five seconds.
class Walkers {
public:
    void add(const ServerKey& key, std::unique_ptr<Transport> plain);
    void update(Time now, Tick tick, uint32_t tick_rate);
    size_t size() const { return all_.size(); }
    uint64_t total(uint64_t sdk::Stats::*count) const;

private:
    std::vector<std::unique_ptr<sdk::Session>> all_;
};

// Each prints its figures and returns an exit status. The crowd has settled.
int measure_bandwidth(World& world, const Setup& setup, const ServerSettings& settings);
// `step_began` is set, in cpu_seconds(), by the world's first system.
int measure_cost(World& world, const Setup& setup, const ServerSettings& settings, const double& step_began);

}  // namespace borough::bench
