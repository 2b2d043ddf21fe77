#pragma once

// Snapshot records as the public API shows them.

#include "borough/client.hpp"
#include "protocol/snapshot/received_view.hpp"

namespace borough::sdk {

// As it was last told.
Entity latest_entity(const SeenEntity& seen, const ReceivedView& view, const Welcome& welcome);

// At a moment between ticks. Past its last sighting it goes straight on, for a short while.
Entity entity_at(double tick, const SeenEntity& seen, const ReceivedView& view, const Welcome& welcome);

// Sets the entity's motion to `share` of the way from one to the other.
void place_between(Entity& entity, const Motion& from, const Motion& to, double share);

inline constexpr double longest_extrapolation_seconds = 0.25;
// A step longer than this is a jump from one place to another, and is not smoothed.
inline constexpr float longest_smooth_metres = 3;

}  // namespace borough::sdk
