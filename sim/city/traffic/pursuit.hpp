#pragma once

// Driving with no regard for lanes: to a target, and afterwards back to the road.

#include "sim/city/tasks.hpp"
#include "sim/city/traffic/car.hpp"

namespace borough {

inline constexpr uint32_t way_points = 40;
inline constexpr Metres way_spacing = 2.5_m;

struct Pursuer {
    std::array<Point, way_points> way{};  // evenly spaced, from about where the car was when it planned
    uint8_t count = 0;
    Tick plan_at = 0;
    Metres aside;              // to the left of the way
    Seconds stuck;             // for which it has got nowhere
    Seconds backing;           // left of its backing away
    uint8_t setbacks = 0;      // times that it has backed away since it last made headway
    bool is_off_road = false;  // its way leads across country
    Tick gives_up_at = 0;      // finding the road; 0 in a pursuit

    static constexpr std::string_view label = "pursuer";
    static constexpr auto fields() {
        using T = Pursuer;
        return field_list(
            field("way", &T::way).working(), field("count", &T::count).range(0U, way_points).working(),
            field("plan_at", &T::plan_at).working(), field("aside", &T::aside).range(-10_m, 10_m).working(),
            field("stuck", &T::stuck).range(0_s, 60_s).working(),
            field("backing", &T::backing).range(0_s, 60_s).working(), field("setbacks", &T::setbacks).working(),
            field("is_off_road", &T::is_off_road).working(), field("gives_up_at", &T::gives_up_at).working());
    }
};

// One decision each, for serial code. The caller stores the car's driver and assignment.
// Nothing while the task goes on.
std::optional<Status> pursue(World& world, Car& car, const Task& task, const Streets& streets);
// False once it is on a lane, or has given up.
bool return_to_road(World& world, Car& car, const Streets& streets);

}  // namespace borough
