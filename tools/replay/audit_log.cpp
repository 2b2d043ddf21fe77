#include "tools/replay/audit_log.hpp"

#include <cmath>

#include "protocol/io/json.hpp"
#include "sim/mechanics/player_index.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/serving.hpp"
#include "tools/replay/trace.hpp"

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

std::string input_line(const World& world, const RecordingClock& clock, Tick tick, const PlayerInput& input) {
    const NamedRows<Weapon> weapons = weapons_of(world);
    const double seen = input.seen_tick + input.seen_fraction / 256.0;
    JsonObject line;
    line.set("time", clock.utc(tick)).set("tick", tick).set("player", input.player).set("sequence", input.sequence);
    line.set("seen_tick", seen).set("behind_ms", std::llround((tick - seen) * 1000 / world.tick_rate()));
    line.set("direction", in_unit(Unit::angle, input.direction.raw)).set("pace", input.pace);
    line.set("aim", in_unit(Unit::angle, input.aim.raw)).set("buttons", button_names(world.registry(), input.buttons));
    if (input.has_pitch) line.set("aim_pitch", in_unit(Unit::angle, input.aim_pitch.signed_steps()));
    line.set("weapon", input.weapon < weapons.size() ? Json(weapons.name(input.weapon)) : Json());
    line.set("aim_distance", in_unit(Unit::metres, (aim_distance_step * input.aim_distance).raw));
    return line.set("throttle", input.throttle).set("steering", input.steering).text() + '\n';
}

std::string act_line(const World& world, const RecordingClock& clock, const PlayerIndex& player_index, size_t index) {
    const Act& act = world.acts()[index];
    JsonObject line;
    set_act_members(line.set("time", clock.utc(world.tick())), world, act);
    JsonObject players;
    for_each_named_entity(act, [&](std::string_view role, EntityId entity) {
        const PlayerIndex::Member* member = player_index.find(entity);
        if (member == nullptr) return;
        JsonObject player;
        player.set("id", member->id).set("name", member->name.view());
        players.set(role, player.set("account", member->account.empty() ? Json() : Json(member->account.view())));
    });
    line.set("players", players);
    if (const std::string id = act_id(world, index); !id.empty()) line.set("act_id", id);
    return line.text() + '\n';
}

bool is_chosen(const AuditQuery& query, uint32_t player, Tick tick) {
    const auto covers = [&](const PlayerSession& session) { return session.id == player && session.covers(tick); };
    return !query.sessions || std::ranges::any_of(*query.sessions, covers);
}

// What happens as a player leaves is theirs too.
bool involves_chosen(const AuditQuery& query, const PlayerIndex& players, const Act& act, Tick tick) {
    const auto chosen = [&](const PlayerIndex::Member* member) {
        return is_chosen(query, member->id, tick) || is_chosen(query, member->id, tick - 1);
    };
    return !query.sessions || std::ranges::any_of(players.involved_in(act), chosen);
}

}  // namespace

Replayed<void> list_inputs(Recording& recording, const Registry& registry, const AuditQuery& query, PrintLine print) {
    // For the names of weapons and buttons.
    const Replayed<World> start = world_at(recording, recording.first_tick(), {registry});
    if (!start) return start.error();
    const RecordingClock clock(recording);
    return recording.for_each_tick(query.first, query.last, [&](Tick tick, const TickInputs& inputs) {
        for (const PlayerInput& input : inputs.players) {
            if (is_chosen(query, input.player, tick)) print(input_line(*start, clock, tick, input));
        }
    });
}

Replayed<void> list_acts(Recording& recording, const Playback& playback, const AuditQuery& query,
                         std::span<const std::string> kinds, PrintLine print) {
    if (Replayed<void> same = check_rules(recording, playback); !same) return same;
    Replayed<World> world = world_at(recording, query.first - 1, playback);
    if (!world) return world.error();
    const RecordingClock clock(recording);
    PlayerIndex players;
    players.update(*world);
    while (world->tick() < query.last) {
        const Replayed<uint64_t> made = replay_tick(recording, *world, query.last, playback);
        if (!made) return made.error();
        players.update(*world);
        for (size_t i = 0; i < world->acts().size(); ++i) {
            const Act& act = world->acts()[i];
            const bool is_wanted_kind = kinds.empty() || std::ranges::count(kinds, act.type->name) > 0;
            if (is_wanted_kind && involves_chosen(query, players, act, world->tick()))
                print(act_line(*world, clock, players, i));
        }
    }
    return {};
}

}  // namespace borough
