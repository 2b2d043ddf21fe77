#pragma once

// What a game adds to Borough, and its program.
//
// Rules must be a function of the world alone: no float, clock, file, global or captured variable that changes.
// A mistake in these calls, such as a name that is taken, is reported when the program starts.

#include <functional>
#include <memory>

#include "borough/host.hpp"
#include "borough/world.hpp"

namespace borough::game {

enum class Stage : uint8_t {
    sense,   // after the tick's commands, joins and leaves
    decide,  // minds write intents
    move,    // after bodies have moved
    react,   // after weapons have landed
    upkeep,  // entities come and go
};

// A player who has no entity yet.
class Joining {
public:
    Player player;
    std::string prefab = "player";
    // As for `spawn`: `at`, `facing`, `level` and fields of components. With no `at`, it starts on a pavement.
    Arguments arguments;

    // What the host gave to Admission::accept(), by field name. A field that it left out has its default.
    template <class T>
    Result<T> data() const {
        T value;
        if (const Status bound = bind(schema_of<T>(), &value); !bound) return bound.error();
        return value;
    }

private:
    friend hidden::Access;
    Status bind(const Schema& type, void* out) const;

    const void* data_ = nullptr;
};

// A hit that is about to land. Only `amount` and `vetoed` are read back.
struct Damage {
    EntityId target;
    EntityId by;
    std::string weapon;
    Ratio amount;
    bool vetoed = false;  // then nothing is hurt, shoved or put to sleep, and there is no `hit` act
};

// The press of one of the game's own buttons, by a player who is awake.
struct Press {
    Player player;
    Angle aim;
    Metres aim_distance;
};

class Game {
public:
    using System = std::function<void(World&)>;

    // An attack that is about to be made, by a player, an enemy or a command.
    struct Attack {
        EntityId by;
        std::string weapon;
        EntityId target;  // nobody if it is aimed
    };

    // With the whole city. Raise `rules_version` whenever the same inputs come to give another world.
    Game(std::string name, uint32_t rules_version);
    // With only those of "pedestrians", "dogs", "traffic", "line_patrol", "route_patrol" and "enemies", and what
    // they need.
    Game(std::string name, uint32_t rules_version, std::vector<std::string> features);
    ~Game();
    Game(Game&& other) noexcept;
    Game& operator=(Game&& other) noexcept;

    // State. It is hashed, saved, and open to scenarios, `set`, `--perturb` and `bisect`.
    template <class T>
    void component() {
        add_component(schema_of<T>());
    }
    // One row that belongs to the world. A scenario sets its fields under its label.
    template <class T>
    void single() {
        add_table(schema_of<T>(), 1, 1);
    }
    // A list that belongs to the world.
    template <class T>
    void table(uint32_t max_rows) {
        add_table(schema_of<T>(), 0, max_rows);
    }
    template <class T>
    void act() {
        static_assert(sizeof(T) <= Act::max_bytes, "an act has 128 bytes at most");
        add_act(schema_of<T>());
    }
    // For events, POST /commands, the host and World::run(). T lists the arguments.
    template <class T>
    void command(std::function<Status(World&, const T&)> apply) {
        add_command(schema_of<T>(), [apply = std::move(apply)](World& world, const void* arguments) {
            return apply(world, hidden::struct_at<T>(arguments));
        });
    }
    // The keys of a scenario's [prefab.NAME], [weapon.NAME] and [ability.NAME]. A built-in name alters that one.
    void prefab(std::string name, Arguments keys);
    void weapon(const std::string& name, Arguments keys);
    void ability(const std::string& name, Arguments keys);
    // Sends a component's field, such as "health.points", to that audience in place of its own.
    void expose(const std::string& field, Audience audience);

    // Systems. The first goes last in its stage. The others name one of the game's or a built-in one.
    void system(Stage stage, std::string name, System run);
    void system_before(std::string other, std::string name, System run);
    void system_after(std::string other, std::string name, System run);
    void replace_system(std::string other, System run);
    // A system that has the say over each entity with a T, and calls `think` for it ten times a second. Tasks and
    // the game's earlier minds outrank it, and it outranks the city's.
    template <class T>
    void mind(const std::string& name, std::function<void(World&, EntityId, T&)> think) {
        add_mind(name, schema_of<T>(), [think = std::move(think)](World& world, EntityId entity) {
            world.edit<T>(entity, [&](T& state) { think(world, entity, state); });
        });
    }
    // `button` is from 0 to 15. Clients press it as `button::first_of_game << button`. An error is told to the player
    // as a `refused` act.
    void action(uint32_t button, std::string name, std::function<Status(World&, const Press&)> perform);

    // Hooks. Those of one kind run in the order in which they were added.
    // At tick 0, after the scenario's entities. An error is a mistake in the scenario.
    void on_set_up(std::function<Status(World&)> run);
    // When a stored world is taken over by another version or with another scenario, once it has the new content.
    // `old_version` is the `rules_version` that it had. It may be rehearsed on a copy. An error refuses the upgrade.
    void on_upgrade(std::function<Status(World&, uint32_t old_version)> run);
    // Chooses what the player becomes, and where. An error refuses the join.
    void on_joining(std::function<Status(World&, Joining&)> choose);
    void on_join(std::function<void(World&, const Player&)> run);
    // The player's entity is still there.
    void on_leave(std::function<void(World&, const Player&)> run);
    // It may change the game's own state and emit acts. Commands, spawns and further hits must wait for on_act().
    void on_damage(std::function<void(World&, Damage&)> judge);
    // These two have the same limits. An error stops the attack or the ability, which then costs no ammunition or
    // stamina, and is told as a `refused` act.
    void on_attack(std::function<Status(World&, const Attack&)> judge);
    void on_ability(std::function<Status(World&, EntityId, std::string_view ability)> judge);
    // At the end of the act's tick. Acts that it gives rise to are reacted to as well, to a depth of 16.
    void on_act(std::string name, std::function<void(World&, const Act&)> react);

    // The program. An option, as in "--scores FILE", is taken by every command. `target` must outlive the game.
    void option(std::string usage, std::string help, std::string& target);
    // `open` is called when this process begins to serve, and never in a replica, a replay or `run`.
    // An error ends the program.
    void host(std::function<Status(Host&)> open);

private:
    friend hidden::Access;
    struct GameDefinition;

    void add_component(const Schema& type);
    void add_table(const Schema& type, uint32_t min_rows, uint32_t max_rows);
    void add_act(const Schema& type);
    void add_command(const Schema& type, std::function<Status(World&, const void*)> apply);
    void add_beside(std::string other, std::string name, System run, bool after);
    void add_mind(std::string name, const Schema& type, std::function<void(World&, EntityId)> think);

    std::unique_ptr<GameDefinition> definition_;
};

// Borough's whole command line, for the worlds of this game. main() returns its result.
int run_program(const Game& game, int argc, const char* const* argv);

}  // namespace borough::game
