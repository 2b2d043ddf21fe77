#include "game-sdk/src/game_definition.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/audiences.hpp"
#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/player_events.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/world/upgrade.hpp"

namespace borough::game {
namespace {

constexpr uint32_t own_buttons = 16;

template <class R, class... Rest>
std::function<R(SimWorld&, Rest...)> for_sim(std::function<R(World&, Rest...)> run) {
    return [run = std::move(run)](SimWorld& inner, Rest... rest) {
        World world = Access::world(inner);
        return run(world, rest...);
    };
}

borough::Stage sim_stage(Stage stage) {
    using S = borough::Stage;
    return std::array{S::sense, S::decide, S::move, S::react, S::upkeep}.at(static_cast<size_t>(stage));
}

template <class HookEvent>
Access::GameDefinition::Step player_event_step(std::function<void(World&, const Player&)> run) {
    return [run = for_sim(std::move(run))](Registry& registry) {
        registry.on<HookEvent>([run](SimWorld& inner, HookEvent& event) { run(inner, public_player(event.player)); });
    };
}

Access::GameDefinition::Step set_up_step(std::string_view name, const Arguments& keys) {
    return [command = Command{full_name(NameKind::command, name), sim_arguments(keys)}](Registry& registry) {
        registry.set_up_command(command);
    };
}

}  // namespace

Game::Game(std::string name, uint32_t rules_version)
    : Game(std::move(name), rules_version,
           {"pedestrians", "dogs", "traffic", "line_patrol", "route_patrol", "enemies"}) {}

Game::Game(std::string name, uint32_t rules_version, std::vector<std::string> features)
    : definition_(
          std::make_unique<GameDefinition>(GameDefinition{{std::move(name), rules_version}, std::move(features)})) {}

Game::~Game() = default;
Game::Game(Game&& other) noexcept = default;
Game& Game::operator=(Game&& other) noexcept = default;

void Game::add_component(const Schema& type) {
    definition_->tables.push_back({&type, Storage::packed, 0, max_entities});
}

void Game::add_table(const Schema& type, uint32_t min_rows, uint32_t max_rows) {
    definition_->tables.push_back({&type, Storage::rows, min_rows, max_rows});
}

void Game::add_act(const Schema& type) { definition_->acts.push_back(&type); }

void Game::add_command(const Schema& type, std::function<Status(World&, const void*)> apply) {
    definition_->steps.emplace_back([&type, apply = for_sim(std::move(apply))](Registry& registry) {
        const bool displaces = registry.has_later_built_in(NameKind::command, type.name);
        check_new_name("command", type.name, !displaces && registry.find_command(type.name) != nullptr);
        check_fields(type);
        registry.command(std::string(type.name), CommandUse::any, [&type, apply](CommandCall& call) {
            Bytes arguments = type.defaults;
            if (call.bind(type, arguments.data()) && call.should_apply())
                call.report(apply(call.world, arguments.data()));
        });
    });
}

void Game::prefab(std::string name, Arguments keys) {
    definition_->steps.emplace_back([name = std::move(name), keys = std::move(keys)](Registry& registry) {
        registry.prefab(name, sim_arguments(keys));
    });
}

void Game::weapon(const std::string& name, Arguments keys) {
    keys.push_back({"name", name});
    definition_->steps.push_back(set_up_step("weapon", keys));
}

void Game::ability(const std::string& name, Arguments keys) {
    keys.push_back({"name", name});
    definition_->steps.push_back(set_up_step("ability", keys));
}

void Game::expose(const std::string& field, Audience audience) {
    definition_->steps.push_back(set_up_step("expose", {{"field", field}, {"to", name_of(audience)}}));
}

void Game::system(Stage stage, std::string name, System run) {
    definition_->systems.push_back(name);
    definition_->steps.emplace_back([stage, name = std::move(name), run = for_sim(std::move(run))](Registry& registry) {
        check_new_name("system", name, false);
        registry.system(sim_stage(stage), name, run);
    });
}

void Game::system_before(std::string other, std::string name, System run) {
    add_beside(std::move(other), std::move(name), std::move(run), false);
}

void Game::system_after(std::string other, std::string name, System run) {
    add_beside(std::move(other), std::move(name), std::move(run), true);
}

void Game::add_beside(std::string other, std::string name, System run, bool after) {
    definition_->steps.emplace_back([other = std::move(other), name, run = for_sim(std::move(run)), after,
                                     own = definition_->systems](Registry& registry) {
        check_system_named(other, own);
        check_new_name("system", name, false);
        if (after) return registry.system_after(other, name, run);
        registry.system_before(other, name, run);
    });
    definition_->systems.push_back(std::move(name));
}

void Game::replace_system(std::string other, System run) {
    definition_->steps.emplace_back(
        [other = std::move(other), run = for_sim(std::move(run)), own = definition_->systems](Registry& registry) {
            check_system_named(other, own);
            registry.replace_system(other, run);
        });
}

void Game::add_mind(std::string name, const Schema& type, std::function<void(World&, EntityId)> think) {
    const std::string outranked_by = std::exchange(definition_->last_mind, name);
    system_after(outranked_by, std::move(name), [&type, think = std::move(think)](World& world) {
        const uint32_t period = decision_ticks(Access::inner(world));
        for (const EntityId entity : Access::owners(world, type)) {
            if (world.claim(entity) && (world.tick() + entity.slot) % period == 0) think(world, entity);
        }
    });
}

void Game::action(uint32_t button, std::string name, std::function<Status(World&, const Press&)> perform) {
    definition_->steps.emplace_back([button, name = std::move(name),
                                     perform = for_sim(std::move(perform))](Registry& registry) {
        if (button >= own_buttons) throw BadInput("the action " + in_quotes(name) + " needs a button from 0 to 15");
        const uint32_t bit = first_game_button << button;
        for (const GameButton& other : registry.buttons()) {
            if (other.bit == bit)
                throw BadInput(in_quotes(other.name) + " and " + in_quotes(name) + " have one button");
        }
        const auto is_it = [&name](const GameButton& other) { return other.name == name; };
        check_new_name("action", name, std::any_of(registry.buttons().begin(), registry.buttons().end(), is_it));
        registry.button(name, bit);
        registry.on<GameButtonsPressed>([bit, perform](SimWorld& inner, GameButtonsPressed& press) {
            if ((press.pressed & bit) == 0) return;
            const Player player = public_player(press.player);
            const Status done = perform(inner, {player, press.input.aim, aim_distance_step * press.input.aim_distance});
            if (!done) inner.refuse(player.entity, Access::world(inner).pose(player.entity).at, done.error().message);
        });
    });
}

void Game::on_set_up(std::function<Status(World&)> run) {
    definition_->steps.emplace_back([run = for_sim(std::move(run))](Registry& registry) { registry.on_set_up(run); });
}

void Game::on_upgrade(std::function<Status(World&, uint32_t)> run) {
    definition_->steps.emplace_back(
        [run = for_sim(std::move(run)), name = definition_->rules.name](Registry& registry) {
            registry.on<Upgrading>([run, name](SimWorld& inner, Upgrading& event) {
                if (event.verdict) event.verdict = run(inner, version_in(event.old_rules, name));
            });
        });
}

void Game::on_joining(std::function<Status(World&, Joining&)> choose) {
    definition_->steps.emplace_back([choose = for_sim(std::move(choose))](Registry& registry) {
        registry.on<PlayerJoining>([choose](SimWorld& inner, PlayerJoining& event) {
            if (!event.verdict) return;
            Joining joining = Access::joining(event.data);
            joining.player = public_player(event.player);
            joining.prefab = event.prefab;
            for (const auto& [key, value] : event.arguments) joining.arguments.push_back({key, value});
            event.verdict = choose(inner, joining);
            event.prefab = joining.prefab;
            event.arguments = sim_arguments(joining.arguments);
        });
    });
}

void Game::on_join(std::function<void(World&, const Player&)> run) {
    definition_->steps.push_back(player_event_step<PlayerJoined>(std::move(run)));
}

void Game::on_leave(std::function<void(World&, const Player&)> run) {
    definition_->steps.push_back(player_event_step<PlayerLeaving>(std::move(run)));
}

void Game::on_damage(std::function<void(World&, Damage&)> judge) {
    definition_->steps.emplace_back([judge = std::move(judge)](Registry& registry) {
        registry.on<Harming>([judge](SimWorld& inner, Harming& harming) {
            // The weapons and crashes that led here are in the midst of reading the sim's tables.
            World world = Access::world(inner, true);
            Damage damage{harming.hit.target, harming.by, std::string(harming.hit.weapon.view()), harming.hit.damage,
                          harming.vetoed};
            judge(world, damage);
            harming.hit.damage = std::clamp(damage.amount, 0_x, 16000_x);
            harming.vetoed = damage.vetoed;
        });
    });
}

void Game::on_attack(std::function<Status(World&, const Attack&)> judge) {
    definition_->steps.emplace_back([judge = std::move(judge)](Registry& registry) {
        registry.on<Attacking>([judge](SimWorld& inner, Attacking& event) {
            World world = Access::world(inner, true);
            if (event.verdict)
                event.verdict = judge(world, {event.by, std::string(event.weapon.name.view()), event.target});
        });
    });
}

void Game::on_ability(std::function<Status(World&, EntityId, std::string_view)> judge) {
    definition_->steps.emplace_back([judge = std::move(judge)](Registry& registry) {
        registry.on<UsingAbility>([judge](SimWorld& inner, UsingAbility& event) {
            World world = Access::world(inner, true);
            if (event.verdict) event.verdict = judge(world, event.entity, event.name);
        });
    });
}

void Game::on_act(std::string name, std::function<void(World&, const Act&)> react) {
    definition_->reactions.push_back({std::move(name), std::move(react)});
}

void Game::option(std::string usage, std::string help, std::string& target) {
    definition_->options.push_back({std::move(usage), std::move(help), &target});
}

void Game::host(std::function<Status(Host&)> open) { definition_->hosts.push_back(std::move(open)); }

}  // namespace borough::game
