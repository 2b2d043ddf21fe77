#pragma once

// Which instruction set the vector code uses. All give the same hashes; the choice is for tests and benchmarks.

#include <string_view>
#include <vector>

namespace borough {

// Those that this build and processor can run, best first. The last uses no vector instructions, if there is one.
std::vector<std::string_view> vector_targets();

std::string_view current_vector_target();

// For the whole process, while no world is stepping. An empty name restores the best. False if it is unknown.
bool use_vector_target(std::string_view name);

}  // namespace borough
