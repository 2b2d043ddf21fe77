#pragma once

// "Did you mean", for the names of a world's entities, prefabs, weapons and routes. There may be a million of them, so
// a look-up that fails suggests nothing. Whoever shows the error to a person adds that, and never in a tick.

#include <map>
#include <set>

#include "sim/world/command_call.hpp"

namespace borough {

// Of different names, in one report.
inline constexpr size_t max_suggestions = 200;

// `unknown WHAT "typed"`, for a name that the table of that label lacks.
Error unknown_in_table(std::string_view label, std::string_view what, std::string_view typed);

class Suggestions {
public:
    // Copies the names that the problems could have meant, so that any thread may do the rest.
    Suggestions(const World& world, std::span<const Problem> problems, const ExpectedNames& expected_names = {});

    // Adds the nearest name to the message of one of those problems, if it is about such a name.
    void add_to(Problem& problem);

private:
    std::map<std::string, std::vector<std::string>> known_;  // by the table's label
    std::map<std::pair<std::string, std::string>, std::string> made_;
};

// For one error by itself.
Error with_suggestion(const World& world, const Error& error);

}  // namespace borough
