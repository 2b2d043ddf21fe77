#pragma once

// Turns a script into one that counts its steps, keeps no state and computes the same everywhere. Every line keeps
// its number. What it adds are calls of the functions in operators.cpp.

#include <optional>
#include <string>
#include <vector>

#include "sim/state/field_types.hpp"

namespace borough::lua {

inline constexpr size_t max_text_bytes = 16'384;

// The chunk that rewrite() gives takes these, in this order, and returns the script as a function.
inline constexpr auto operator_names =
    names("_B_step", "_B_write", "_B_global", "_B_loading", "_B_upvalue", "_B_length", "_B_power", "_B_join");

struct Mention {
    std::string name;
    uint32_t line;
};

// Such as `world:run("blast", { at = at })`.
struct WorldCall {
    Mention method;
    std::vector<std::optional<std::string>> texts;  // of the arguments that are plain text in quotes
    std::vector<Mention> keys;                      // of the last argument, if that is a table written out
    std::vector<Mention> fields;                    // that are used of a variable which holds the row that it gives
};

// The names that a script uses, as far as its text shows them.
struct Mentions {
    std::vector<Mention> globals;
    std::vector<std::pair<std::string, Mention>> members;  // of a global, as in `game.system`
    std::vector<WorldCall> world_calls;
};

struct Rewritten {
    std::string source;
    Mentions mentions;
    std::optional<Mention> refusal;  // why it cannot be run
};

// The source must be one that Lua's own parser has accepted, which also bounds its nesting.
Rewritten rewrite(std::string_view source);

}  // namespace borough::lua
