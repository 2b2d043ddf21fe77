#pragma once

// Where a game has a say in what becomes of players: Registry::on().

#include "sim/mechanics/players.hpp"

namespace borough {

struct PlayerJoining {
    Player player;               // with no entity yet
    std::vector<Argument> data;  // what the host loaded for it
    std::string prefab = "player";
    std::vector<Argument> arguments;  // for `spawn`
    Status verdict;

    static constexpr std::string_view label = "player_joining";
};

struct PlayerJoined {
    Player player;

    static constexpr std::string_view label = "player_joined";
};

// Its entity is still there.
struct PlayerLeaving {
    Player player;

    static constexpr std::string_view label = "player_leaving";
};

// A player who is awake has pressed some of the game's own buttons.
struct GameButtonsPressed {
    Player player;
    const PlayerInput& input;
    uint32_t pressed;

    static constexpr std::string_view label = "game_buttons_pressed";
};

}  // namespace borough
