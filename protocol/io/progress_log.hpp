#pragma once

#include <functional>
#include <string>

#include "sim/core/ids.hpp"

namespace borough {

// Logs how far some long work has got, every couple of seconds, and nothing for work that is quicker.
std::function<void(Tick reached, Tick goal)> progress_log(std::string doing);

}  // namespace borough
