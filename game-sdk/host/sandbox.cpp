#include "borough/sandbox.hpp"

#include "content/scenario/scenario.hpp"
#include "game-sdk/host/script_tests.hpp"
#include "game-sdk/lua/loader.hpp"
#include "server/session/arrivals.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough::game {
namespace {

scenario::Loaded load_or_throw(const Registry& registry, const scenario::LoadRequest& request) {
    scenario::Loaded loaded = scenario::load_scenario(registry, request);
    std::string mistakes;
    for (const scenario::Diagnostic& mistake : loaded.mistakes)
        mistakes += (mistakes.empty() ? "" : "\n") + mistake.where() + ": " + mistake.message;
    if (!loaded.world) throw BadInput(mistakes);
    return loaded;
}

PlayerInput sim_input(const SimWorld& world, uint32_t player, const World::Input& input) {
    const auto steps_of = [](Ratio value, Ratio lowest, Ratio highest, int32_t per_unit) {
        return shift_rounded((std::clamp(value, lowest, highest) * per_unit).raw, fraction_bits);
    };
    const uint32_t weapon = input.weapon.empty() ? 0 : weapons_of(world).find(input.weapon);
    if (weapon == no_row)
        throw BadInput(with_suggestion(world, weapons_of(world).unknown("weapon", input.weapon)).message);
    PlayerInput made{
        .player = player,
        .direction = input.direction,
        .pace = static_cast<uint8_t>(steps_of(input.pace, 0_x, 3_x, pace_walk)),
        .aim = input.aim,
        .weapon = static_cast<uint8_t>(weapon),
        .aim_distance = static_cast<uint8_t>(steps_of(input.aim_distance / aim_distance_step, 0_x, 255_x, 1)),
        .throttle = static_cast<int8_t>(steps_of(input.throttle, -1_x, 1_x, INT8_MAX)),
        .steering = static_cast<int8_t>(steps_of(input.steering, -1_x, 1_x, INT8_MAX)),
        .aim_pitch = input.aim_pitch,
        .has_pitch = input.aim_pitch != Angle{}};
    for (const std::string& button : input.buttons) made.buttons |= button_named(world, button);
    return made;
}

}  // namespace

struct Sandbox::Inside {
    Inside(Registry program, const scenario::LoadRequest& request)
        : registry(std::move(program)), loaded(load_or_throw(registry, request)), world(Access::world(*loaded.world)) {}

    void reload() {
        Bytes saved;
        save(*loaded.world, saved);
        *loaded.world = load(*loaded.registry, loaded.map, saved).or_throw();
    }

    void make_tick(Arrivals arrivals, std::vector<Act>& acts) {
        // A player's first input of a tick counts, so these give way to a press.
        for (const auto& [player, input] : held) arrivals.players.push_back(input);
        for (PlayerInput& input : arrivals.players) input.sequence = world.tick();
        arrivals.move_into(inputs, loaded.setup, world.tick() + 1);
        borough::step(*loaded.world, inputs);
        for (const Act& act : world.acts()) acts.push_back(act);
    }

    Registry registry;
    scenario::Loaded loaded;
    World world;
    TickInputs inputs;
    std::map<uint32_t, PlayerInput> held;  // by player
};

Sandbox::Sandbox(const Game& game, const std::string& scenario)
    : inside_(std::make_unique<Inside>(lua::registry_of(Access::definition(game), lua::log_from_script),
                                       scenario::LoadRequest{.path = "scenario", .text = scenario})) {}
Sandbox::Sandbox(std::unique_ptr<Inside> inside) : inside_(std::move(inside)) {}
Sandbox::~Sandbox() = default;

std::unique_ptr<Sandbox> hidden::Access::sandbox(const Registry& program, const scenario::LoadRequest& request) {
    return std::unique_ptr<Sandbox>(new Sandbox(std::make_unique<Sandbox::Inside>(program, request)));
}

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
    inside_->held.erase(player.id);
    inside_->make_tick({.leavers = {player.id}}, acts);
    return acts;
}

void Sandbox::hold(const Player& player, const World::Input& input) {
    inside_->held[player.id] = sim_input(*inside_->loaded.world, player.id, input);
}

std::vector<Act> Sandbox::press(const Player& player, std::string_view action, Angle aim) {
    const uint32_t bit = button_named(*inside_->loaded.world, action);
    const auto held = inside_->held.find(player.id);
    PlayerInput input = held != inside_->held.end() ? held->second : PlayerInput{.player = player.id};
    if (aim != Angle{}) input.aim = aim;
    std::vector<Act> acts;
    for (const uint32_t buttons : {input.buttons | bit, input.buttons & ~bit}) {
        input.buttons = buttons;
        inside_->make_tick({.players = {input}}, acts);
    }
    return acts;
}

}  // namespace borough::game
