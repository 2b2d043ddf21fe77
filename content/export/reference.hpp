#pragma once

#include <string>

#include "sim/world/registry.hpp"

namespace borough {

// Markdown that lists the registry's components, tuning, commands and acts, with every field that a game may use.
std::string reference_of(const Registry& registry);

}  // namespace borough
