#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace borough {

// IPv4, as ENet has no other.
struct Address {
    uint32_t host = 0;  // in network byte order
    uint16_t port = 0;

    // "HOST:PORT". Looking up a name may block.
    static Result<Address> resolve(std::string_view text);
    static Address loopback(uint16_t port = 0);

    bool is_loopback() const;
    std::string text() const;
    friend bool operator==(Address, Address) = default;
};

// Starts the platform's sockets, once for the process.
Status start_sockets();

}  // namespace borough
