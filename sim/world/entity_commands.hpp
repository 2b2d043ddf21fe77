#pragma once

namespace borough {

class Registry;

// `spawn`, `despawn`, `set` and `detach`, and `tune`, whose keys are fields of single tables: "tuning.dog.lead".
void register_entity_commands(Registry& registry);

}  // namespace borough
