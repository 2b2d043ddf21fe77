#pragma once

#include "sim/map/paths.hpp"
#include "sim/state/fields.hpp"

namespace borough {

class Registry;

enum class Journey : uint8_t { none, under_way, arrived, failed };
constexpr auto choices(Journey) { return names("none", "under_way", "arrived", "failed"); }

// Takes a character to a goal over the navigation mesh. Minds use it through Locomotion.
// It holds the next few corners of the path, and asks for more as it uses them up.
struct Navigator {
    Journey journey = Journey::none;
    Point goal;
    Level goal_level = 0;
    Metres near_enough;
    Speed speed;
    bool hurrying = false;  // takes the shortest way, carriageway or not

    bool wants_path = false;
    Tick asked_at = 0;
    uint8_t setbacks = 0;  // searches that fell short, and stalls
    Point path_goal;       // where the goal was when the path was found
    std::array<Point, 6> corners{};
    uint8_t corner_count = 0;
    uint8_t next_corner = 0;
    Point stalled_at;
    Tick stalled_since = 0;

    static constexpr std::string_view label = "navigator";
    static constexpr auto fields() {
        using T = Navigator;
        return field_list(
            field("journey", &T::journey).working(), field("goal", &T::goal).working(),
            field("goal_level", &T::goal_level).working(), field("near_enough", &T::near_enough).working(),
            field("speed", &T::speed).not_negative().working(), field("hurrying", &T::hurrying).working(),
            field("wants_path", &T::wants_path).working(), field("asked_at", &T::asked_at).working(),
            field("setbacks", &T::setbacks).working(), field("path_goal", &T::path_goal).working(),
            field("corners", &T::corners).working(), field("corner_count", &T::corner_count).working(),
            field("next_corner", &T::next_corner).working(), field("stalled_at", &T::stalled_at).working(),
            field("stalled_since", &T::stalled_since).working());
    }
};

// The `paths` and `navigation` systems, which come after every mind.
void register_navigation(Registry& registry);

}  // namespace borough
