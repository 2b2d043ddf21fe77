#include "game-sdk/lua/loader.hpp"

#include "game-sdk/lua/game_binding.hpp"
#include "game-sdk/lua/review.hpp"
#include "sim/city/city.hpp"

namespace borough::lua {
namespace {

using Definition = game::Access::GameDefinition;

// Its systems and hooks point into the scripts.
struct ScriptedRegistry : Registry {
    ScriptedRegistry(Registry made, std::unique_ptr<ScriptedGame> its_scripts)
        : Registry(std::move(made)), scripts(std::move(its_scripts)) {}

    std::unique_ptr<ScriptedGame> scripts;
};

uint64_t digest_of(const std::vector<ScriptFile>& files) {
    std::string all;
    for (const ScriptFile& file : files) all.append(file.name).append(1, '\0').append(file.text).append(1, '\0');
    return name_key(all);
}

Registry make_registry(ScriptedGame& scripts, const ScriptLog& log) {
    const auto add_first = [&](Registry& registry) {
        register_script_built_ins(registry);
        registry.on_set_up(std::function<Status(World&)>(std::bind_front(review_content, std::cref(scripts.machine))));
        for (const KeptComponent& kept : scripts.kept) restore_on_join(registry, kept);
    };
    Registry registry = game::Access::definition(scripts.game).registry(add_first);
    for (const KeptComponent& kept : scripts.kept) store_in_play(registry, kept, std::bind_front(log, true));
    note_version(registry, {scripts.version, digest_of(scripts.machine.files())});
    return registry;
}

LoadedScripts load_lua(const Definition& program, const ScriptLog& log, const std::vector<std::string>& entries,
                       ReadScript read) {
    auto scripts = std::make_unique<ScriptedGame>(program, log);
    if (const Status ran = scripts->machine.load(entries, read); !ran) return {.mistakes = {ran.error().message}};
    try {
        Registry registry = make_registry(*scripts, log);
        LoadedScripts loaded{nullptr, scripts->machine.files(), review_names(scripts->machine, registry)};
        if (loaded.mistakes.empty())
            loaded.registry = std::make_shared<ScriptedRegistry>(std::move(registry), std::move(scripts));
        return loaded;
    } catch (const BadInput& error) {
        return {.mistakes = {error.what()}};
    }
}

Registry allowing_lua(Registry registry, const Definition& program, ScriptLog log) {
    registry.allow_scripts(
        std::make_shared<const ScriptLoader>(std::bind_front(load_lua, std::cref(program), std::move(log))));
    return registry;
}

}  // namespace

Registry registry_of(const Definition& game, ScriptLog log) {
    return allowing_lua(game.registry(), game, std::move(log));
}

Registry stock_registry(ScriptLog log) {
    static const Definition city = [] {
        Definition whole = game::Access::definition(game::Game("", 0));
        whole.is_stock = true;
        return whole;
    }();
    return allowing_lua(city_registry(), city, std::move(log));
}

}  // namespace borough::lua
