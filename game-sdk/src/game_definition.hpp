#pragma once

// What a Game was told, kept until a registry is made of it so that the order of its calls matters little.

#include "game-sdk/src/access.hpp"

namespace borough::game {

struct Game::GameDefinition {
    using Step = std::function<void(Registry&)>;

    struct Reaction {
        std::string act;
        std::function<void(World&, const Act&)> react;
    };
    struct Option {
        std::string usage;
        std::string help;
        std::string* target;
    };

    Rules rules;
    std::vector<std::string> features;
    std::vector<TableInfo> tables;
    std::vector<const Schema*> acts;
    std::vector<Step> steps;
    std::vector<std::string> systems;  // the game's own
    std::string last_mind = "tasks";
    std::vector<Reaction> reactions;
    std::vector<Option> options;
    std::vector<std::function<Status(Host&)>> hosts;
    bool is_stock = false;  // Borough's own program, which has no rules but the city's until scripts add some

    // Throws BadInput for the first mistake. Tests give `more_built_ins` to stand in for a later release.
    Registry registry(FunctionRef<void(Registry&)> more_built_ins = {}) const;
};

// Throws unless a game may give the name to something new.
void check_new_name(std::string_view what, std::string_view name, bool is_taken);
void check_state(const std::vector<TableInfo>& tables, const std::vector<const Schema*>& acts);
void check_fields(const Schema& type);
// Throws unless it is the game's own system, or a built-in one whose name is promised.
void check_system_named(std::string_view name, const std::vector<std::string>& own);

}  // namespace borough::game
