#include "sim/mechanics/body_scan.hpp"

namespace borough {

std::vector<Slot> bodies_within(Columns<const Body> bodies, Point at, Metres reach) {
    const std::span positions(bodies[&Body::position], bodies.size());
    // Places to the west wrap round to the highest numbers, so one comparison rules out nearly all.
    const uint32_t west = static_cast<uint32_t>(at.x.raw) - static_cast<uint32_t>(reach.raw);
    const uint32_t width = 2 * static_cast<uint32_t>(reach.raw);
    std::vector<Slot> found;
    for (const Point& position : positions) {
        if (static_cast<uint32_t>(position.x.raw) - west > width || !within(position, at, reach)) continue;
        const auto slot = static_cast<Slot>(&position - positions.data());
        if (bodies.has(slot)) found.push_back(slot);
    }
    return found;
}

}  // namespace borough
