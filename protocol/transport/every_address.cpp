#include "protocol/transport/every_address.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "protocol/transport/socket_buffers.hpp"

#ifdef __linux__
#include <poll.h>

namespace borough {
namespace {

constexpr int door_datagrams_per_pass = 64;

// Only sockets of the same user that ask for it too can share the port.
bool bind_shared(ENetSocket socket, Address address) {
    const int on = 1;
    const ENetAddress own{address.host, address.port};
    return setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &on, sizeof on) == 0 && enet_socket_bind(socket, &own) == 0;
}

struct DoorDatagram {
    uint32_t local_host;
    bool is_connect;
};

// Leaves the datagram where it is.
std::optional<DoorDatagram> peek_at(ENetSocket door) {
    std::array<uint8_t, 2> start{};
    iovec data{start.data(), start.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in_pktinfo))> control{};
    msghdr message{};
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    const ssize_t size = recvmsg(door, &message, MSG_PEEK | MSG_TRUNC);
    if (size < 0) return std::nullopt;
    in_pktinfo arrival{};
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) std::memcpy(&arrival, CMSG_DATA(header), sizeof arrival);
    // ENet 1.3.18 skips one that is too long and reads the next, which may be for another address.
    const bool fits = size >= std::ssize(start) && size <= ENET_PROTOCOL_MAXIMUM_MTU;
    const bool is_connect = fits && recipient_slot(start.data()) == ENET_PROTOCOL_MAXIMUM_PEER_ID;
    return DoorDatagram{arrival.ipi_spec_dst.s_addr, is_connect};
}

class EveryAddress final : public Transport {
public:
    EveryAddress(uint16_t port, OpenBoundTransport open) : port_(port), open_(std::move(open)) {}
    ~EveryAddress() override { enet_socket_destroy(door_); }
    EveryAddress(const EveryAddress&) = delete;
    EveryAddress& operator=(const EveryAddress&) = delete;

    bool open_door() const {
        const int on = 1;
        enlarge_buffers(door_, wanted_socket_buffer_bytes);
        return setsockopt(door_, IPPROTO_IP, IP_PKTINFO, &on, sizeof on) == 0 && bind_shared(door_, {0, port_});
    }

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
        answer_door();
        for (const Local& local : locals_) local.transport->receive(now, handle);
    }

    void flush(Time now) override {
        for (const Local& local : locals_) local.transport->flush(now);
    }

    void wait(Time longest) override {
        std::array<pollfd, max_local_addresses + 1> sockets{{{door_, POLLIN, 0}}};
        nfds_t count = 1;
        for (const Local& local : locals_) sockets[count++] = {local.transport->socket(), POLLIN, 0};
        const int64_t whole_ms = std::chrono::ceil<std::chrono::milliseconds>(longest).count();
        poll(sockets.data(), count, static_cast<int>(std::clamp<int64_t>(whole_ms, 0, INT32_MAX)));
    }

    bool send(PeerId id, Channel channel, ByteView bytes) override {
        return owner(id) != nullptr && owner(id)->send(id, channel, bytes);
    }
    void disconnect(PeerId id) override {
        if (owner(id)) owner(id)->disconnect(id);
    }
    void drop(PeerId id) override {
        if (owner(id)) owner(id)->drop(id);
    }
    void set_timeout(PeerId id, Time silence) override {
        if (owner(id)) owner(id)->set_timeout(id, silence);
    }
    size_t max_datagram_bytes(PeerId id) const override { return owner(id) ? owner(id)->max_datagram_bytes(id) : 0; }
    size_t queued_bytes(PeerId id) const override { return owner(id) ? owner(id)->queued_bytes(id) : 0; }
    Time round_trip(PeerId id) const override { return owner(id) ? owner(id)->round_trip(id) : Time{}; }
    std::string address_of(PeerId id) const override { return owner(id) ? owner(id)->address_of(id) : ""; }

    Traffic traffic() const override {
        Traffic total = past_traffic_;
        for (const Local& local : locals_) add_traffic(total, *local.transport);
        return total;
    }

    double loss() const override {
        double sum = 0;
        double peers = 0;
        for (const Local& local : locals_) {
            const auto count = static_cast<double>(local.transport->peer_count());
            sum += local.transport->loss() * count;
            peers += count;
        }
        return sum / std::max(peers, 1.0);
    }

private:
    struct Local {
        uint32_t host;
        std::unique_ptr<BoundTransport> transport;
    };

    static void add_traffic(Traffic& total, const Transport& transport) {
        total.sent_bytes += transport.traffic().sent_bytes;
        total.received_bytes += transport.traffic().received_bytes;
    }

    Transport* owner(PeerId id) const {
        const size_t index = (id >> peer_slot_bits) % max_local_addresses;
        return index < locals_.size() ? locals_[index].transport.get() : nullptr;
    }

    void answer_door() {
        for (int i = 0; i < door_datagrams_per_pass; ++i) {
            const std::optional<DoorDatagram> datagram = peek_at(door_);
            if (!datagram) return;
            const auto known = std::ranges::find(locals_, datagram->local_host, &Local::host);
            if (!datagram->is_connect) {
                discard_datagram();
            } else if (known != locals_.end()) {
                known->transport->take_datagram(door_);
            } else {
                BoundTransport* opened = open_at(datagram->local_host);
                opened != nullptr ? opened->take_datagram(door_) : discard_datagram();
                // Opening costs too much to do again before the next tick has had its turn.
                return;
            }
        }
    }

    void discard_datagram() const { recv(door_, nullptr, 0, 0); }

    // At the limit, an address with no peers gives way.
    BoundTransport* open_at(uint32_t host) {
        size_t index = locals_.size();
        if (index == max_local_addresses) {
            const auto is_idle = [](const Local& local) { return local.transport->peer_count() == 0; };
            index = static_cast<size_t>(std::ranges::find_if(locals_, is_idle) - locals_.begin());
        }
        if (index == max_local_addresses) return nullptr;
        std::unique_ptr<BoundTransport> opened = open_(static_cast<uint32_t>(index));
        if (!opened || !bind_shared(opened->socket(), {host, port_})) return nullptr;
        if (index == locals_.size()) {
            locals_.emplace_back();
        } else {
            add_traffic(past_traffic_, *locals_[index].transport);
        }
        locals_[index] = {host, std::move(opened)};
        return locals_[index].transport.get();
    }

    ENetSocket door_ = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    uint16_t port_;
    OpenBoundTransport open_;
    std::vector<Local> locals_;
    Traffic past_traffic_;  // of addresses that gave way
};

}  // namespace

Result<std::unique_ptr<Transport>> listen_at_every_address(Address address, OpenBoundTransport open) {
    auto transport = std::make_unique<EveryAddress>(address.port, std::move(open));
    if (!transport->open_door()) return Error{std::generic_category().message(errno)};
    return std::unique_ptr<Transport>(std::move(transport));
}

}  // namespace borough
#endif
