#pragma once

#include <functional>
#include <memory>

#include "protocol/messages/handshake.hpp"
#include "protocol/secure/token.hpp"
#include "protocol/transport/transport.hpp"

namespace borough {

// From connecting to showing the token's secret.
inline constexpr Time proof_timeout = std::chrono::seconds(5);
// A connected client's token is replaced when it has less than this left, by one that lasts `renewed_lifetime`.
inline constexpr std::chrono::seconds renewal_margin = std::chrono::minutes(2);
inline constexpr std::chrono::seconds renewed_lifetime = std::chrono::minutes(4);
// As a player, or as a spectator. So that one token cannot take every slot.
inline constexpr uint32_t max_connections_per_account = 32;

// Of the datagrams that clients sent.
struct SecureCounts {
    uint64_t datagrams_expected = 0;  // by their numbers
    uint64_t datagrams_opened = 0;
    uint64_t rejected = 0;  // forged, repeated or too old; reliable messages too
};

struct SecureServerSettings {
    ServerKey key;
    std::string world;  // a token that names another is refused
    // The inner transport's limit. To keep a slot free, the oldest connection that has proved nothing is dropped.
    uint32_t max_peers = UINT32_MAX;
    std::function<UnixTime()> clock = unix_time;
    std::function<void(const std::string& address, const Goodbye&)> on_refusal;
    SecureCounts* counts = nullptr;  // added to, if given
};

// Encrypts a listening transport. A peer is reported only once it has shown a good token and that token's secret, and
// Transport::identity_of() then says who it is. The others are told why not.
std::unique_ptr<Transport> secure_server(std::unique_ptr<Transport> inner, SecureServerSettings settings);

}  // namespace borough
