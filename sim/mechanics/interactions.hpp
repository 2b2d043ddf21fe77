#pragma once

// What one person can do to another who is within reach.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class How : uint8_t { talk, knock_out, search, wake };
constexpr auto choices(How) { return names("talk", "knock_out", "search", "wake"); }

// The act of each.
template <How Kind>
struct Interaction {
    EntityId target;

    static constexpr std::string_view label = choices(Kind)[static_cast<size_t>(Kind)];
    static constexpr auto fields() {
        return field_list(field("target", &Interaction::target).seen_by(Audience::everyone));
    }
};

// Stands and faces whoever spoke, unless something alarms it.
struct Listener {
    EntityId speaker;
    Tick until = 0;

    static constexpr std::string_view label = "listener";
    static constexpr auto fields() {
        return field_list(field("speaker", &Listener::speaker).working(), field("until", &Listener::until).working());
    }
};

struct InteractionTuning {
    Metres reach = 1.5_m;
    Seconds talk = 4_s;
    Seconds knock_out = 30_s;

    static constexpr std::string_view label = "tuning.interaction";
    static constexpr auto fields() {
        using T = InteractionTuning;
        return field_list(field("reach", &T::reach).range(0.5_m, 10_m), field("talk", &T::talk).range(0_s, 3600_s),
                          field("knock_out", &T::knock_out).range(0_s, 3600_s));
    }
};

// Whether it is a person who is awake and outdoors.
Status can_act(const World& world, EntityId person);

// Why it cannot be done, if it cannot.
Status can_interact(const World& world, EntityId person, EntityId target, How how);

// For serial code. It changes nothing when it fails.
Status interact(World& world, EntityId person, EntityId target, How how);

// `interact`, and the `listeners` system, which comes before every mind.
void register_interactions(Registry& registry);

}  // namespace borough
