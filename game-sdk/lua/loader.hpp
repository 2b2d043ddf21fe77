#pragma once

#include "game-sdk/src/game_definition.hpp"

namespace borough::lua {

// For errors and for print(). It is called on the thread that steps a world.
using ScriptLog = std::function<void(bool is_error, const std::string& line)>;

// Each of these registries takes scripts in Lua. The game must outlive the first.
Registry registry_of(const game::Access::GameDefinition& game, ScriptLog log);
// The city alone.
Registry stock_registry(ScriptLog log);

}  // namespace borough::lua
