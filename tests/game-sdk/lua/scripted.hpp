#pragma once

#include <doctest/doctest.h>

#include "content/scenario/scenario.hpp"
#include "game-sdk/lua/machine.hpp"
#include "sim/world/step.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {

inline bool says(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

// A world on bare ground, with `rules.lua` and any other files.
class Scripted {
public:
    using Files = std::map<std::string, std::string>;

    explicit Scripted(const std::string& rules, const std::string& scenario = "", const Files& files = {}) {
        folder.write("rules.lua", rules);
        for (const auto& [name, text] : files) folder.write(name, text);
        loaded = scenario::load_scenario(
            program, {.path = folder / "a.toml", .text = "map = 'open'\nscripts = ['rules.lua']\n" + scenario});
        for (const scenario::Diagnostic& mistake : loaded.mistakes)
            mistakes += mistake.where().substr(folder.path().string().size() + 1) + ": " + mistake.message + "\n";
    }

    World& world() {
        REQUIRE_MESSAGE(loaded.world.has_value(), mistakes);
        return *loaded.world;
    }
    // Gives the messages of the ticks' `script_error` acts.
    std::string run(uint32_t ticks = 1, const std::vector<Command>& commands = {}) {
        std::string errors;
        for (uint32_t i = 0; i < ticks; ++i) {
            inputs = {i == 0 ? commands : std::vector<Command>{}};
            step(world(), inputs);
            for (const Act& act : world().acts()) {
                if (const auto error = act.as<lua::ScriptError>()) errors += error->message.view();
            }
        }
        return errors;
    }

    ScratchDir folder;
    std::vector<std::string> log;
    Registry program = lua::stock_registry([this](bool, const std::string& line) { log.push_back(line); });
    scenario::Loaded loaded;
    TickInputs inputs;
    std::string mistakes;
};

// `top` is on line 1, and `body` on line 2.
inline std::string in_system(const std::string& body, const std::string& top = "") {
    return top + " game.system('upkeep', 'trial', function(world)\n" + body + "\nend)";
}

inline std::string error_of(const std::string& body, const std::string& top = "") {
    Scripted scripted(in_system(body, top));
    return scripted.loaded.world ? scripted.run() : scripted.mistakes;
}

}  // namespace borough::test
