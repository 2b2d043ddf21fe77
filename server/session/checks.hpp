#pragma once

// What a Hello must pass. Each gives the refusal, which says what differs, or nothing.

#include "protocol/messages/handshake.hpp"

namespace borough {

std::optional<Goodbye> check_protocol(const Hello& hello);
// For a peer that simulates. One that only draws and predicts is let in under any rules.
std::optional<Goodbye> check_rules(const std::vector<Rules>& ours, const std::vector<Rules>& theirs);
std::optional<Goodbye> check_name(std::string_view name);

}  // namespace borough
