#pragma once

// One side of a conversation as bytes that a fuzzer can mutate. Each step is a byte that chooses a channel, or else a
// pause, and then a message after its length in two bytes.

#include <utility>

#include "protocol/secure/primitives.hpp"
#include "protocol/transport/layered.hpp"

namespace borough::test {

inline constexpr uint8_t pause_step = channel_count;
inline constexpr Time script_pause{33'333};
// It bounds the time that one input takes.
inline constexpr int max_script_pauses = 64;

// One peer, which connects, says what the script says, and ignores all that it is told. Each receive() goes on to the
// next pause.
class ScriptedTransport final : public Transport {
public:
    explicit ScriptedTransport(ByteView script) : script_(script) {}

    bool is_over() const { return script_.failed() || script_.rest().empty() || pauses_ >= max_script_pauses; }
    bool was_hung_up_on() const { return hung_up_; }

    void receive(Time, FunctionRef<void(const TransportEvent&)> handle) override {
        if (pauses_++ == 0) handle({TransportEvent::Kind::connected, peer});
        while (!is_over() && !hung_up_) {
            const auto step = static_cast<uint8_t>(script_.fixed(1) % (pause_step + 1));
            if (step == pause_step) return;
            const ByteView bytes = script_.bytes(2);
            // A copy is aligned, and lets a sanitizer see where it ends.
            handle({TransportEvent::Kind::message, peer, Channel{step}, Bytes(bytes.begin(), bytes.end())});
        }
        if (hung_up_ && !std::exchange(has_gone_, true)) handle({TransportEvent::Kind::disconnected, peer});
    }
    bool send(PeerId, Channel, ByteView) override { return !hung_up_; }
    void flush(Time) override {}
    void wait(Time) override {}
    void disconnect(PeerId) override { hung_up_ = true; }
    void set_timeout(PeerId, Time) override {}
    size_t max_datagram_bytes(PeerId) const override { return 1200; }
    size_t queued_bytes(PeerId) const override { return 0; }
    Time round_trip(PeerId) const override { return script_pause; }
    std::string address_of(PeerId) const override { return "script"; }
    Traffic traffic() const override { return {0, static_cast<uint64_t>(pauses_)}; }

    static constexpr PeerId peer = 1;

private:
    Unpacker script_;
    int pauses_ = 0;
    bool hung_up_ = false;
    bool has_gone_ = false;
};

inline void add_step(Bytes& script, Channel channel, ByteView message) {
    script.push_back(static_cast<uint8_t>(channel));
    Packer(script).bytes(message, 2);
}

// Writes both sides of a real conversation as scripts.
class Scribe final : public LayeredTransport {
public:
    Scribe(std::unique_ptr<Transport> inner, Bytes& said, Bytes& heard)
        : LayeredTransport(std::move(inner)), said_(said), heard_(heard) {}

    void receive(Time now, FunctionRef<void(const TransportEvent&)> handle) override {
        inner().receive(now, [&](const TransportEvent& event) {
            if (event.kind == TransportEvent::Kind::message) add_step(heard_, event.channel, event.bytes);
            handle(event);
        });
        for (Bytes* script : {&said_, &heard_}) script->push_back(pause_step);
    }
    bool send(PeerId peer, Channel channel, ByteView bytes) override {
        add_step(said_, channel, bytes);
        return inner().send(peer, channel, bytes);
    }

private:
    Bytes& said_;
    Bytes& heard_;
};

}  // namespace borough::test
