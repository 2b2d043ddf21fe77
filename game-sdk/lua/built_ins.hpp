#pragma once

// What a world has only if it has scripts.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough::lua {

// One row. With it, two worlds have one hash only if they have the same scripts.
struct ScriptVersion {
    uint32_t version = 0;
    uint64_t digest = 0;

    static constexpr std::string_view label = "script_version";
    static constexpr auto fields() {
        return field_list(field("version", &ScriptVersion::version), field("digest", &ScriptVersion::digest));
    }
};

// The commands `tell`, `mark` and `unmark`, their act and component, and what holds scripts and their errors.
void register_script_built_ins(Registry& registry);
// After the scripts' own hooks, which are told the version that the world had.
void note_version(Registry& registry, ScriptVersion scripts);

inline constexpr uint32_t max_kept_accounts = 100'000;
inline constexpr std::string_view account_field = "account";

// Copies a player's component to `store`, and back when that account joins again.
struct KeptComponent {
    const Schema* component;
    const Schema* store;
};
void restore_on_join(Registry& registry, KeptComponent kept);
void store_in_play(Registry& registry, KeptComponent kept, std::function<void(const std::string&)> on_full);

}  // namespace borough::lua
