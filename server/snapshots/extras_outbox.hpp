#pragma once

#include "protocol/messages/extras.hpp"

namespace borough {

// The extras that are about to go to one client, and what is left of their share of its budget.
struct ExtrasOutbox {
    std::vector<Extra>& extras;
    int64_t& allowance_bytes;

    bool has_room() const { return allowance_bytes > 0; }
    void add(Extra extra) const {
        constexpr int64_t heading_bytes = 6;
        allowance_bytes -= std::ssize(extra.bytes) + heading_bytes;
        extras.push_back(std::move(extra));
    }
};

}  // namespace borough
