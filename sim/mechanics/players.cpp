#include "sim/mechanics/players.hpp"

#include <map>

#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/player_events.hpp"
#include "sim/mechanics/player_inputs.hpp"
#include "sim/world/entity_commands.hpp"

namespace borough {
namespace {

struct Join {
    uint32_t player = 0;
    Name name;
    Credential account;
    Credential secret;

    static constexpr std::string_view label = "join";
    static constexpr auto fields() {
        return field_list(field("player", &Join::player).required(), field("name", &Join::name),
                          field("account", &Join::account), field("secret", &Join::secret));
    }
};

struct Leave {
    uint32_t player = 0;

    static constexpr std::string_view label = "leave";
    static constexpr auto fields() { return field_list(field("player", &Leave::player).required()); }
};

struct PlayerIds {
    uint32_t last = 0;

    static constexpr std::string_view label = "player_ids";
    static constexpr auto fields() { return field_list(field("last", &PlayerIds::last).working()); }
};

// Output, as acts are.
struct JoinRefusals {
    Tick tick = 0;
    std::map<uint32_t, JoinRefusal> by_player;
};

// Where the player's row is or would be.
uint32_t player_position(Columns<const Player> players, uint32_t player) {
    const uint32_t* ids = players[&Player::id];
    uint32_t low = 0;
    for (uint32_t high = players.size(); low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (ids[middle] < player) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Status join_player(World& world, const Join& join, std::vector<Argument> data, bool& is_full) {
    const Columns<Player> players = world.table<Player>();
    if (player_row(world, join.player) != no_row) return Error{"that player has already joined"};
    is_full = players.size() >= max_players;
    if (is_full) return Error{"the world has " + std::to_string(max_players) + " players, which is its limit"};
    PlayerJoining joining{{.id = join.player, .name = join.name, .account = join.account, .secret = join.secret},
                          std::move(data)};
    world.registry().consult(world, joining);
    if (!joining.verdict) return joining.verdict;
    Command spawn{"spawn", std::move(joining.arguments)};
    spawn.arguments.insert(spawn.arguments.end(), {{"prefab", joining.prefab}, {"character", {}}, {"playable", {}}});
    CommandCall spawning{world, spawn};
    PlayerJoined joined{joining.player};
    joined.player.entity = spawn_entity(spawning);
    if (!joined.player.entity) {
        const bool* alive = world.table<SlotState>()[&SlotState::alive];
        is_full = world.slot_count() == max_entities && std::count(alive, alive + max_entities, false) == 0;
        return Error{spawning.problems.front().message};
    }
    const uint32_t row = player_position(players, join.player);
    players.untyped().insert(row);
    players.set(row, joined.player);
    world.registry().consult(world, joined);
    return {};
}

// Keys that start with "data." are the game's own.
void take_join(CommandCall& call) {
    constexpr std::string_view prefix = "data.";
    Join join;
    std::vector<Argument> data;
    call.bind(schema_of<Join>(), &join, &data);
    for (Argument& argument : data) {
        if (!argument.key.starts_with(prefix)) call.report(argument.key, unknown_name_error("key", argument.key, {}));
        argument.key.erase(0, prefix.size());
    }
    if (call.checking()) return;
    // A recording has the join even if it is refused.
    retire_player_ids(call.world, join.player);
    bool is_full = false;
    if (call.should_apply()) call.report(join_player(call.world, join, std::move(data), is_full));
    if (call.problems.empty()) return;
    JoinRefusals& refusals = call.world.cache<JoinRefusals>();
    if (refusals.tick != call.world.tick()) refusals = {call.world.tick()};
    refusals.by_player[join.player] = {call.problems.front().message, is_full};
}

Status remove_player(World& world, const Leave& leave) {
    const uint32_t row = player_row(world, leave.player);
    if (row == no_row) return Error{"that player has not joined"};
    PlayerLeaving leaving{world.table<Player>().get(row)};
    world.registry().consult(world, leaving);
    // One who came with a checkpoint of 0.1 has not been counted.
    retire_player_ids(world, leave.player);
    world.destroy(leaving.player.entity);
    world.table<Player>().untyped().erase(row);
    return {};
}

}  // namespace

Command join_command(uint32_t player, std::string_view name, std::string_view account, std::string_view secret) {
    return {"join", {{"player", player}, {"name", name}, {"account", account}, {"secret", secret}}};
}

Command leave_command(uint32_t player) { return {"leave", {{"player", player}}}; }

uint32_t player_row(const World& world, uint32_t player) {
    const Columns<const Player> players = world.table<Player>();
    const uint32_t row = player_position(players, player);
    return row < players.size() && players[&Player::id][row] == player ? row : no_row;
}

uint32_t player_row_of(const World& world, EntityId entity) {
    if (!entity) return no_row;
    return world.table<Player>().find_row({reinterpret_cast<const char*>(&entity), sizeof entity});
}

bool is_controlled(const World& world, EntityId entity) { return player_row_of(world, entity) != no_row; }

uint32_t last_player_id(const World& world) {
    const Columns<const Player> players = world.table<Player>();
    const uint32_t highest_present = players.size() == 0 ? 0 : players[&Player::id][players.size() - 1];
    return std::max(world.single<PlayerIds>().last, highest_present);
}

void retire_player_ids(World& world, uint32_t up_to) {
    world.table<PlayerIds>().set(0, {std::max(last_player_id(world), up_to)});
}

const JoinRefusal* join_refusal(const World& world, uint32_t player) {
    const JoinRefusals& refusals = world.cache<JoinRefusals>();
    const auto found = refusals.by_player.find(player);
    return refusals.tick == world.tick() && found != refusals.by_player.end() ? &found->second : nullptr;
}

void register_players(Registry& registry) {
    registry.table<Player>(max_players);
    registry.single<PlayerIds>();
    registry.component<Playable, Body>();
    registry.component<AppearanceSeed>();
    register_abilities(registry);
    registry.command(std::string(Join::label), CommandUse::host, take_join);
    registry.command<Leave>(remove_player, CommandUse::host);
    registry.system(Stage::decide, "players", apply_player_inputs);
    registry.prefab("player", {{"kind", "player"},
                               {"body", {}},
                               {"character.agility", 10},
                               {"health", {}},
                               {"respawn", {}},
                               {"playable", {}}});
}

}  // namespace borough
