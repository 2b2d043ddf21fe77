#pragma once

namespace borough {

class Registry;

// Puts the population's people and dogs on the streets, and keeps them at their numbers.
void register_crowd(Registry& registry);

}  // namespace borough
