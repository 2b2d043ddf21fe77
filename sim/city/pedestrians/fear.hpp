#pragma once

namespace borough {

class Registry;

// Pedestrians run from gunfire and blasts, and later go on with their day. A task outranks it.
void register_fear(Registry& registry);

}  // namespace borough
