#pragma once

#include <chrono>

#include "tools/cli/subcommand.hpp"

namespace borough::cli {

// Where the time of a run's ticks goes, by the wall clock.
class TickProfile {
public:
    explicit TickProfile(const Registry& registry);

    void begin_tick() { last_ = std::chrono::steady_clock::now(); }
    // Each takes the time since the call before.
    void after_system(size_t system);
    void after_hash() { after_system(parts_.size() - 1); }

    // Milliseconds a tick, by system and for the hash.
    JsonObject json(uint32_t ticks) const;
    std::string table(uint32_t ticks, uint32_t entities) const;

private:
    struct Part {
        std::string name;
        double total_ms = 0;
        double longest_ms = 0;
    };

    std::vector<Part> parts_;
    std::chrono::steady_clock::time_point last_;
};

}  // namespace borough::cli
