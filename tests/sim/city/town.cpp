#include "tests/sim/city/town.hpp"

#include "content/scenario/scenario.hpp"
#include "sim/city/city.hpp"
#include "sim/city/tasks.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/state/value_text.hpp"
#include "sim/world/appearance.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough::test {
namespace {

const Registry& town_registry() {
    static const Registry registry = city_registry();
    return registry;
}

scenario::Loaded load_town(const std::string& text, uint64_t seed, uint32_t tick_rate, const Executor& executor,
                           std::shared_ptr<const Map> map = nullptr) {
    scenario::LoadRequest request;
    request.baked = std::move(map);
    request.path = "town.toml";
    request.text = (text.starts_with("map") ? "" : "map = \"open\"\n") + text;
    request.seed = seed;
    request.settings = {"tick_rate=" + std::to_string(tick_rate)};
    return scenario::load_scenario(town_registry(), request, executor);
}

std::string listed(const std::vector<scenario::Diagnostic>& diagnostics) {
    std::string lines;
    for (const scenario::Diagnostic& diagnostic : diagnostics)
        lines += diagnostic.where() + ": " + diagnostic.message + "\n";
    return lines;
}

std::string pair_text(double x, double y) { return "[" + std::to_string(x) + ", " + std::to_string(y) + "]"; }

}  // namespace

const std::string u_shaped_building =
    "[[building]]\npoints = [[0, -10], [12, -10], [12, 10], [0, 10], [0, 8], [10, 8], [10, -8], [0, -8]]\n";
const std::string footbridge =
    "footpath = [{ points = [[-30, 0], [0, 0]] }, { points = [[0, 0], [80, 0]], level = 1 }]\n";
const std::string long_street = "[[street]]\npoints = [[-150, 0], [150, 0]]\n";

Town::Town(const std::string& scenario, uint64_t seed, uint32_t tick_rate, const Executor& executor) {
    scenario::Loaded loaded = load_town(scenario, seed, tick_rate, executor);
    REQUIRE_MESSAGE(loaded.mistakes.empty(), listed(loaded.mistakes));
    world_ = std::move(loaded.world);
    setup_ = std::move(loaded.setup);
}

Town::Town(std::shared_ptr<const Map> map, const std::string& scenario, uint64_t seed, uint32_t tick_rate) {
    scenario::Loaded loaded = load_town(scenario, seed, tick_rate, World::serial(), std::move(map));
    REQUIRE_MESSAGE(loaded.mistakes.empty(), listed(loaded.mistakes));
    world_ = std::move(loaded.world);
    setup_ = std::move(loaded.setup);
}

void Town::order(std::string name, std::vector<Argument> arguments) {
    inputs_.commands.push_back({std::move(name), std::move(arguments)});
}

std::string Town::join(uint32_t player, double x, double y) {
    inputs_.commands.push_back(join_command(player, "someone"));
    tick();
    std::string name = entity_text(world_->table<Player>()[&Player::entity][player_row(*world_, player)]);
    order("place", {{"entity", name}, {"at", at(x, y)}});
    tick();
    return name;
}

void Town::hold(const PlayerInput& input, uint32_t pressed) {
    std::erase_if(held_, [&](const PlayerInput& other) { return other.player == input.player; });
    held_.push_back(input);
    inputs_.players = held_;
    inputs_.players.back().buttons |= pressed;
}

void Town::tick() {
    add_events(setup_, world_->tick() + 1, inputs_);
    step(*world_, inputs_);
    inputs_ = {{}, held_};
    for (const Act& act : world_->acts()) acts_.emplace_back(time(), act);
}

void Town::save_and_load() {
    Bytes bytes;
    save(*world_, bytes);
    world_ = load(town_registry(), world_->shared_map(), bytes, world_->executor()).or_throw();
}

void Town::run(double seconds, FunctionRef<void()> after_each_tick) {
    run_until(seconds, [&] {
        if (after_each_tick) after_each_tick();
        return false;
    });
}

bool Town::run_until(double seconds, FunctionRef<bool()> done) {
    for (long left = std::lround(seconds * world_->tick_rate()); left > 0; --left) {
        tick();
        if (done()) return true;
    }
    return false;
}

bool Town::finishes(const std::string& name, double seconds) {
    const size_t done = acts<TaskDone>(name).size();
    return run_until(seconds, [&] { return acts<TaskDone>(name).size() > done; });
}

std::vector<EntityId> Town::all_of(std::string_view prefab) const {
    const Index<Prefab> wanted = find_prefab(*world_, prefab).or_throw();
    const Columns<const Body> bodies = world_->table<Body>();
    std::vector<EntityId> found;
    for (Slot slot = 0; slot < bodies.size(); ++slot) {
        if (bodies.has(slot) && !bodies[&Body::indoors][slot] &&
            world_->table<SlotState>()[&SlotState::prefab][slot] == wanted)
            found.push_back(world_->id_of(slot));
    }
    return found;
}

EntityId Town::id(std::string_view name) const { return world_->find(name).or_throw(); }

std::string Town::activity(std::string_view name) const {
    static const Appearances appearances(town_registry());
    std::vector<Appearance> shown;
    appearances.collect(*world_, shown);
    return std::string(appearances.activities()[shown[id(name).slot].activity]);
}

double Town::health(std::string_view name) const { return real(get<Health>(name).points); }

std::string Town::refusals() const {
    std::string lines;
    for (const Happening<Refused>& refusal : acts<Refused>()) lines += std::string(refusal.what.reason.view()) + "\n";
    return lines;
}

Surface Town::surface(std::string_view name) const {
    return surface_at(world_->map(), position(name), get<Body>(name).level);
}

std::string mistakes_in(const std::string& scenario, std::shared_ptr<const Map> map) {
    return listed(load_town(scenario, 1, 30, World::serial(), std::move(map)).mistakes);
}

std::string entity(const std::string& prefab, const std::string& name, double x, double y, std::string keys) {
    std::replace(keys.begin(), keys.end(), ';', '\n');
    return "[[entity]]\nprefab = \"" + prefab + "\"\nname = \"" + name + "\"\nat = " + pair_text(x, y) + "\n" + keys +
           "\n";
}

std::string empty_car(const std::string& name, double x, double y, const std::string& keys) {
    return entity("car", name, x, y, "without = \"driver\";" + keys);
}

std::string street_grid() {
    std::string text = "[[signal]]\nat = [0, 0]\n";
    for (const char* n : {"-100", "0", "100"}) {
        const std::string at = n;
        text.append("[[street]]\npoints = [[-100, ").append(at).append("], [100, ").append(at).append("]]\n");
        text.append("[[street]]\npoints = [[").append(at).append(", -100], [").append(at).append(", 100]]\n");
    }
    return text;
}

std::string dog_and_walker(double x, double y) {
    return entity("dog_walker", "walker", x, y) + entity("dog", "rex", x - 1, y, "owner = \"walker\"");
}

std::string wall(double x1, double y1, double x2, double y2) {
    return "[[wall]]\nfrom = " + pair_text(x1, y1) + "\nto = " + pair_text(x2, y2) + "\n";
}

}  // namespace borough::test
