#include "sim/world/upgrade.hpp"

#include "sim/world/checkpoint.hpp"
#include "sim/world/scripts.hpp"
#include "sim/world/step.hpp"
#include "sim/world/suggestions.hpp"
#include "sim/world/upgrade_steps.hpp"

namespace borough {
namespace {

using LineKind = UpgradeReport::Kind;

constexpr size_t max_names_listed = 20;

Status compare_rules(const Registry& registry, std::span<const Rules> stored, UpgradeReport& report) {
    for (const Rules& old : stored) {
        const auto own = std::ranges::find(registry.rules(), old.name, &Rules::name);
        if (own == registry.rules().end()) {
            const std::string named = old.name + " " + std::to_string(old.version);
            report.add(LineKind::loss, "the rules " + in_quotes(named) + " no longer apply");
        } else if (own->version < old.version) {
            return Error{"it has version " + std::to_string(old.version) + " of the rules of " + in_quotes(old.name) +
                         ", and this build has the older version " + std::to_string(own->version)};
        } else if (own->version > old.version) {
            report.add(LineKind::change, "the rules of " + in_quotes(old.name) + " go from version " +
                                             std::to_string(old.version) + " to " + std::to_string(own->version));
        }
    }
    for (const Rules& own : registry.rules()) {
        if (std::ranges::count(stored, own.name, &Rules::name) == 0)
            report.add(LineKind::change, "the rules of " + in_quotes(own.name) + " now apply");
    }
    return {};
}

// One slip in a script that is being edited must not cost every player's progress.
Status check_kept_data(const Registry& registry, const Archive& stored) {
    for (const StoredTable& table : stored.tables) {
        if (!table.name.starts_with(kept_prefix) || table.rows == 0 || registry.find_table(table.name) != nullptr)
            continue;
        const std::string component(table.name.substr(kept_prefix.size()));
        if (registry.forgets_kept(component)) continue;
        return Error{"it keeps " + in_quotes(component) + " for " + std::to_string(table.rows) +
                     " accounts, and the scripts no longer do. To drop that data, add game.forget(" +
                     in_quotes(component) + ")"};
    }
    return {};
}

bool is_spawn(const Command& command) { return same_keyword(command.name, "spawn"); }

void compare_entities(const Setup& old, const Setup& next, UpgradeReport& report) {
    const auto spawns_of = [](const Setup& setup) {
        std::vector<Command> spawns;
        std::ranges::copy_if(setup.commands, std::back_inserter(spawns), is_spawn);
        return spawns;
    };
    if (spawns_of(old) != spawns_of(next))
        report.add(LineKind::remark, "the scenario's entities have changed, but they are only placed in a new world");
}

void compare_events(const Setup& old, const Setup& next, Tick now, UpgradeReport& report) {
    const auto split = [now](const Setup& setup) {
        const std::span events(setup.events);
        const auto past = std::ranges::count_if(events, [now](const Event& event) { return event.tick <= now; });
        return std::pair(events.first(past), events.subspan(past));
    };
    const auto [old_past, old_future] = split(old);
    const auto [past, future] = split(next);
    if (!std::ranges::equal(old_future, future)) {
        report.add(LineKind::change, "the events to come are the new scenario's " + std::to_string(future.size()) +
                                         ", in place of " + std::to_string(old_future.size()));
    }
    if (!past.empty() && !std::ranges::equal(old_past, past)) {
        report.add(LineKind::remark,
                   "the scenario's events up to tick " + std::to_string(now) + " have changed, but they are past");
    }
}

// Ticks are counted, and chance is drawn, as they were.
Setup setup_for(const Setup& scenario, const Setup& old, UpgradeReport& report) {
    if (scenario.tick_rate != old.tick_rate)
        report.add(LineKind::remark, "the world keeps its tick rate of " + std::to_string(old.tick_rate) +
                                         ", which is not the scenario's");
    if (scenario.seed != old.seed)
        report.add(LineKind::remark,
                   "the world keeps its seed of " + std::to_string(old.seed) + ", which is not the scenario's");
    return {old.seed, old.tick_rate, scenario.commands, scenario.events};
}

// The world has its entities already, and the routes that it was set up with.
bool is_already_applied(const Command& command, const Setup& old) {
    const bool adds_point = same_keyword(command.name, "route_add");
    return is_spawn(command) || (adds_point && std::ranges::count(old.commands, command) != 0);
}

Status set_up_content(World& fresh, const Setup& old, const Setup& next, Tick now, UpgradeReport& report) {
    for (const auto& [in, index, problem] : set_up(fresh, next)) {
        // A recording from tick 0 is verified from its set-up, so that must be faultless.
        const bool matters = now == 0 || in == SetupProblem::In::world ||
                             (in == SetupProblem::In::command && !is_already_applied(next.commands[index], old));
        if (matters) return with_suggestion(fresh, {problem.message, problem.cause});
        if (in == SetupProblem::In::event && next.events[index].tick > now) {
            report.add(LineKind::remark, "an event of tick " + std::to_string(next.events[index].tick) +
                                             " may be refused: " + problem.message);
        }
    }
    return {};
}

Status take_content(World& world, const StoredWorld& stored, ContentArriving content) {
    const Result<Archive> defaults = Archive::parse(stored.defaults);
    if (!stored.defaults.empty() && !defaults) return Error{"its defaults do not load: " + defaults.error().message};
    take_tuning(world, content, defaults ? &*defaults : nullptr);
    take_prefabs(world, content);
    world.registry().consult(world, content);
    return content.verdict;
}

// It is saved and loaded afterwards, so that it goes on exactly as a replay of its first checkpoint does.
Result<World> run_upgrade_hooks(World& world, std::span<const Rules> old_rules) {
    Upgrading upgrading{old_rules};
    world.registry().consult(world, upgrading);
    if (!upgrading.verdict) return Error{"on_upgrade failed: " + upgrading.verdict.error().message};
    Bytes saved;
    save(world, saved);
    return load(world.registry(), world.shared_map(), saved, world.executor());
}

}  // namespace

void UpgradeReport::add_names(Kind kind, const std::string& what, const std::vector<std::string>& names) {
    if (names.empty()) return;
    const size_t listed = std::min(names.size(), max_names_listed);
    std::string text = what + ": ";
    for (size_t i = 0; i < listed; ++i) text += (i == 0 ? "" : ", ") + in_quotes(names[i]);
    if (listed < names.size()) text += " and " + std::to_string(names.size() - listed) + " more";
    add(kind, std::move(text));
}

bool UpgradeReport::has_changes() const {
    return std::ranges::any_of(lines_, [](const Line& line) { return line.kind != Kind::remark; });
}

void take_table(World& world, ContentArriving& content, const Schema& schema, const std::string& what) {
    const auto cells_of = [](const Table& table) {
        Bytes cells;
        table.for_each_column(
            [&](const FieldInfo&, ByteView some) { cells.insert(cells.end(), some.begin(), some.end()); });
        return cells;
    };
    Table& table = *world.find_table(schema);
    const Table& fresh = *content.fresh.find_table(schema);
    if (cells_of(table) == cells_of(fresh)) return;
    content.report.add(LineKind::change, what + " have changed");
    table.resize(fresh.size());
    Bytes object = schema.defaults;
    for (uint32_t row = 0; row < fresh.size(); ++row) {
        fresh.read_row(row, object.data());
        table.write_row(row, object.data());
    }
}

uint32_t version_in(std::span<const Rules> rules, std::string_view name) {
    const auto found = std::ranges::find(rules, name, &Rules::name);
    return found != rules.end() ? found->version : 0;
}

Result<UpgradedWorld> upgrade(const Registry& program, const StoredWorld& stored, const Setup* scenario,
                              const Executor& executor) {
    const auto scripted = registry_for(program, scenario != nullptr ? *scenario : stored.setup);
    if (!scripted) return scripted.error();
    const Registry& registry = **scripted;
    UpgradeReport report;
    if (const Status newer = compare_rules(registry, stored.rules, report); !newer) return newer.error();
    const Result<Archive> archive = Archive::parse(stored.state);
    if (!archive) return archive.error();
    if (const Status kept = check_kept_data(registry, *archive); !kept && has_scripts(stored.setup))
        return kept.error();
    const Result<Bytes> state = migrate_state(registry, *archive, report);
    if (!state) return state.error();
    Result<World> world = load(registry, stored.map, *state, executor);
    if (!world) return world.error();
    const Tick now = world->tick();

    Setup old = stored.setup;
    migrate_keys(registry, *archive, old);
    Setup setup = scenario != nullptr ? setup_for(*scenario, old, report) : old;
    if (setup != old) report.add(LineKind::change, "the scenario has changed");
    World fresh(registry, stored.map, executor);
    if (const Status made = set_up_content(fresh, old, setup, now, report); !made) {
        return Error{scenario != nullptr
                         ? "the scenario does not suit it: " + made.error().message
                         : "its own scenario does not suit this build, so give a new one: " + made.error().message};
    }
    // Nothing has happened in it yet.
    if (now == 0) return UpgradedWorld{std::move(fresh), std::move(setup), std::move(report)};

    compare_entities(old, setup, report);
    compare_events(old, setup, now, report);
    if (const Status taken = take_content(*world, stored, {fresh, old, setup, report.has_changes(), report}); !taken)
        return taken.error();
    if (report.has_changes()) world = run_upgrade_hooks(*world, stored.rules);
    if (!world) return world.error();
    return UpgradedWorld{std::move(*world), std::move(setup), std::move(report)};
}

}  // namespace borough
