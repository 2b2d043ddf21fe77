#pragma once

// What players asked for and what came of it, as lines of JSON.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"
#include "tools/replay/timeline.hpp"

namespace borough {

// `world` is any world of the recording, for the names of weapons and buttons.
std::string input_line(const World& world, const Timeline& timeline, Tick tick, const PlayerInput& input);

// The players of a tick by their entities, those who left in it included.
class Cast {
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

// Of world.acts()[index].
std::string act_line(const World& world, const Timeline& timeline, const Cast& cast, size_t index);

}  // namespace borough
