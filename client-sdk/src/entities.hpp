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

    void clear();
};

// Sets what the Welcome says of a prefab and an activity.
void name_entity(Entity& entity, uint16_t prefab, uint8_t activity, const WorldInfo& world);

// These leave out the fields. The first is as it was last told.
Entity latest_entity(const SeenEntity& seen, const ReceivedView& view, const WorldInfo& world);
// At a moment between ticks. Past its last sighting it goes straight on, for a short while.
Entity entity_at(double tick, const SeenEntity& seen, const ReceivedView& view, const WorldInfo& world);

// Sets the entity's motion to `share` of the way from one to the other.
void place_between(Entity& entity, const Motion& from, const Motion& to, double share);

inline constexpr double longest_extrapolation_seconds = 0.25;
// A step longer than this is a jump from one place to another, and is not smoothed.
inline constexpr float longest_smooth_metres = 3;

}  // namespace borough::sdk
