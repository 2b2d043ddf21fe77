#pragma once

#include "sim/world/command_call.hpp"

namespace borough {

class Registry;

// The `spawn` command. Nobody if it only checked, or found a problem.
EntityId spawn_entity(CommandCall& call);

// `spawn`, `despawn`, `set` and `detach`, and `tune`, whose keys are fields of single tables: "tuning.dog.lead".
void register_entity_commands(Registry& registry);

}  // namespace borough
