#pragma once

#include <map>
#include <memory>

#include "protocol/transport/address.hpp"
#include "protocol/transport/bad_link.hpp"

namespace borough {

// A bad link for one client on this machine, made of real datagrams: the client connects to address() in place of
// the server. It sits below ENet, so that ENet's own resending meets the faults too.
class UdpRelay {
public:
    static Result<std::unique_ptr<UdpRelay>> open(Address server, const LinkFaults& faults, uint64_t seed);
    ~UdpRelay();
    UdpRelay(const UdpRelay&) = delete;
    UdpRelay& operator=(const UdpRelay&) = delete;

    Address address() const { return address_; }
    void set_faults(const LinkFaults& faults) { link_.faults = faults; }
    // Takes in what has arrived and passes on what is due.
    void pump(Time now);
    // All that the server sent, lost or not, with UDP and IP headers.
    uint64_t downstream_bytes() const { return downstream_bytes_; }

    static constexpr size_t max_held_datagrams = 8192;

private:
    struct Held {
        Address to;
        Bytes bytes;
    };

    UdpRelay(intptr_t socket, Address server, const BadLink& link) : socket_(socket), server_(server), link_(link) {}

    intptr_t socket_;
    Address address_;
    Address server_;
    Address client_;
    BadLink link_;
    std::multimap<Time, Held> held_;
    uint64_t downstream_bytes_ = 0;
};

inline constexpr size_t udp_header_bytes = 28;

}  // namespace borough
