#pragma once

#include <cstdint>
#include <string>

namespace borough {

// The rules of Borough, or of a game on top of it. The version goes up whenever the same inputs give other hashes.
struct Rules {
    std::string name;
    uint32_t version = 0;

    friend bool operator==(const Rules&, const Rules&) = default;
};

}  // namespace borough
