#include "borough/sandbox.hpp"

#include "content/scenario/scenario.hpp"
#include "game-sdk/src/game_definition.hpp"
#include "server/session/arrivals.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough::game {
namespace {

scenario::Loaded load_or_throw(const Registry& registry, const std::string& text) {
    scenario::Loaded loaded = scenario::load_scenario(registry, {.path = "scenario", .text = text});
    std::string mistakes;
    for (const scenario::Diagnostic& mistake : loaded.mistakes)
        mistakes += (mistakes.empty() ? "" : "\n") + mistake.where() + ": " + mistake.message;
    if (!loaded.world) throw BadInput(mistakes);
    return loaded;
}

}  // namespace

struct Sandbox::Inside {
    Inside(const Game& game, const std::string& text)
        : registry(Access::definition(game).registry()),
          loaded(load_or_throw(registry, text)),
          world(Access::world(*loaded.world)) {}

    void reload() {
        Bytes saved;
        save(*loaded.world, saved);
        *loaded.world = load(registry, loaded.map, saved).or_throw();
    }

    void make_tick(Arrivals arrivals, std::vector<Act>& acts) {
        arrivals.move_into(inputs, loaded.setup, world.tick() + 1);
        borough::step(*loaded.world, inputs);
        for (const Act& act : world.acts()) acts.push_back(act);
    }

    Registry registry;
    scenario::Loaded loaded;
    World world;
    TickInputs inputs;
};

Sandbox::Sandbox(const Game& game, const std::string& scenario) : inside_(std::make_unique<Inside>(game, scenario)) {}
Sandbox::~Sandbox() = default;

World& Sandbox::world() { return inside_->world; }
uint64_t Sandbox::hash() const { return hash_of(*inside_->loaded.world); }

std::vector<Act> Sandbox::step(uint32_t ticks) {
    inside_->reload();
    std::vector<Act> acts;
    for (uint32_t i = 0; i < ticks; ++i) inside_->make_tick({}, acts);
    return acts;
}

Result<Player> Sandbox::join(const std::string& name, const std::string& account, const Arguments& data) {
    const uint32_t id = last_player_id(*inside_->loaded.world) + 1;
    Arrivals arrivals;
    arrivals.add_join(join_command(id, name, account), sim_arguments(data));
    std::vector<Act> acts;
    inside_->make_tick(std::move(arrivals), acts);
    for (const Player& player : world().players()) {
        if (player.id == id) return player;
    }
    return Error{join_refusal(*inside_->loaded.world, id)->reason};
}

std::vector<Act> Sandbox::leave(const Player& player) {
    std::vector<Act> acts;
    inside_->make_tick({.leavers = {player.id}}, acts);
    return acts;
}

std::vector<Act> Sandbox::press(const Player& player, std::string_view action, Angle aim) {
    std::vector<Act> acts;
    for (const uint32_t buttons : {button_named(inside_->registry, action), 0U})
        inside_->make_tick(
            {.players = {{.player = player.id, .sequence = world().tick(), .aim = aim, .buttons = buttons}}}, acts);
    return acts;
}

}  // namespace borough::game
