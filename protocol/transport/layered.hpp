#pragma once

#include <memory>

#include "protocol/transport/transport.hpp"

namespace borough {

// A transport on top of another. It passes on every call that is not overridden.
class LayeredTransport : public Transport {
public:
    explicit LayeredTransport(std::unique_ptr<Transport> inner) : inner_(std::move(inner)) {}

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override { inner_->receive(now, handle); }
    bool send(PeerId peer, Channel channel, ByteView bytes) override { return inner_->send(peer, channel, bytes); }
    void flush(Time now) override { inner_->flush(now); }
    void wait(Time longest) override { inner_->wait(longest); }
    void disconnect(PeerId peer) override { inner_->disconnect(peer); }
    void drop(PeerId peer) override { inner_->drop(peer); }
    void set_timeout(PeerId peer, Time silence) override { inner_->set_timeout(peer, silence); }
    size_t max_datagram_bytes(PeerId peer) const override { return inner_->max_datagram_bytes(peer); }
    size_t queued_bytes(PeerId peer) const override { return inner_->queued_bytes(peer); }
    Time round_trip(PeerId peer) const override { return inner_->round_trip(peer); }
    std::string address_of(PeerId peer) const override { return inner_->address_of(peer); }
    const Identity* identity_of(PeerId peer) const override { return inner_->identity_of(peer); }
    Traffic traffic() const override { return inner_->traffic(); }
    double loss() const override { return inner_->loss(); }

protected:
    Transport& inner() const { return *inner_; }

private:
    std::unique_ptr<Transport> inner_;
};

}  // namespace borough
