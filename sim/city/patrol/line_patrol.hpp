#pragma once

#include "sim/mechanics/movement/shuttle.hpp"
#include "sim/state/fields.hpp"

namespace borough {

class Registry;

// A sentry on a beat, or a platform that shuttles. It needs a body and nothing else of the city.
struct LinePatrol {
    Speed speed = 1_mps;
    Metres distance = 1_m;  // each way
    Angle angle;

    bool started = false;
    Point centre;
    bool backward = false;
    Point last_position;
    Metres asked;  // how far it meant to go in the last tick

    Shuttle shuttle() const { return {centre, angle, distance, speed, backward}; }

    static constexpr std::string_view label = "line_patrol";
    static constexpr auto fields() {
        using T = LinePatrol;
        return field_list(field("speed", &T::speed).not_negative(), field("distance", &T::distance).not_negative(),
                          field("angle", &T::angle), field("started", &T::started).working(),
                          field("centre", &T::centre).working(), field("backward", &T::backward).working(),
                          field("last_position", &T::last_position).working(), field("asked", &T::asked).working());
    }
};

// With the prefabs `sentry`, `platform` and `crate`.
void register_line_patrol(Registry& registry);

}  // namespace borough
