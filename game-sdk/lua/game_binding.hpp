#pragma once

#include "game-sdk/lua/built_ins.hpp"
#include "game-sdk/lua/schemas.hpp"
#include "game-sdk/src/game_definition.hpp"

namespace borough::lua {

// A program's game, and what scripts add to it through the global `game`.
struct ScriptedGame {
    ScriptedGame(const game::Access::GameDefinition& program, const ScriptLog& log);

    Machine machine;
    Schemas schemas;
    game::Game game;
    std::vector<KeptComponent> kept;
    uint32_t version = 1;
};

}  // namespace borough::lua
