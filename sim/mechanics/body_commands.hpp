#pragma once

namespace borough {

class Registry;

// `place` and `push`.
void register_body_commands(Registry& registry);

}  // namespace borough
