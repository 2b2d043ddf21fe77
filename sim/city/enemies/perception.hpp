#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// The first part of an enemy. The others read its target.
struct Perception {
    Metres detect = 15_m;
    Metres lose = 20_m;
    Seconds memory = 3_s;  // how long a target may go unseen
    bool hostile = true;   // to every player, and else only to those whom it has seen do harm
    EntityId target;

    EntityId known;  // the target at the last look, so that one which a game has set gets a fresh memory
    Tick seen_at = 0;
    bool sees_target = false;
    std::array<EntityId, 4> grudges{};  // the latest first
    Ratio field_of_view = 360_x;        // in degrees
    Metres hearing;                     // how far off it hears a foe's loud shot
    Metres footsteps;                   // and a foe who runs
    bool sees_riders = false;

    static constexpr std::string_view label = "perception";
    static constexpr auto fields() {
        using T = Perception;
        return field_list(field("detect", &T::detect).range(0_m, 500_m), field("lose", &T::lose).range(0_m, 1000_m),
                          field("memory", &T::memory).not_negative(), field("hostile", &T::hostile),
                          field("target", &T::target).traced_as("target"), field("known", &T::known).working(),
                          field("seen_at", &T::seen_at).working(), field("sees_target", &T::sees_target).read_only(),
                          field("grudges", &T::grudges).working(),
                          field("field_of_view", &T::field_of_view).range(0_x, 360_x),
                          field("hearing", &T::hearing).range(0_m, 1000_m),
                          field("footsteps", &T::footsteps).range(0_m, 500_m), field("sees_riders", &T::sees_riders));
    }
};

// Whom the entity in that slot is tracking, if they live and have a body. Else nobody.
EntityId target_of(const World& world, Slot slot);

// Whether the one in `slot` is awake, and has the other within its range and its field of view, and in sight.
bool notices(const World& world, Slot slot, Slot other);

void register_perception(Registry& registry);

}  // namespace borough
