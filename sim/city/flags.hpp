#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr uint32_t max_flags = 4096;

// A named switch of the whole world, which the `flag` command sets.
struct Flag {
    Name name;
    bool value = false;

    static constexpr std::string_view label = "flags";
    static constexpr RowKey row_key{"name"};
    static constexpr auto fields() { return field_list(field("name", &Flag::name), field("value", &Flag::value)); }
};

// Adds it, unset, if it is new.
Result<Index<Flag>> flag_named(World& world, const Name& name);

bool is_set(const World& world, Index<Flag> flag);

void register_flags(Registry& registry);

}  // namespace borough
