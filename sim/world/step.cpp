#include "sim/world/step.hpp"

#include <map>
#include <set>
#include <utility>

#include "sim/world/prefabs.hpp"
#include "sim/world/suggestions.hpp"

namespace borough {
namespace {

void run_command(CommandCall& call, std::initializer_list<CommandUse> allowed) {
    const auto is_allowed = [allowed](const CommandInfo& info) {
        return std::count(allowed.begin(), allowed.end(), info.use) > 0;
    };
    const CommandInfo* found = call.world.registry().find_command(call.command.name);
    if (found != nullptr && is_allowed(*found)) return found->run(call);
    std::vector<std::string_view> known;
    for (const CommandInfo& info : call.world.registry().commands()) {
        if (is_allowed(info)) known.push_back(info.name);
    }
    call.report("do", unknown_name_error("command", call.command.name, known));
}

// What the command must keep its order in, such as one route. Empty if nothing.
std::string sequence_of(const Registry& registry, const Command& command) {
    for (const std::string& key : registry.ordering_keys()) {
        const Value* named = command.find(key);
        if (named != nullptr && !named->texts.empty()) return key + '=' + as_keyword(named->texts[0]);
    }
    return {};
}

// Commands that fail are tried again for as long as others succeed, which lets them name what comes later.
class SetUpCommands {
public:
    SetUpCommands(World& world, const std::vector<Command>& commands) : world_(world), commands_(commands) {
        for (size_t index = 0; index < commands.size(); ++index) waiting_.insert(waiting_.end(), index);
    }

    std::vector<SetupProblem> apply() {
        // When keeping order leads no further, a round without it finds the mistakes of those that were held up.
        while (try_waiting(false)) {
            for (bool progress = true; progress;) progress = try_waiting(true);
            for (const auto& [name, index] : std::exchange(asleep_, {})) waiting_.insert(index);
        }
        return std::move(problems_);
    }

private:
    // Tries each waiting command once. False if none succeeded.
    bool try_waiting(bool in_order) {
        problems_.clear();
        std::set<std::string> held_up;
        bool some_succeeded = false;
        for (auto next = waiting_.begin(); next != waiting_.end();) {
            const size_t index = *next;
            const std::string sequence = in_order ? sequence_of(world_.registry(), commands_[index]) : "";
            if (!held_up.contains(sequence) && try_command(index)) {
                some_succeeded = true;
                wake_those_who_name(commands_[index]);
                next = waiting_.erase(next);
            } else if (in_order && sequence.empty() && problems_.back().problem.cause) {
                asleep_.emplace(as_keyword(problems_.back().problem.cause->name), index);
                next = waiting_.erase(next);
            } else {
                if (!sequence.empty()) held_up.insert(sequence);
                ++next;
            }
        }
        return some_succeeded;
    }

    bool try_command(size_t index) {
        CommandCall call{world_, commands_[index]};
        run_command(call, {CommandUse::any, CommandUse::set_up});
        for (Problem& problem : call.problems)
            problems_.push_back({SetupProblem::In::command, index, std::move(problem)});
        return call.problems.empty();
    }

    void wake_those_who_name(const Command& done) {
        const Value* name = asleep_.empty() ? nullptr : done.find("name");
        if (name == nullptr || name->texts.empty()) return;
        const auto [first, last] = asleep_.equal_range(as_keyword(name->texts[0]));
        for (auto woken = first; woken != last; ++woken) waiting_.insert(woken->second);
        asleep_.erase(first, last);
    }

    World& world_;
    const std::vector<Command>& commands_;
    std::set<size_t> waiting_;
    // By the name that each lacks. Or a chain of entities that each name the next would try them all for each link.
    std::multimap<std::string, size_t> asleep_;
    std::vector<SetupProblem> problems_;
};

std::vector<SetupProblem> apply_set_up_commands(World& world, const std::vector<Command>& commands) {
    expect_prefabs(world, commands);
    return SetUpCommands(world, commands).apply();
}

// Gives the names of all that the set-up and its events spawn.
ExpectedNames check_events(World& world, const Setup& setup, std::vector<SetupProblem>& problems) {
    ExpectedNames expected_names;
    for (const Command& command : setup.commands) expect_spawned(command, expected_names);
    for (size_t index = 0; index < setup.events.size(); ++index) {
        for (Problem& problem : check_command(world, setup.events[index].command, expected_names)) {
            problems.push_back({SetupProblem::In::event, index, std::move(problem)});
        }
        expect_spawned(setup.events[index].command, expected_names);
    }
    return expected_names;
}

std::vector<SetupProblem> with_suggestions(const World& world, std::vector<SetupProblem> problems,
                                           const ExpectedNames& expected_names) {
    std::vector<Problem> plain;
    plain.reserve(problems.size());
    for (const SetupProblem& found : problems) plain.push_back(found.problem);
    Suggestions suggestions(world, plain, expected_names);
    for (SetupProblem& found : problems) suggestions.add_to(found.problem);
    return problems;
}

}  // namespace

std::vector<SetupProblem> set_up(World& world, const Setup& setup) {
    const FieldInfo& rate = *schema_of<Clock>().find("tick_rate");
    Clock clock{.seed = setup.seed};
    if (const Status set = assign(rate, setup.tick_rate, reinterpret_cast<uint8_t*>(&clock.tick_rate)); !set) {
        return {{.problem = {"tick_rate", "tick_rate " + set.error().message}}};
    }
    world.table<Clock>().set(0, clock);

    std::vector<SetupProblem> problems = apply_set_up_commands(world, world.registry().set_up_commands());
    for (auto& [in, index, problem] : problems) {
        in = SetupProblem::In::world;
        if (const std::string& source = world.registry().source_of(index); !source.empty())
            problem.message.insert(0, source + ": ");
    }
    if (!problems.empty()) return with_suggestions(world, std::move(problems), {});

    problems = apply_set_up_commands(world, setup.commands);
    for (const auto& hook : world.registry().set_up_hooks()) {
        if (const auto done = hook(world); !done) problems.push_back({.problem = done.error()});
    }
    const ExpectedNames expected_names = check_events(world, setup, problems);
    return with_suggestions(world, std::move(problems), expected_names);
}

void step(World& world, const TickInputs& inputs, FunctionRef<void(size_t system)> after_system) {
    world.begin_tick(inputs);
    const std::vector<SystemInfo>& systems = world.registry().systems();
    for (size_t i = 0; i < systems.size(); ++i) {
        systems[i].run(world);
        if (after_system) after_system(i);
    }
}

void expect_spawned(const Command& command, ExpectedNames& expected_names) {
    const Value* name = same_keyword(command.name, "spawn") ? command.find("name") : nullptr;
    if (name != nullptr && !name->texts.empty()) expected_names.insert(name->texts[0]);
}

std::vector<Problem> check_command(World& world, const Command& command, const ExpectedNames& expected_names) {
    CommandCall call{world, command, &expected_names};
    run_command(call, {CommandUse::any});
    return std::move(call.problems);
}

std::vector<Problem> run_command_now(World& world, const Command& command) {
    CommandCall call{world, command};
    run_command(call, {CommandUse::any});
    return std::move(call.problems);
}

void apply_commands(World& world) {
    for (const Command& command : world.inputs().commands) {
        CommandCall call{world, command};
        run_command(call, {CommandUse::any, CommandUse::host});
        if (call.problems.empty()) continue;
        const Value* named = command.find("entity");
        const Result<EntityId> by = world.find(named != nullptr && !named->texts.empty() ? named->texts[0] : "");
        world.refuse(by ? *by : EntityId{}, {}, call.problems[0].message);
    }
}

}  // namespace borough
