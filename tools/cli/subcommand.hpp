#pragma once

// A command is a class in a file of its own, and a line in subcommands.hpp. check_command.cpp is a short example.

#include <memory>

#include "protocol/io/json.hpp"
#include "protocol/io/signals.hpp"
#include "sim/core/function_ref.hpp"
#include "tools/cli/options.hpp"

namespace borough {
class Registry;
}  // namespace borough

namespace borough::cli {

enum class ExitStatus : uint8_t {
    fine = 0,
    failed = 1,         // a check failed, or two runs differ
    bad_input = 2,      // or bad usage. Throw BadInput to get it
    other_rules = 3,    // the recording is sound, but was made under other simulation rules
    interrupted = 130,  // Ctrl-C cut short work that was to have an end
};

// Ends a command as BadInput does, but with another status.
class CommandFailure : public BadInput {
public:
    CommandFailure(ExitStatus its_status, const std::string& message) : BadInput(message), status(its_status) {}

    ExitStatus status;
};

struct Program;

// What the program hands to every command.
struct Context {
    const Registry& registry;
    const Program& program;
    // Every command takes --json. `report` is then printed last, also after an error, which is added as "error".
    bool json = false;
    JsonObject report;
    // Standard output carries a file, so what say() would print there is logged.
    bool output_taken = false;
    // As it was typed, with the program's name first.
    std::vector<std::string> command_line;
    // Those of every command that were given, such as --perturb and a game's own, for another process of this program.
    std::vector<std::string> shared_options;
    // Added to the error if the command fails for want of a runner.
    std::string runner_advice;

    // A line of the result for a person, on standard output. --json replaces it. Progress goes to the log.
    void say(std::string_view line) const;
};

class Subcommand {
public:
    virtual ~Subcommand() = default;
    virtual void declare(Options& options) = 0;
    virtual ExitStatus run(Context& context) = 0;
};

struct SubcommandEntry {
    std::string name;  // such as "serve", or "map bake" under an earlier "map"
    std::string summary;
    std::unique_ptr<Subcommand> command;  // null for a group such as "map"
    Options options;
};

// In the order of --help.
class Subcommands {
public:
    template <class T>
    void add(std::string name, std::string summary) {
        entries.push_back({std::move(name), std::move(summary), std::make_unique<T>()});
    }
    void group(std::string name, std::string summary) { entries.push_back({std::move(name), std::move(summary)}); }

    std::deque<SubcommandEntry> entries;
};

}  // namespace borough::cli
