#pragma once

// What can be plugged into a Server: Server::add_observer() and Server::add_role(). All calls come from its thread.

#include "protocol/messages/handshake.hpp"
#include "protocol/transport/transport.hpp"
#include "sim/world/inputs.hpp"
#include "sim/world/world.hpp"

namespace borough {

class TickObserver {
public:
    virtual ~TickObserver() = default;

    // `inputs` made world.tick(), scenario events, joins and leaves included. No client has seen the tick yet.
    virtual void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) = 0;
};

// Serves the peers of one role, such as replicas, over the server's own transport. To end a connection it calls
// Transport::disconnect(). When the server stops, it sends each peer a Goodbye and disconnects it.
class RoleHandler {
public:
    virtual ~RoleHandler() = default;

    // Whether it takes this peer although its rules are not the registry's.
    virtual bool takes_other_rules(const Hello& /*hello*/) const { return false; }
    // The server has checked the protocol version, and the peer's rules.
    // Returns the refusal to send, or nothing to take the peer.
    virtual std::optional<Goodbye> admit(PeerId peer, const Hello& hello, Time now) = 0;
    // Each later message of a peer that was taken, unchecked.
    virtual void receive(PeerId peer, Channel channel, ByteView bytes, Time now) = 0;
    // Once for each peer that was taken, whichever side ended it.
    virtual void disconnected(PeerId peer) = 0;
    // In place of that, for one that was kicked or banned: nothing need be kept for its return.
    virtual void expelled(PeerId peer) { disconnected(peer); }
    // After each pass over the network and each tick, before the transport is flushed: the place to feed blobs.
    virtual void pump(Time now) = 0;
    // Asked again and again after the last tick. The server keeps polling, and says goodbye, only once it is true.
    virtual bool wind_down(Time /*now*/) { return true; }
};

}  // namespace borough
