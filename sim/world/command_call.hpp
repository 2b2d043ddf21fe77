#pragma once

#include <set>

#include "sim/core/cause.hpp"
#include "sim/world/inputs.hpp"

namespace borough {

class World;

// A mistake in a command. The key says which argument, so that a scenario can point at its line.
struct Problem {
    std::string key;  // empty if it is the command as a whole
    std::string message;
    std::shared_ptr<const ErrorCause> cause = nullptr;
};

// Of entities that will exist by the time a command applies.
using ExpectedNames = std::set<std::string, std::less<>>;

// One command on its way in: what a handler reads, and where it reports.
struct CommandCall {
    World& world;
    const Command& command;
    // Set when the command is only being checked.
    const ExpectedNames* expected_names = nullptr;
    std::vector<Problem> problems;
    const Schema* bound = nullptr;  // the first that bind() was given, which lists the command's arguments

    bool checking() const { return expected_names != nullptr; }
    bool should_apply() const { return !checking() && problems.empty(); }

    // Reads the arguments into a struct. One that it does not list is a problem, unless `others` collects them.
    // False if there are problems.
    bool bind(const Schema& schema, void* object, std::vector<Argument>* others = nullptr);
    void assign_argument(const Argument& argument, const FieldInfo& field, uint8_t* cell);
    void report(const Status& status, std::string key = {});
    void report(std::string key, const Error& error) {
        problems.push_back({std::move(key), error.message, error.cause});
    }
    void report(std::string key, std::string message) { problems.push_back({std::move(key), std::move(message)}); }
};

// The fields that scenarios and `set` offer.
std::vector<std::string_view> editable_fields(const Schema& schema);

}  // namespace borough
