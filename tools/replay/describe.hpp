#pragma once

#include "protocol/recording/recording.hpp"
#include "tools/output/json.hpp"

namespace borough {

// What `replay info` says. It fills the report, and gives the same as lines for a person.
std::string describe(const Recording& recording, JsonObject& report);

// Such as "Borough 0.1.0 (GNU 12.2.0, Release) on x86_64, AVX2".
std::string maker_text(const Origin& origin);

// Says why the file has no end, or is empty if it has one.
std::string truncation_text(const Recording& recording);

}  // namespace borough
