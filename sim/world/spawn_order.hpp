#pragma once

#include "sim/world/blueprint.hpp"

namespace borough {

// For Registry::on(), when `spawn` has read its keys and before the entity is made. It may only be a check.
struct SpawnOrder {
    CommandCall& call;
    Blueprint& blueprint;
    bool placed;
    const Argument* elevation;  // null unless it was given; it is no component's field

    static constexpr std::string_view label = "spawn_order";
};

}  // namespace borough
