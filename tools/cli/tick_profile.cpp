#include "tools/cli/tick_profile.hpp"

#include <cstdio>

#include "sim/world/registry.hpp"

namespace borough::cli {

TickProfile::TickProfile(const Registry& registry) {
    for (const SystemInfo& system : registry.systems()) parts_.push_back({system.name});
    parts_.push_back({"hash"});
}

void TickProfile::after_system(size_t system) {
    const auto now = std::chrono::steady_clock::now();
    const double ms = std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
    parts_[system].total_ms += ms;
    parts_[system].longest_ms = std::max(parts_[system].longest_ms, ms);
}

JsonObject TickProfile::json(uint32_t ticks) const {
    JsonObject by_part;
    for (const Part& part : parts_) by_part.set(part.name, part.total_ms / std::max(ticks, 1U));
    return by_part;
}

std::string TickProfile::table(uint32_t ticks, uint32_t entities) const {
    double total_ms = 0;
    for (const Part& part : parts_) total_ms += part.total_ms;
    std::string text = "system                    ms/tick  ns/entity   share  longest ms";
    std::array<char, 160> row{};
    for (const Part& part : parts_) {
        const double mean_ms = part.total_ms / std::max(ticks, 1U);
        std::snprintf(row.data(), row.size(), "\n%-24.24s %8.3f %10.1f %6.1f%% %11.3f", part.name.c_str(), mean_ms,
                      mean_ms * 1e6 / std::max(entities, 1U), total_ms > 0 ? 100 * part.total_ms / total_ms : 0,
                      part.longest_ms);
        text += row.data();
    }
    const double mean_ms = total_ms / std::max(ticks, 1U);
    std::snprintf(row.data(), row.size(), "\n%-24s %8.3f %10.1f", "all", mean_ms,
                  mean_ms * 1e6 / std::max(entities, 1U));
    return text + row.data();
}

}  // namespace borough::cli
