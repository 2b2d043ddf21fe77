#pragma once

#include "protocol/messages/extras.hpp"
#include "sim/world/world.hpp"

namespace borough {

// What a client needs to pose the entity, beyond its record. All zero for most.
Animation animation_of(const World& world, EntityId entity);

}  // namespace borough
