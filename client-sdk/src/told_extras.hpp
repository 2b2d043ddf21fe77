#pragma once

#include <map>

#include "client-sdk/src/entities.hpp"

namespace borough::sdk {

// What the server has told this client alone of entities, and how that shows in what is drawn.
class ToldExtras {
public:
    explicit ToldExtras(const WorldInfo& world) : world_(&world) {}

    void set_info(const WorldInfo& world) { world_ = &world; }

    // Any bytes are safe to pass.
    void take(Tick tick, Extra extra);

    // Sets the entity's fields from these packed ones, and those of its team's that have been told.
    void set_fields(Entity& entity, ByteView packed, FieldStore& store) const;
    void animate(Entity& entity, double tick) const;
    // After its entities have been drawn. The player's own fields are in its Avatar.
    void add_occupants(RenderState& render, const ReceivedView& view, const Avatar& avatar, double tick) const;
    void add_revealed(RenderState& render) const;

private:
    struct Told {
        Bytes fields;
        Bytes team_fields;
        std::optional<Seated> seated;
        std::optional<Whereabouts> whereabouts;
        Tick placed_at = 0;
        std::optional<Animation> animation;
        Animation animation_before;
        Tick animated_at = 0;
    };

    const Told* find_told(Id id) const;

    const WorldInfo* world_;
    std::map<EntityId, Told> told_;
    Tick swept_at_ = 0;
};

}  // namespace borough::sdk
