#include "sim/world/suggestions.hpp"

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {
namespace {

std::vector<std::string> names_in(const World& world, const ErrorCause& unknown) {
    const Registry& registry = world.registry();
    const Table& table = world.tables()[registry.index_of(*registry.find_labelled(unknown.table))];
    std::vector<std::string> known;
    known.reserve(table.size());
    for (uint32_t row = 0; row < table.size(); ++row) {
        std::string_view name = table.key_of(row);
        if (unknown.what == "prefab") name = registry.shown_name(NameKind::prefab, name);
        if (unknown.what == "weapon") name = registry.shown_name(NameKind::weapon, name);
        known.emplace_back(name);
    }
    return known;
}

}  // namespace

Error unknown_in_table(std::string_view label, std::string_view what, std::string_view typed) {
    return error_of({.kind = ErrorCause::Kind::unknown_name,
                     .name = std::string(typed),
                     .what = std::string(what),
                     .table = std::string(label)},
                    unknown_name(what, typed, {}));
}

Suggestions::Suggestions(const World& world, std::span<const Problem> problems, const ExpectedNames& expected_names) {
    for (const Problem& problem : problems) {
        if (!problem.cause || problem.cause->table.empty() || known_.contains(problem.cause->table)) continue;
        std::vector<std::string>& known = known_[problem.cause->table] = names_in(world, *problem.cause);
        if (problem.cause->table == Named::label)
            known.insert(known.end(), expected_names.begin(), expected_names.end());
    }
}

void Suggestions::add_to(Problem& problem) {
    const auto known = problem.cause ? known_.find(problem.cause->table) : known_.end();
    if (known == known_.end()) return;
    const std::pair wanted(problem.cause->table, problem.cause->name);
    if (made_.size() < max_suggestions && !made_.contains(wanted)) {
        const std::vector<std::string_view> names(known->second.begin(), known->second.end());
        made_[wanted] = suggestion_of(nearest_name(wanted.second, names));
    }
    if (const auto made = made_.find(wanted); made != made_.end()) problem.message += made->second;
}

Error with_suggestion(const World& world, const Error& error) {
    Problem problem{{}, error.message, error.cause};
    Suggestions(world, {&problem, 1}).add_to(problem);
    return {problem.message, problem.cause};
}

}  // namespace borough
