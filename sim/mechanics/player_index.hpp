#pragma once

#include "sim/world/world.hpp"

namespace borough {

// Calls visit(field's name, entity).
void for_each_named_entity(const Act& act, FunctionRef<void(std::string_view, EntityId)> visit);

// The players of a tick by their entities, those who left in it included.
class PlayerIndex {
public:
    struct Member {
        EntityId entity;
        uint32_t id;
        Name name;
        Name account;
    };

    // Call it before the first tick and after each.
    void update(const World& world);
    // Null for anybody else.
    const Member* find(EntityId entity) const;
    // Who did it, and every other player that the act names.
    std::vector<const Member*> involved_in(const Act& act) const;

private:
    std::vector<Member> now_;
    std::vector<Member> before_;
};

}  // namespace borough
