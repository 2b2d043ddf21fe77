#include "protocol/transport/memory_network.hpp"

#include <map>

namespace borough {

struct QueuedPacket {
    TransportEvent::Kind kind;
    Channel channel = Channel::control;
    Bytes bytes;
};

// What is on its way to one end of a connection.
struct Inbox {
    std::multimap<Time, QueuedPacket> packets;
    std::array<Time, channel_count> last_arrival{};
    size_t reliable_bytes = 0;
    Time last_read{-1};
};

struct MemoryLink {
    std::shared_ptr<Inbox> in;
    std::shared_ptr<Inbox> out;
    size_t max_datagram_bytes;
    Time timeout;
    std::vector<QueuedPacket> unsent;
    size_t unsent_bytes = 0;
    bool open = false;
    bool closing = false;
};

using MemoryLinks = std::map<PeerId, MemoryLink>;

struct MemoryNetwork::State {
    BadLink link;
    std::weak_ptr<MemoryLinks> listener;
    TransportLimits listener_limits;
    PeerId last_peer = 0;
};

namespace {

class MemoryTransport final : public Transport {
public:
    MemoryTransport(std::shared_ptr<MemoryNetwork::State> network, std::shared_ptr<MemoryLinks> links,
                    const TransportLimits& limits)
        : network_(std::move(network)), links_(std::move(links)), limits_(limits) {}

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
        flush(now);
        for (auto entry = links_->begin(); entry != links_->end();) {
            const PeerId peer = entry->first;
            if (read(peer, entry->second, now, handle)) {
                ++entry;
            } else {
                entry = links_->erase(entry);
                handle({TransportEvent::Kind::disconnected, peer});
            }
        }
    }

    bool send(PeerId peer, Channel channel, ByteView bytes) override {
        MemoryLink* link = find(peer);
        if (link == nullptr || !link->open || link->closing) return false;
        const bool reliable = channel != Channel::datagram;
        if (!reliable && bytes.size() > link->max_datagram_bytes) return false;
        if (reliable && queued_bytes(peer) + bytes.size() > limits_.max_queued_bytes) {
            link->closing = true;
            return false;
        }
        link->unsent.push_back({TransportEvent::Kind::message, channel, {bytes.begin(), bytes.end()}});
        link->unsent_bytes += reliable ? bytes.size() : 0;
        return true;
    }

    void flush(Time now) override {
        for (auto& [peer, link] : *links_) {
            for (QueuedPacket& packet : link.unsent) post(std::move(packet), *link.out, now);
            link.unsent.clear();
            link.unsent_bytes = 0;
        }
    }

    void wait(Time) override {}

    void disconnect(PeerId peer) override {
        MemoryLink* link = find(peer);
        if (link == nullptr || link->closing) return;
        link->unsent.push_back({TransportEvent::Kind::disconnected});
        link->closing = true;
    }

    void set_timeout(PeerId peer, Time silence) override {
        if (MemoryLink* link = find(peer)) link->timeout = silence;
    }
    size_t max_datagram_bytes(PeerId peer) const override { return find(peer) ? find(peer)->max_datagram_bytes : 0; }
    size_t queued_bytes(PeerId peer) const override {
        return find(peer) ? find(peer)->unsent_bytes + find(peer)->out->reliable_bytes : 0;
    }
    Time round_trip(PeerId) const override { return 2 * network_->link.faults.delay + network_->link.faults.jitter; }
    std::string address_of(PeerId peer) const override { return "memory:" + std::to_string(peer); }
    Traffic traffic() const override { return traffic_; }

private:
    MemoryLink* find(PeerId peer) const {
        const auto found = links_->find(peer);
        return found == links_->end() ? nullptr : &found->second;
    }

    void post(QueuedPacket packet, Inbox& to, Time now) {
        traffic_.sent_bytes += packet.bytes.size() + datagram_overhead_bytes;
        if (packet.channel == Channel::datagram) {
            return network_->link.carry(now, [&](Time arrival) { to.packets.emplace(arrival, packet); });
        }
        Time& last = to.last_arrival[static_cast<size_t>(packet.channel)];
        last = std::max(last, network_->link.carry_reliably(now));
        if (packet.kind == TransportEvent::Kind::disconnected) {
            last = *std::max_element(to.last_arrival.begin(), to.last_arrival.end());
        }
        to.reliable_bytes += packet.bytes.size();
        to.packets.emplace(last, std::move(packet));
    }

    // False when the connection is over.
    bool read(PeerId peer, MemoryLink& link, Time now, FunctionRef<void(const TransportEvent&)> handle) {
        link.in->last_read = now;
        if (link.out->last_read < Time{}) link.out->last_read = now;
        if (link.closing) return false;
        if (!link.open && link.out.use_count() > 1) {
            link.open = true;
            handle({TransportEvent::Kind::connected, peer});
        }
        auto& packets = link.in->packets;
        while (!link.closing && !packets.empty() && packets.begin()->first <= now) {
            const QueuedPacket packet = std::move(packets.extract(packets.begin()).mapped());
            if (packet.kind == TransportEvent::Kind::disconnected) return false;
            if (!link.open) {
                link.open = true;
                handle({TransportEvent::Kind::connected, peer});
            }
            if (packet.channel != Channel::datagram) link.in->reliable_bytes -= packet.bytes.size();
            traffic_.received_bytes += packet.bytes.size() + datagram_overhead_bytes;
            if (packet.bytes.size() <= limits_.max_message_bytes)
                handle({packet.kind, peer, packet.channel, packet.bytes});
        }
        return now - link.out->last_read <= link.timeout;
    }

    std::shared_ptr<MemoryNetwork::State> network_;
    std::shared_ptr<MemoryLinks> links_;
    TransportLimits limits_;
    Traffic traffic_;
};

}  // namespace

MemoryNetwork::MemoryNetwork(uint64_t seed, const LinkFaults& faults)
    : state_(std::make_shared<State>(State{BadLink(faults, seed)})) {}

std::unique_ptr<Transport> MemoryNetwork::listen(const TransportLimits& limits) {
    auto links = std::make_shared<MemoryLinks>();
    state_->listener = links;
    state_->listener_limits = limits;
    return std::make_unique<MemoryTransport>(state_, std::move(links), limits);
}

std::unique_ptr<Transport> MemoryNetwork::connect(const TransportLimits& limits, size_t max_datagram_bytes) {
    const auto up = std::make_shared<Inbox>();
    const auto down = std::make_shared<Inbox>();
    const PeerId peer = ++state_->last_peer;
    const std::shared_ptr<MemoryLinks> listener = state_->listener.lock();
    if (listener && listener->size() < state_->listener_limits.max_peers) {
        listener->emplace(peer, MemoryLink{up, down, max_datagram_bytes, state_->listener_limits.timeout});
    }
    auto links = std::make_shared<MemoryLinks>();
    links->emplace(peer, MemoryLink{down, up, max_datagram_bytes, limits.timeout});
    return std::make_unique<MemoryTransport>(state_, std::move(links), limits);
}

void MemoryNetwork::set_faults(const LinkFaults& faults) { state_->link.faults = faults; }

}  // namespace borough
