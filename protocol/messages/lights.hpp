#pragma once

// What traffic signals show. It travels on Channel::control, to clients that have the capability.

#include "sim/map/roads.hpp"
#include "sim/state/schema.hpp"

namespace borough {

inline constexpr std::string_view lights_capability = "lights";

struct ToldLight {
    uint32_t signal = 0;
    Light light = Light::red;

    friend bool operator==(const ToldLight&, const ToldLight&) = default;
};

// It replaces all that was said of its tick and later ones. Signals that it leaves out are shown by their plans.
struct LightsMessage {
    Tick tick = 0;
    std::vector<ToldLight> lights;  // in order of signal, each once

    friend bool operator==(const LightsMessage&, const LightsMessage&) = default;
};

Bytes encode(const LightsMessage& message);

}  // namespace borough
