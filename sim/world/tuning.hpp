#pragma once

#include "sim/world/command_call.hpp"

namespace borough {

// The `tune` command, which sets fields of single tables: by `key` and `value`, or by keys such as "tuning.dog.lead".
void tune_singles(CommandCall& call);

}  // namespace borough
