#pragma once

// Snapshot records as the public API shows them.

#include "borough/client.hpp"
#include "client-sdk/src/fields.hpp"
#include "protocol/snapshot/received_view.hpp"

namespace borough::sdk {

// The entities of one moment, with what they point into.
struct RenderState {
    std::vector<Entity> entities;
    FieldStore fields;
    Entity hidden_self;  // while the player is indoors or in a car
    const Entity* self = nullptr;
    const Entity* vehicle = nullptr;
    std::vector<Entity> occupants;
    std::vector<Entity> revealed;
    std::optional<StaminaStatus> stamina;
    std::vector<AbilityStatus> abilities;
    std::vector<HeldWeapon> arsenal;
    std::deque<std::string> names;  // of the abilities

    void clear();
};

// An entity's motion at two ticks, and how far it has come from one to the other.
struct Stride {
    Motion from;
    Motion to;
    double share = 0;
    std::optional<Motion> last_told;  // if the two are extrapolated from it
};

inline Motion motion_at(const Record& record, Tick tick, Seconds dt) {
    return {record.position_at(tick, dt), record.velocity(), record.height_metres(), {}, record.angle(), record.level};
}

// Sets its id, its usual seed, and what the Welcome says of a prefab and an activity.
void name_entity(Entity& entity, EntityId id, uint16_t prefab, uint8_t activity, const WorldInfo& world);

// These set all but the entity's fields and its motion, which they return. The first is as it was last told.
Stride describe_latest(Entity& entity, const SeenEntity& seen, const ReceivedView& view, const WorldInfo& world);
// At a moment between ticks. Past its last sighting it goes straight on, for a short while.
Stride describe_at(Entity& entity, double tick, const SeenEntity& seen, const ReceivedView& view,
                   const WorldInfo& world);

// Sets the entity's motion, as on a flat map.
void place_along(Entity& entity, const Stride& stride);

inline constexpr double longest_extrapolation_seconds = 0.25;
// A step longer than this is a jump from one place to another, and is not smoothed.
inline constexpr float longest_smooth_metres = 3;

}  // namespace borough::sdk
