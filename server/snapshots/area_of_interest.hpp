#pragma once

#include "sim/mechanics/body.hpp"
#include "sim/world/world.hpp"

namespace borough {

// What one client may be told of.
struct AreaOfInterest {
    Point centre;
    Metres reach;
    EntityId own;
    EntityId vehicle;  // that it is in

    bool sees(Point at) const { return within(centre, at, reach); }
    bool sees(const World& world, EntityId entity) const {
        if (!world.has<Body>(entity)) return false;
        const Columns<const Body> bodies = world.table<Body>();
        return entity == own || (!bodies[&Body::indoors][entity.slot] && sees(bodies[&Body::position][entity.slot]));
    }
};

}  // namespace borough
