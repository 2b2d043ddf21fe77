#pragma once

// What a vehicle does to what it runs into.

#include "sim/world/registry.hpp"

namespace borough {

// The weapon of a `hit` by a vehicle.
inline constexpr std::string_view car_as_weapon = "car";

// Struck by a vehicle, and out of control for a moment. It is not hurt again meanwhile.
struct Thrown {
    Tick until = 0;

    static constexpr std::string_view label = "thrown";
    static constexpr auto fields() { return field_list(field("until", &Thrown::until).working()); }
};

// The `thrown` system, which comes before every mind, and `crashes`, which comes after vehicles have moved.
void register_crashes(Registry& registry);

}  // namespace borough
