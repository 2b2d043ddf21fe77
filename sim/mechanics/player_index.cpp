#include "sim/mechanics/player_index.hpp"

#include <cstring>

#include "sim/mechanics/players.hpp"

namespace borough {

void for_each_named_entity(const Act& act, FunctionRef<void(std::string_view, EntityId)> visit) {
    visit("by", act.by);
    for (const FieldInfo& field : act.type->fields) {
        if (field.unit != Unit::entity || field.size() != sizeof(EntityId)) continue;
        EntityId entity;
        std::memcpy(static_cast<void*>(&entity), act.details.data() + field.offset, sizeof entity);
        visit(field.name, entity);
    }
}

void PlayerIndex::update(const World& world) {
    before_.swap(now_);
    now_.clear();
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        const Player player = players.get(row);
        now_.push_back({player.entity, player.id, player.name, player.account});
    }
    std::ranges::sort(now_, {}, &Member::entity);
}

const PlayerIndex::Member* PlayerIndex::find(EntityId entity) const {
    for (const std::vector<Member>* members : {&now_, &before_}) {
        const auto found = std::ranges::lower_bound(*members, entity, {}, &Member::entity);
        if (entity && found != members->end() && found->entity == entity) return &*found;
    }
    return nullptr;
}

std::vector<const PlayerIndex::Member*> PlayerIndex::involved_in(const Act& act) const {
    std::vector<const Member*> involved;
    for_each_named_entity(act, [&](std::string_view, EntityId entity) {
        if (const Member* member = find(entity)) involved.push_back(member);
    });
    return involved;
}

}  // namespace borough
