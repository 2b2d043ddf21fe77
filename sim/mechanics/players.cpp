#include "sim/mechanics/players.hpp"

#include "sim/mechanics/body.hpp"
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

Status join_player(World& world, const Join& join, std::vector<Argument> data) {
    const Columns<Player> players = world.table<Player>();
    if (player_row(world, join.player) != no_row) return Error{"that player has already joined"};
    if (players.size() >= max_players)
        return Error{"the world has " + std::to_string(max_players) + " players, which is its limit"};
    PlayerJoining joining{{.id = join.player, .name = join.name, .account = join.account, .secret = join.secret},
                          std::move(data)};
    world.registry().consult(world, joining);
    if (!joining.verdict) return joining.verdict;
    Command spawn{"spawn", std::move(joining.arguments)};
    spawn.arguments.insert(spawn.arguments.end(), {{"prefab", joining.prefab}, {"character", {}}, {"playable", {}}});
    CommandCall spawning{world, spawn};
    PlayerJoined joined{joining.player};
    joined.player.entity = spawn_entity(spawning);
    if (!joined.player.entity) return Error{spawning.problems.front().message};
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
    if (call.should_apply()) call.report(join_player(call.world, join, std::move(data)));
}

Status remove_player(World& world, const Leave& leave) {
    const uint32_t row = player_row(world, leave.player);
    if (row == no_row) return Error{"that player has not joined"};
    PlayerLeaving leaving{world.table<Player>().get(row)};
    world.registry().consult(world, leaving);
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

bool is_controlled(const World& world, EntityId entity) {
    const Columns<const Player> players = world.table<Player>();
    const EntityId* entities = players[&Player::entity];
    return entity && std::find(entities, entities + players.size(), entity) != entities + players.size();
}

void register_players(Registry& registry) {
    registry.table<Player>(max_players);
    registry.component<Playable, Body>();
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
