#pragma once

#include "sim/world/named_rows.hpp"

namespace borough {

inline constexpr uint32_t max_prefabs = 4096;
inline constexpr uint32_t max_prefab_parts = 1U << 18;

inline NamedRows<Prefab> prefabs_of(const World& world) { return {world, NameKind::prefab}; }

// What a game, a scenario or an operator means by the name. For serial code.
Result<Index<Prefab>> find_prefab(const World& world, std::string_view name);

// What built-in code means by it, even if a game or a scenario has taken the name.
Result<Index<Prefab>> built_in_prefab(const World& world, std::string_view name);

// Set-up commands may name a prefab that a later one declares. From now on they wait for it, and do not take a
// built-in of that name.
void expect_prefabs(World& world, const std::vector<Command>& commands);

// The entity's prefab; a nameless one of kind "object" if it has none.
Prefab prefab_of(const World& world, Slot slot);

// The `prefab` command: `name`, `extends`, `kind`, `without` and components. One with the name of an earlier prefab
// alters it, which is how a scenario changes the built-in crowd.
void define_prefab(CommandCall& call);

}  // namespace borough
