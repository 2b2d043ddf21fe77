#include "game-sdk/lua/review.hpp"

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"
#include "sim/world/suggestions.hpp"

namespace borough::lua {
namespace {

constexpr size_t most_mistakes = 200;

enum class Referent : uint8_t { component, table, field, command, act };

struct NamingMethod {
    std::string_view method;
    size_t argument;
    Referent what;
};

constexpr std::array<NamingMethod, 15> naming_methods{{{"each", 0, Referent::component},
                                                       {"all", 0, Referent::component},
                                                       {"has", 1, Referent::component},
                                                       {"get", 1, Referent::component},
                                                       {"put", 1, Referent::component},
                                                       {"remove", 1, Referent::component},
                                                       {"edit", 1, Referent::component},
                                                       {"single", 0, Referent::table},
                                                       {"put_single", 0, Referent::table},
                                                       {"rows", 0, Referent::table},
                                                       {"put_rows", 0, Referent::table},
                                                       {"read", 1, Referent::field},
                                                       {"set", 1, Referent::field},
                                                       {"run", 0, Referent::command},
                                                       {"emit", 0, Referent::act}}};

class Reviewer {
public:
    Reviewer(Machine& machine, const Registry& registry) : machine_(machine), registry_(registry) {}

    std::vector<std::string> review() {
        for (size_t i = 0; i < machine_.files().size(); ++i) {
            file_ = machine_.files()[i].name;
            const Mentions& mentions = machine_.mentions()[i];
            for (const Mention& global : mentions.globals) check(global, [&] { find_global(global.name); });
            for (const auto& member : mentions.members)
                check(member.second, [&] { find_member(member.first, member.second.name); });
            for (const WorldCall& call : mentions.world_calls) check(call.method, [&] { review_call(call); });
        }
        return std::move(mistakes_);
    }

private:
    void check(const Mention& mention, FunctionRef<void()> find) {
        if (mistakes_.size() >= most_mistakes) return;
        const int top = lua_gettop(machine_.state());
        try {
            find();
        } catch (const BadInput& error) {
            mistakes_.push_back(file_ + ":" + std::to_string(mention.line) + ": " + error.what());
        }
        lua_settop(machine_.state(), top);
    }

    // In the table on top of the stack.
    void find_key(std::string_view what, const std::string& name) {
        const int table = lua_gettop(machine_.state());
        if (Argument(machine_, table, what, 0)[name]) return;
        std::vector<std::string_view> known;
        for (const Key& key : keys_of(machine_, table)) known.push_back(key.text);
        throw BadInput(unknown_name(what, name, known));
    }

    void find_global(const std::string& name) {
        constexpr auto withheld = names("os", "io", "debug", "package", "coroutine", "load", "loadfile", "dofile",
                                        "collectgarbage", "_G", "rawset", "rawlen", "xpcall", "warn", "_VERSION");
        lua_pushglobaltable(machine_.state());
        const bool is_defined = static_cast<bool>(Argument(machine_, lua_gettop(machine_.state()), "", 0)[name]);
        if (!is_defined && std::ranges::count(withheld, name) > 0)
            throw BadInput("scripts do not have " + in_quotes(name) + ", as they reach nothing outside the world");
        lua_pushglobaltable(machine_.state());
        find_key("global", name);
    }

    void find_member(const std::string& library, const std::string& name) {
        if (std::ranges::count(names("game", "math", "string", "table", "utf8"), library) == 0) return;
        if (lua_getglobal(machine_.state(), library.c_str()) == LUA_TTABLE) find_key("function of " + library, name);
    }

    // Null if what it names has no fields.
    const Schema* find_named(Referent what, const std::string& name) const {
        if (what == Referent::act) return registry_.find_act(name).or_throw();
        if (what == Referent::component || what == Referent::table)
            return find_table(registry_, name, what == Referent::component).schema;
        if (what == Referent::field) find_public(registry_, name).or_throw();
        if (what == Referent::field || registry_.find_command(name) != nullptr) return nullptr;
        std::vector<std::string_view> known;
        for (const CommandInfo& command : registry_.commands()) {
            if (command.use == CommandUse::any) known.push_back(command.name);
        }
        throw BadInput(unknown_name("command", name, known));
    }

    void review_call(const WorldCall& call) {
        machine_.push_methods(ObjectKind::world);
        find_key("method of the world", call.method.name);
        const auto naming = std::ranges::find(naming_methods, call.method.name, &NamingMethod::method);
        if (naming == naming_methods.end() || naming->argument >= call.texts.size()) return;
        const std::optional<std::string>& name = call.texts[naming->argument];
        // `set` also takes the shorthands of `spawn`.
        if (!name || (call.method.name == "set" && name->find('.') == std::string::npos)) return;
        const Schema* schema = find_named(naming->what, *name);
        if (schema == nullptr) return;
        for (const std::vector<Mention>* fields : {&call.fields, &call.keys}) {
            for (const Mention& field : *fields) check(field, [&] { public_field(*schema, field.name); });
        }
    }

    Machine& machine_;
    const Registry& registry_;
    std::string file_;
    std::vector<std::string> mistakes_;
};

Status review_world_call(const WorldCall& call, World& world) {
    if (call.texts.empty() || !call.texts[0]) return {};
    const std::string& name = *call.texts[0];
    if (call.method.name != "spawn" && call.method.name != "run") return {};
    Command command = call.method.name == "spawn" ? Command{"spawn", {{"prefab", name}}} : Command{name};
    // With no values, all that can be judged is whether the keys are known.
    for (const Mention& key : call.method.name == "run" ? call.keys : std::vector<Mention>{})
        command.arguments.push_back({key.name, {}});
    for (const Problem& problem : check_command(world, command)) {
        const bool is_unknown = problem.cause && problem.cause->kind == ErrorCause::Kind::unknown_name;
        const bool is_judged = is_unknown && problem.cause->what == (call.method.name == "run" ? "key" : "prefab");
        if (is_judged && name != "spawn") return with_suggestion(world, {problem.message, problem.cause});
    }
    return {};
}

}  // namespace

std::vector<std::string> review_names(Machine& machine, const Registry& registry) {
    std::vector<std::string> mistakes;
    const Status reviewed = machine.protect([&] { mistakes = Reviewer(machine, registry).review(); });
    if (!reviewed) mistakes.push_back(reviewed.error().message);
    return mistakes;
}

Status review_content(const Machine& machine, World& world) {
    for (size_t i = 0; i < machine.files().size(); ++i) {
        for (const WorldCall& call : machine.mentions()[i].world_calls) {
            if (const Status sound = review_world_call(call, world); !sound)
                return Error{machine.files()[i].name + ":" + std::to_string(call.method.line) + ": " +
                             sound.error().message};
        }
    }
    return {};
}

}  // namespace borough::lua
