#include "tools/replay/conduct.hpp"

#include <cmath>

#include "sim/mechanics/players.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/serving.hpp"
#include "tools/output/json.hpp"
#include "tools/trace/trace.hpp"

namespace borough {
namespace {

std::vector<std::string> button_names(const Registry& registry, uint32_t buttons) {
    std::vector<GameButton> known{{"jump", button_jump},     {"fire", button_fire}, {"brake", button_brake},
                                  {"enter", button_enter},   {"ride", button_ride}, {"talk", button_talk},
                                  {"search", button_search}, {"wake", button_wake}, {"knock_out", button_knock_out}};
    known.insert(known.end(), registry.buttons().begin(), registry.buttons().end());
    std::vector<std::string> held;
    for (; buttons != 0; buttons &= buttons - 1) {
        const int place = std::countr_zero(buttons);
        const auto found =
            std::find_if(known.begin(), known.end(), [&](const GameButton& b) { return b.bit == 1U << place; });
        held.push_back(found != known.end() ? found->name : "bit " + std::to_string(place));
    }
    return held;
}

Json in_unit(Unit unit, int64_t raw) {
    std::string text;
    append_number(text, unit, raw, 3);
    return Json::raw(text);
}

// Calls visit(field's name, entity).
void for_each_named_entity(const Act& act, FunctionRef<void(std::string_view, EntityId)> visit) {
    visit("by", act.by);
    for (const FieldInfo& field : act.type->fields) {
        if (field.unit != Unit::entity || field.size() != sizeof(EntityId)) continue;
        EntityId entity;
        std::memcpy(static_cast<void*>(&entity), act.details.data() + field.offset, sizeof entity);
        visit(field.name, entity);
    }
}

}  // namespace

std::string input_line(const World& world, const Timeline& timeline, Tick tick, const PlayerInput& input) {
    const Columns<const Weapon> weapons = world.table<Weapon>();
    const double seen = input.seen_tick + input.seen_fraction / 256.0;
    JsonObject line;
    line.set("time", timeline.utc(tick)).set("tick", tick).set("player", input.player).set("sequence", input.sequence);
    line.set("seen_tick", seen).set("behind_ms", std::llround((tick - seen) * 1000 / world.tick_rate()));
    line.set("direction", in_unit(Unit::angle, input.direction.raw)).set("pace", input.pace);
    line.set("aim", in_unit(Unit::angle, input.aim.raw)).set("buttons", button_names(world.registry(), input.buttons));
    line.set("weapon", input.weapon < weapons.size() ? Json(weapons[&Weapon::name][input.weapon].view()) : Json());
    line.set("aim_distance", in_unit(Unit::metres, (aim_distance_step * input.aim_distance).raw));
    return line.set("throttle", input.throttle).set("steering", input.steering).text() + '\n';
}

void Cast::update(const World& world) {
    before_.swap(now_);
    now_.clear();
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) {
        const Player player = players.get(row);
        now_.push_back({player.entity, player.id, player.name, player.account});
    }
}

const Cast::Member* Cast::find(EntityId entity) const {
    for (const std::vector<Member>* members : {&now_, &before_}) {
        for (const Member& member : *members) {
            if (entity && member.entity == entity) return &member;
        }
    }
    return nullptr;
}

std::vector<const Cast::Member*> Cast::involved_in(const Act& act) const {
    std::vector<const Member*> involved;
    for_each_named_entity(act, [&](std::string_view, EntityId entity) {
        if (const Member* member = find(entity)) involved.push_back(member);
    });
    return involved;
}

std::string act_line(const World& world, const Timeline& timeline, const Cast& cast, size_t index) {
    const Act& act = world.acts()[index];
    std::string line = R"({"time": ")" + timeline.utc(world.tick()) + R"(", )";
    append_act_members(line, world, act);
    JsonObject players;
    for_each_named_entity(act, [&](std::string_view role, EntityId entity) {
        const Cast::Member* member = cast.find(entity);
        if (member == nullptr) return;
        JsonObject player;
        player.set("id", member->id).set("name", member->name.view());
        players.set(role, player.set("account", member->account.empty() ? Json() : Json(member->account.view())));
    });
    line += R"(, "players": )" + players.text();
    if (const std::string id = act_id(world, index); !id.empty()) line += R"(, "act_id": )" + Json(id).text();
    return line + "}\n";
}

}  // namespace borough
