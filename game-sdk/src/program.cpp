#include "game-sdk/src/door.hpp"
#include "game-sdk/src/recipe.hpp"

namespace borough::game {

int run_program(const Game& game, int argc, const char* const* argv) {
    const Access::Recipe& recipe = Access::recipe(game);
    cli::Program program;
    program.make_registry = [&recipe] { return recipe.registry(); };
    program.declare = [&recipe](cli::Options& options) {
        for (const auto& option : recipe.options) options.text(option.usage, *option.target, option.help);
    };
    if (!recipe.hosts.empty())
        program.open_door = [&recipe](const Registry& registry) { return open_door(registry, recipe.hosts); };
    return cli::run_program(program, argc, argv);
}

}  // namespace borough::game
