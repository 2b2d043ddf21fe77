#pragma once

// How every connection begins and ends, whatever its role. These travel on Channel::control.

#include <optional>

#include "sim/core/rules.hpp"
#include "sim/state/schema.hpp"

namespace borough {

// A server serves every version from the oldest on. Additions that old peers can ignore are capabilities instead.
inline constexpr uint16_t newest_protocol = 1;
inline constexpr uint16_t oldest_protocol = 1;

inline constexpr std::string_view player_role = "player";
inline constexpr std::string_view spectator_role = "spectator";
inline constexpr std::string_view replica_role = "replica";

inline constexpr size_t max_hello_bytes = size_t{64} << 10;

struct Hello {
    uint16_t newest = newest_protocol;
    uint16_t oldest = oldest_protocol;
    std::string role{player_role};
    std::vector<Rules> rules;  // the registry's, from a peer that simulates
    std::vector<std::string> capabilities;
    std::string name;
    Bytes payload;  // the role's own

    friend bool operator==(const Hello&, const Hello&) = default;
};

// A refusal, or the end of a session.
struct Goodbye {
    enum class Reason : uint8_t {
        other,
        shutdown,
        full,
        protocol,
        rules,
        role,
        misbehaviour,
        token,
        kicked,
        banned,
        moved,
        replaced
    };

    Reason reason = Reason::other;
    std::string text;  // a sentence for a person; it is safe to print

    friend bool operator==(const Goodbye&, const Goodbye&) = default;
};

// Empty for a number that is no reason.
std::string_view reason_name(Goodbye::Reason reason);

Bytes encode(const Hello& hello);
Bytes encode(const Goodbye& goodbye);

// Any bytes are safe to pass. Nothing if they are damaged, another message, or of a schema with another identifier.
std::optional<Hello> read_hello(ByteView bytes);
std::optional<Goodbye> read_goodbye(ByteView bytes);

}  // namespace borough
