#pragma once

#include <cstdint>

namespace borough::scenario {

// A scenario's [net]. It changes what clients get, and never the world.
struct NetSettings {
    uint32_t max_clients = 1024;
    double view_radius = 100;  // m
    uint32_t kbit_per_client = 256;
};

}  // namespace borough::scenario
