#pragma once

// Putting entities on the ground of a map that has height.

#include <array>

#include "client-sdk/src/entities.hpp"
#include "sim/map/elevation.hpp"

namespace borough::sdk {

// For one entity. It keeps the ground at both ends of the last stride, so that an entity costs one search of the map
// for each tick in which it moves, whatever the frame rate.
class Grounding {
public:
    // Of an entity that has been placed along the stride, and has its footprint. Sets its elevation and tilt, and its z
    // and level so that its feet go straight from one end to the other.
    void settle(Entity& entity, Stride stride, const Map& map);

private:
    struct Stance {
        Point at;
        Level level = 0;
        Angle facing;      // of a box
        Offset half_size;  // 0 for what stays upright

        friend bool operator==(const Stance&, const Stance&) = default;
    };
    struct Ground {
        std::optional<Stance> under;
        Metres elevation;
        Tilt tilt;
    };

    Ground ground_under(const Motion& motion, Offset half_size, const Map& map) const;

    std::array<Ground, 2> ends_;
};

inline Metres elevation_of_feet(const Motion& motion, const Map& map) {
    return elevation_at(map, motion.position, motion.level) + motion.height;
}

// Moves the entity's feet up or down. One that is on the ground stays on it.
void lift(Entity& entity, float metres);

}  // namespace borough::sdk
