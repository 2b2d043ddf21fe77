#pragma once

// A desync on purpose, to prove the detectors.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

// Takes "TICK:ENTITY:COMPONENT.FIELD[:SYSTEM]". The flip becomes part of that system, or else of the last, so it
// happens in every world of this registry however it is stepped. `on_miss` is told, on the stepping thread, when the
// tick comes and there is nothing to flip. The error completes a sentence that starts with the option's name.
Status perturb(Registry& registry, std::string_view what, std::function<void(const std::string&)> on_miss = {});

// Its form alone, whatever it names.
Status check_perturbation(std::string_view what);

}  // namespace borough
