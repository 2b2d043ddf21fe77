#pragma once

#include "protocol/secure/cipher.hpp"
#include "protocol/transport/layered.hpp"

namespace borough {

// What the two ends share: sealing all that is sent.
class SealedTransport : public LayeredTransport {
public:
    using LayeredTransport::LayeredTransport;

    bool send(PeerId peer, Channel channel, ByteView bytes) final {
        Cipher* cipher = open_cipher(peer);
        if (cipher == nullptr || (channel == Channel::datagram && bytes.size() > max_datagram_bytes(peer)))
            return false;
        return send_frame(*cipher, peer, channel, bytes, FrameKind::message);
    }

    size_t max_datagram_bytes(PeerId peer) const final {
        const size_t whole = inner().max_datagram_bytes(peer);
        return whole - std::min(whole, sealed_datagram_overhead_bytes);
    }

protected:
    // Null unless the peer has been reported as connected.
    virtual Cipher* open_cipher(PeerId peer) = 0;

    bool send_frame(Cipher& cipher, PeerId peer, Channel channel, ByteView bytes, FrameKind frame) {
        return inner().send(peer, channel, cipher.seal(channel, bytes, sealing_, frame));
    }

    // The result lasts until the next call.
    std::optional<OpenedFrame> open_frame(Cipher& cipher, const TransportEvent& event) {
        const std::optional<OpenedFrame> opened = cipher.open(event.channel, event.bytes, opening_);
        // A reliable channel cannot go on past a gap.
        if (!opened && event.channel != Channel::datagram) inner().drop(event.peer);
        return opened;
    }

private:
    Bytes sealing_;
    Bytes opening_;
};

}  // namespace borough
