#pragma once

// Between the public types and the sim's own, which have the same names one namespace further out.

#include "borough/game.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/registry.hpp"

namespace borough::scenario {
struct LoadRequest;
}

namespace borough::game {

class Sandbox;

using SimWorld = borough::World;

std::vector<borough::Argument> sim_arguments(const Arguments& arguments);
Player public_player(const borough::Player& player);

// Neighbours and claims are made early in each tick. Commands and joins come even earlier, and must not read those of
// the tick before, which a world that was just loaded does not have.
void note_neighbours_made(SimWorld& world);
void make_neighbours_if_stale(const SimWorld& world);

// The game's actions, the world's abilities and then the built-in buttons.
void for_each_button(const SimWorld& world, FunctionRef<void(std::string_view, uint32_t bit)> visit);
// Throws unless it is one of those.
uint32_t button_named(const SimWorld& world, std::string_view name);

struct hidden::Access {
    static World world(SimWorld& inner, bool is_settled = false) { return {&inner, is_settled}; }
    static SimWorld& inner(const World& world) { return *static_cast<SimWorld*>(world.inner_); }
    static std::vector<EntityId> owners(const World& world, const Schema& type) { return world.owners(type); }
    static bool is_settled(const World& world) { return world.is_settled_; }
    static bool load(const World& world, const Schema& type, EntityId entity, void* out) {
        return world.load(type, entity, out);
    }
    static Cell cell(const World& world, EntityId entity, std::string_view field) { return world.cell(entity, field); }
    static void emit(World& world, const Schema& type, const void* act, EntityId by, std::optional<Point> at) {
        world.emit_act(type, act, by, at);
    }

    static const Schema& type_of(const Act& act) { return *act.type_; }
    static const uint8_t* details_of(const Act& act) { return act.details_.data(); }
    static Act act(const borough::Act& inner) {
        Act act;
        act.type_ = inner.type;
        act.by_ = inner.by;
        act.at_ = inner.at;
        act.details_ = inner.details;
        return act;
    }
    static Joining joining(const std::vector<borough::Argument>& data) {
        Joining joining;
        joining.data_ = &data;
        return joining;
    }
    static const std::vector<borough::Argument>& data_of(const Joining& joining) {
        return *static_cast<const std::vector<borough::Argument>*>(joining.data_);
    }
    static Admission admission(std::function<void(const Arguments&, const std::string*)> answer) {
        Admission admission;
        admission.answer_ = std::move(answer);
        return admission;
    }

    using GameDefinition = Game::GameDefinition;
    static const GameDefinition& definition(const Game& game) { return *game.definition_; }
    static GameDefinition& definition(Game& game) { return *game.definition_; }
    static void add_command(Game& game, const Schema& type, std::function<Status(World&, const void*)> apply) {
        game.add_command(type, std::move(apply));
    }
    static void add_mind(Game& game, std::string name, const Schema& type,
                         std::function<void(World&, EntityId)> think) {
        game.add_mind(std::move(name), type, std::move(think));
    }

    static std::unique_ptr<Sandbox> sandbox(const Registry& program, const scenario::LoadRequest& request);

    using SharedHost = Host::Shared;
    static Host host(std::shared_ptr<SharedHost> shared) {
        Host host;
        host.shared_ = std::move(shared);
        return host;
    }
};

using hidden::Access;

}  // namespace borough::game
