#pragma once

#include "sim/map/queries.hpp"
#include "sim/state/fields.hpp"

namespace borough {

class Registry;
class World;
struct Locomotion;
struct Obstructions;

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

    Point watched_low;  // a box round the bodies that the last search came by
    Point watched_high;
    uint32_t watched_digest = 0;  // of those in the box then, and 0 if there were none
    Metres short_by;              // of a goal that something stands on
    Tick shut_off_at = 0;         // when bodies were found to leave no way, and 0 while there is one
    bool shoves = false;          // its path goes through what it can shove
    bool held_up = false;         // by a waiting car or a heavier character, so it now goes round those too

    static constexpr uint8_t most_setbacks = 6;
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
            field("stalled_since", &T::stalled_since).working(), field("watched_low", &T::watched_low).working(),
            field("watched_high", &T::watched_high).working(), field("watched_digest", &T::watched_digest).working(),
            field("short_by", &T::short_by).range(0_m, 1000_m).working(),
            field("shut_off_at", &T::shut_off_at).working(), field("shoves", &T::shoves).working(),
            field("held_up", &T::held_up).working());
    }
};

Obstructions obstructions_of(const World& world, const Locomotion& locomotion, Slot slot, const Navigator& nav);
// Whether it has been shut off from its goal for long enough to give up.
bool has_waited_in_vain(const World& world, const Navigator& nav);
void serve_paths(World& world);

// The `paths` and `navigation` systems, which come after every mind.
void register_navigation(Registry& registry);

}  // namespace borough
