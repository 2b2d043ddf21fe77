#pragma once

#include "protocol/io/json.hpp"
#include "protocol/recording/recording.hpp"

namespace borough {

// What `replay info` says. It fills the report, and gives the same as lines for a person.
std::string describe(const Recording& recording, JsonObject& report);

// Such as "Borough 0.1.0 (GNU 12.2.0, Release) on x86_64, AVX2".
std::string maker_text(const Origin& origin);

}  // namespace borough
