#pragma once

#include <algorithm>
#include <optional>

#include "protocol/messages/lights.hpp"

namespace borough::sdk {

// What the server has said that signals show. It says so ahead of time and the client draws the past, so several
// messages are kept.
class ToldLights {
public:
    void add(LightsMessage message) {
        std::erase_if(messages_, [&](const LightsMessage& old) { return old.tick >= message.tick; });
        if (messages_.size() == most_kept) messages_.erase(messages_.begin());
        messages_.push_back(std::move(message));
    }

    // The oldest message stands in for the ticks before it.
    std::optional<borough::Light> find(uint32_t signal, Tick tick) const {
        if (messages_.empty()) return std::nullopt;
        const auto later =
            std::ranges::upper_bound(messages_.begin() + 1, messages_.end(), tick, {}, &LightsMessage::tick);
        const std::vector<ToldLight>& lights = std::prev(later)->lights;
        const auto found = std::ranges::lower_bound(lights, signal, {}, &ToldLight::signal);
        if (found == lights.end() || found->signal != signal) return std::nullopt;
        return found->light;
    }

private:
    static constexpr size_t most_kept = 8;  // at most one for each second

    std::vector<LightsMessage> messages_;  // in order of tick
};

}  // namespace borough::sdk
