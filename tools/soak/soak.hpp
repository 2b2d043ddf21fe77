#pragma once

// A long run of real processes: a server with a key and a recording, a replica, and bots that come, fight and go.

#include <functional>
#include <span>

#include "protocol/io/json.hpp"

namespace borough::soak {

struct Settings {
    std::vector<std::string> world;  // arguments for `serve`
    std::string folder;              // exists, and is empty
    double seconds = 3600;
    uint32_t bots = 16;
    double loss = 0.05;
    double delay_ms = 30;
    double jitter_ms = 20;
    double max_growth_mib = 4;
};

// The wanted folder, which must be empty, or else a temporary one. Throws BadInput.
std::string make_folder(const std::string& wanted);

// The median of the last quarter of the samples, less that of the second: the first is left for warming up.
double growth(std::span<const double> samples);

// Fills the report, and says what went wrong. Throws BadInput if the server does not start.
std::vector<std::string> run(const Settings& settings, JsonObject& report, const std::function<bool()>& should_stop);

}  // namespace borough::soak
