#pragma once

#include <functional>
#include <memory>
#include <set>

#include "sim/core/rules.hpp"
#include "sim/state/columns.hpp"
#include "sim/world/built_in_names.hpp"
#include "sim/world/command_call.hpp"

namespace borough {

// Systems run by stage, and within a stage in the order of registration.
enum class Stage : uint8_t {
    sense,   // indexes where everybody is
    decide,  // writes intents and controls, never positions
    move,    // the only stage that moves things
    react,   // sees the new positions
    upkeep,  // adds and removes entities
};

using SetUpHook = std::function<Result<void, Problem>(World&)>;

struct SystemInfo {
    Stage stage;
    std::string name;
    std::function<void(World&)> run;
};

struct TableInfo {
    const Schema* schema;  // under the name that it goes by
    Storage storage;
    uint32_t min_rows;
    uint32_t max_rows;
    std::vector<std::string_view> needs;  // other components that its entity always has
    bool dormant = false;                 // of a feature that was left out, so scenarios and commands do not know it
    RowKey key;
    // The registry sets these three.
    const Schema* declared = nullptr;  // its struct's own schema
    bool built_in = false;
    std::string stored_name;  // in checkpoints and prefabs: the same whichever name it goes by

    bool is_single() const { return min_rows == 1 && max_rows == 1; }
};

enum class CommandUse : uint8_t {
    any,     // events, operators and game code
    set_up,  // only in Setup::commands
    host,    // only from the server itself, such as a join
};

struct CommandInfo {
    std::string name;
    CommandUse use;
    std::function<void(CommandCall&)> run;
};

// A key of `spawn` that stands for a component's field, as `at` does for `body.position`.
struct Shorthand {
    std::string key;
    std::string field;
};

struct Spawning {
    World& world;
    EntityId entity;
    bool placed;  // false until the spawner or a hook has chosen a position
};

struct SpawnHook {
    std::string_view component;
    std::function<Status(Spawning&)> run;  // an error undoes the spawn
};

// A say in something that is about to happen, such as damage or a join. `event` is the label of its struct.
struct Hook {
    std::string_view event;
    std::function<void(World&, void*)> run;
};

// One of a game's own buttons.
struct GameButton {
    std::string name;
    uint32_t bit;
};

struct LoadedScripts;
using ScriptLoader = std::function<LoadedScripts(const std::vector<std::string>& entries,
                                                 FunctionRef<Result<std::string>(const std::string& name)> read)>;

// What a world is made of. The built-in city fills it through the same calls as a game does.
// It must not change while its worlds live. It must outlive them too, unless a shared pointer owns it.
class Registry : public std::enable_shared_from_this<Registry> {
public:
    // Starts with the tables and commands that every world has.
    Registry();

    // What `register_them` adds is built in, and what is added otherwise is a game's own: see built_in_names.hpp.
    // Within it, plain names mean built-ins, whatever a game has declared.
    void add_built_ins(FunctionRef<void(Registry&)> register_them) { add_as(true, register_them); }
    // For a game's own that must come in the midst of those.
    void add_own(FunctionRef<void(Registry&)> register_them) { add_as(false, register_them); }

    template <class T, class... Needs>
    void component(Storage storage = Storage::packed) {
        add_table({&schema_of<T>(), storage, 0, max_entities, {Needs::label...}, false, row_key_of<T>()});
    }
    // A table that belongs to the world.
    template <class T>
    void table(uint32_t max_rows) {
        add_table({&schema_of<T>(), Storage::rows, 0, max_rows, {}, false, row_key_of<T>()});
    }
    // A table of exactly one row. Scenarios set its fields under its label, such as "tuning.dog".
    template <class T>
    void single() {
        add_table({&schema_of<T>(), Storage::rows, 1, 1, {}});
    }
    template <class T>
    void act() {
        add_act(schema_of<T>());
    }
    // T lists the arguments. `apply` changes nothing when it returns an error.
    template <class T>
    void command(Status (*apply)(World&, const T&), CommandUse use = CommandUse::any) {
        command(std::string(T::label), use, [apply](CommandCall& call) {
            T arguments;
            if (call.bind(schema_of<T>(), &arguments) && call.should_apply()) call.report(apply(call.world, arguments));
        });
    }
    // For a command whose keys are not a fixed list.
    void command(std::string name, CommandUse use, std::function<void(CommandCall&)> run);

    void system(Stage stage, std::string name, std::function<void(World&)> run);
    // These three throw BadInput if no system has the name `other`. The first two go right beside it, in its stage.
    void system_before(std::string_view other, std::string name, std::function<void(World&)> run);
    void system_after(std::string_view other, std::string name, std::function<void(World&)> run);
    void replace_system(std::string_view other, std::function<void(World&)> run);
    // Makes `run` the last part of a system that is already registered.
    void extend_system(size_t system, std::function<void(World&)> run);
    // The arguments are those of a scenario's [prefab.NAME].
    void prefab(std::string_view name, std::vector<Argument> arguments);
    // Applies ahead of every scenario's own set-up: the place for built-in data, such as weapons.
    void set_up_command(Command command);
    void shorthand(std::string key, const std::string& field);
    void rules(std::string name, uint32_t version) { rules_.push_back({std::move(name), version}); }
    void button(std::string name, uint32_t bit) { buttons_.push_back({std::move(name), bit}); }
    // Set-up commands that have to wait, as for an entity, keep their order if they give this key the same text.
    void keep_order_by(std::string key) { ordering_keys_.push_back(std::move(key)); }
    // Leaves a feature out. Only its tables are kept, empty, so that other features can still ask about them.
    void leave_out(FunctionRef<void(Registry&)> register_feature);

    // Runs when an entity with the component has been made. Hooks that were registered later run first, so that the
    // most particular component chooses the place.
    template <class T>
    void on_spawn(std::function<Status(Spawning&)> run) {
        spawn_hooks_.insert(spawn_hooks_.begin(), {T::label, std::move(run)});
    }
    // Runs once, after the set-up's commands: the place to add a first crowd. A problem's key is a scenario's.
    void on_set_up(SetUpHook run) { set_up_hooks_.push_back(std::move(run)); }
    // For a hook whose errors are all about one key, or about the scenario as a whole.
    void on_set_up(std::function<Status(World&)> run, std::string key = {});
    // Hooks run in serial code, in the order of registration, and each sees what the earlier ones changed.
    template <class HookEvent>
    void on(std::function<void(World&, HookEvent&)> run) {
        hooks_.push_back({HookEvent::label, [run = std::move(run)](World& world, void* event) {
                              run(world, *static_cast<HookEvent*>(event));
                          }});
    }
    template <class HookEvent>
    void consult(World& world, HookEvent& event) const {
        for (const Hook& hook : hooks_) {
            if (hook.event == HookEvent::label) hook.run(world, &event);
        }
    }

    // Scripts: see scripts.hpp.
    void allow_scripts(std::shared_ptr<const ScriptLoader> loader) { script_loader_ = std::move(loader); }
    const ScriptLoader* script_loader() const { return script_loader_.get(); }
    const Registry& unscripted() const { return unscripted_ != nullptr ? *unscripted_ : *this; }
    // Changes this registry and each that scripts make of it. An error waits, as scripts may add what is lacking.
    void amend(std::function<Status(Registry&)> change);
    Status check_amendments() const { return unamended_; }
    Status derive_from(const Registry& program);
    void forget_kept(std::string component) { forgotten_.insert(std::move(component)); }
    bool forgets_kept(const std::string& component) const { return forgotten_.contains(component); }
    // Such as "rules.lua:12", for mistakes in the set-up commands that are added from now on.
    void set_source(std::string source) { source_ = std::move(source); }
    const std::string& source_of(size_t set_up_command) const { return set_up_sources_[set_up_command]; }

    const std::vector<TableInfo>& tables() const { return tables_; }
    const std::vector<SystemInfo>& systems() const { return systems_; }
    const std::vector<CommandInfo>& commands() const { return commands_; }
    const std::vector<const Schema*>& acts() const { return acts_; }
    const std::vector<Command>& set_up_commands() const { return set_up_commands_; }
    const std::vector<Shorthand>& shorthands() const { return shorthands_; }
    const std::vector<Rules>& rules() const { return rules_; }
    const std::vector<GameButton>& buttons() const { return buttons_; }
    const std::vector<std::string>& ordering_keys() const { return ordering_keys_; }
    const std::vector<SpawnHook>& spawn_hooks() const { return spawn_hooks_; }
    const std::vector<SetUpHook>& set_up_hooks() const { return set_up_hooks_; }

    // By keyword. Null if there is none.
    const TableInfo* find_table(std::string_view name) const;
    const TableInfo* find_component(std::string_view name) const;
    const CommandInfo* find_command(std::string_view name) const;
    // Fails with the nearest name.
    Result<const Schema*> find_act(std::string_view name) const;
    // The table that the sim's own code means by a struct's label, even if a game's has taken the name.
    const TableInfo* find_labelled(std::string_view label) const;
    // A full name as the plain one, if its built-in goes by that. Any other name as it is.
    std::string_view shown_name(NameKind kind, std::string_view name) const;
    // The schema of an act, under the name that it goes by.
    const Schema* shown_act(const Schema* declared) const {
        for (const auto& renamed : renamed_acts_) {
            if (renamed->declared == declared) return &renamed->schema;
        }
        return declared;
    }
    // Whether a built-in from after 0.1 has this plain name, and nothing in the registry has displaced it.
    bool has_later_built_in(NameKind kind, std::string_view plain) const {
        return later_names_.contains({kind, as_keyword(plain)});
    }
    bool is_built_in(const Schema& act) const { return std::ranges::count(own_acts_, &act) == 0; }
    size_t index_of(const TableInfo& table) const { return static_cast<size_t>(&table - tables_.data()); }

    // What the templates above come down to.
    void add_table(TableInfo table);
    void add_act(const Schema& act);

private:
    // A displaced built-in's schema, under its full name.
    struct RenamedSchema {
        const Schema* declared;
        std::string name;
        Schema schema;
    };
    using RenamedSchemas = std::vector<std::shared_ptr<const RenamedSchema>>;

    void add_as(bool built_in, FunctionRef<void(Registry&)> register_them);
    template <class Item, class Displace>
    void settle_name(NameKind kind, std::vector<Item>& earlier, Item& added, Displace displace);
    static const Schema* rename(NameKind kind, const Schema* declared, RenamedSchemas& kept);
    void use_full_names(Command& command);
    size_t system_named(std::string_view name) const;
    void insert_system(size_t position, SystemInfo system);

    std::vector<TableInfo> tables_;
    std::vector<SystemInfo> systems_;
    std::vector<CommandInfo> commands_;
    std::vector<const Schema*> acts_;
    std::vector<const Schema*> own_acts_;
    std::vector<Command> set_up_commands_;
    std::vector<Shorthand> shorthands_;
    std::vector<Rules> rules_;
    std::vector<SpawnHook> spawn_hooks_;
    std::vector<SetUpHook> set_up_hooks_;
    std::vector<Hook> hooks_;
    std::vector<GameButton> buttons_;
    std::vector<std::string> ordering_keys_;
    std::set<std::string> forgotten_;
    std::string source_;
    std::vector<std::string> set_up_sources_;
    std::shared_ptr<const ScriptLoader> script_loader_;
    const Registry* unscripted_ = nullptr;
    std::vector<std::function<Status(Registry&)>> amendments_;
    Status unamended_;
    bool adding_built_ins_ = false;
    std::set<std::pair<NameKind, std::string>> later_names_;
    RenamedSchemas renamed_tables_;
    RenamedSchemas renamed_acts_;
};

}  // namespace borough
