#include "game-sdk/host/host_bridge.hpp"
#include "game-sdk/host/script_tests.hpp"
#include "game-sdk/lua/loader.hpp"
#include "tools/cli/program.hpp"

namespace borough::game {

int run_program(const Game& game, int argc, const char* const* argv) {
    const Access::GameDefinition& definition = Access::definition(game);
    cli::Program program;
    program.make_registry = [&definition] { return lua::registry_of(definition, lua::log_from_script); };
    program.declare = [&definition](cli::Options& options) {
        for (const auto& option : definition.options) options.text(option.usage, *option.target, option.help);
    };
    if (!definition.hosts.empty())
        program.open_host_bridge = [&definition](const Registry& registry) {
            return open_host_bridge(registry, definition.hosts);
        };
    return cli::run_program(program, argc, argv);
}

}  // namespace borough::game
