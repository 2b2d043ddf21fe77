#pragma once

#include "client-sdk/src/entities.hpp"
#include "client-sdk/src/surroundings.hpp"

namespace borough::sdk {

// The player is drawn ahead of the server and others behind it, so a car that it shoves would be drawn inside it, and a
// platform that it rides would trail behind. Those are drawn in the player's own time instead, and eased in and out.
class ContactDrawing {
public:
    void advance(std::span<const NearSolid> solids, float seconds);

    // `progress` is how far the player is drawn through its newest tick.
    void shift(Entity& entity, std::span<const NearSolid> solids, double progress, const Map& map) const;

    // Those who stand on a platform that has been shifted go with it. The player is there already.
    void shift_passengers(std::span<Entity> entities, const Entity* self, std::span<const NearSolid> solids,
                          const Map& map) const;

    // What easing has left of an overlap is taken out by drawing the other car aside.
    static void keep_apart(const Entity& own_car, std::span<Entity> entities, std::span<const NearSolid> solids,
                           const Map& map);

private:
    struct Involvement {
        float weight = 0;
        float held_for = 0;  // in seconds, before it fades
        // From where it would be drawn to where it is predicted, as that was last known.
        mutable float x = 0;
        mutable float y = 0;
        mutable float facing = 0;
    };

    std::map<EntityId, Involvement> involved_;
};

}  // namespace borough::sdk
