#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// The first system of every tick, which applies its commands.
inline constexpr std::string_view inputs_system = "inputs";

struct SetupProblem {
    enum class In : uint8_t { world, command, event };
    In in = In::world;
    size_t index = 0;  // into Setup::commands or Setup::events
    Problem problem;
};

// Makes tick 0 in an empty world, and checks the events too. Reports every mistake; the world is usable if none.
// A command may name an entity or a prefab that a later one makes.
[[nodiscard]] std::vector<SetupProblem> set_up(World& world, const Setup& setup);

// Makes the next tick. `after_system` gets each system's index in the registry, and may save, hash or change the
// world. It is begin_tick() and then each system's run(), which a caller may also do itself.
void step(World& world, const TickInputs& inputs, FunctionRef<void(size_t system)> after_system = {});

// What is wrong with a command from outside, as far as is known before it applies. It changes nothing.
std::vector<Problem> check_command(World& world, const Command& command, const ExpectedNames& expected_names = {});

// Adds the name of the entity that the command would make, if any.
void expect_spawned(const Command& command, ExpectedNames& expected_names);

// Applies one that an event could give, for a system. It changes nothing if it finds a problem.
std::vector<Problem> run_command_now(World& world, const Command& command);

// The inputs system. A command that makes no sense gives a `refused` act.
void apply_commands(World& world);

}  // namespace borough
