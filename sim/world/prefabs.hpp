#pragma once

#include "sim/world/command_call.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr uint32_t max_prefabs = 4096;
inline constexpr uint32_t max_prefab_parts = 1U << 18;

// By keyword.
Result<Index<Prefab>> find_prefab(const World& world, std::string_view name);

// The entity's prefab; a nameless one of kind "object" if it has none.
Prefab prefab_of(const World& world, Slot slot);

// The `prefab` command: `name`, `extends`, `kind`, `without` and components. One with the name of an earlier prefab
// alters it, which is how a scenario changes the built-in crowd.
void define_prefab(CommandCall& call);

}  // namespace borough
