#include "protocol/transport/connect_limiter.hpp"

#include <algorithm>

namespace borough {
namespace {

// A half-open connection keeps its slot for this long, whoever else wants it.
constexpr Time half_open_grace = std::chrono::milliseconds(500);
constexpr Time sweep_interval = std::chrono::milliseconds(100);

// Since the answer to its CONNECT first went out.
Time half_open_age(const ENetPeer& peer) {
    const uint32_t answered = peer.earliestTimeout != 0 ? peer.earliestTimeout : peer.lastSendTime;
    return std::chrono::milliseconds(answered == 0 ? 0 : peer.host->serviceTime - answered);
}

// ENet doubles its wait after each loss, so a few in a row would stall a channel for seconds or end a connection.
void limit_back_off(ENetPeer& peer) {
    const bool measured = peer.lastReceiveTime != 0;
    const uint32_t longest = std::max(250U, measured ? 2 * peer.roundTripTime + 8 * peer.roundTripTimeVariance : 0);
    ENetList* sent = &peer.sentReliableCommands;
    for (ENetListIterator node = enet_list_begin(sent); node != enet_list_end(sent); node = enet_list_next(node)) {
        auto* command = reinterpret_cast<ENetOutgoingCommand*>(node);
        if (command->roundTripTimeout <= longest) continue;
        command->roundTripTimeout = longest;
        peer.nextTimeout = command->sentTime;
    }
}

void sweep_slots(ENetHost& host) {
    for (ENetPeer& peer : std::span(host.peers, host.peerCount)) {
        const bool half_open = peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
        if (half_open && half_open_age(peer) > half_open_timeout) enet_peer_reset(&peer);
        if (peer.state != ENET_PEER_STATE_DISCONNECTED) limit_back_off(peer);
    }
}

}  // namespace

void ConnectLimiter::update(Time now) {
    allowance_ += std::chrono::duration<double>(now - last_pass_).count() * max_connects_per_second;
    allowance_ = std::min<double>(allowance_, max_connects_per_second);
    last_pass_ = now;
    if (now < next_sweep_) return;
    next_sweep_ = now + sweep_interval;
    for (ENetHost* host : hosts_) sweep_slots(*host);
}

bool ConnectLimiter::admits_connect(ENetHost& host) {
    if (allowance_ < 1) return false;
    allowance_ -= 1;
    size_t connected = 0;
    for (const ENetHost* each : hosts_) connected += each->connectedPeers;
    if (connected >= max_peers_) return false;

    ENetPeer* oldest = nullptr;
    for (ENetPeer& peer : std::span(host.peers, host.peerCount)) {
        if (peer.state == ENET_PEER_STATE_DISCONNECTED) return true;
        if (peer.state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) continue;
        if (oldest == nullptr || half_open_age(peer) > half_open_age(*oldest)) oldest = &peer;
    }
    if (oldest == nullptr || half_open_age(*oldest) < half_open_grace) return false;
    enet_peer_reset(oldest);
    return true;
}

}  // namespace borough
