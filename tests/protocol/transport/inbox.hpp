#pragma once

#include "protocol/transport/transport.hpp"

namespace borough::test {

// All that one transport has reported.
struct Heard {
    std::vector<PeerId> connected;
    std::vector<PeerId> disconnected;
    std::array<std::vector<Bytes>, channel_count> messages;

    void read(Transport& transport, Time now) {
        transport.receive(now, [this](const TransportEvent& event) {
            if (event.kind == TransportEvent::Kind::connected) connected.push_back(event.peer);
            if (event.kind == TransportEvent::Kind::disconnected) disconnected.push_back(event.peer);
            if (event.kind == TransportEvent::Kind::message)
                on(event.channel).emplace_back(event.bytes.begin(), event.bytes.end());
        });
        transport.flush(now);
    }
    std::vector<Bytes>& on(Channel channel) { return messages[static_cast<size_t>(channel)]; }
};

inline std::vector<Bytes> numbered_messages(size_t count, size_t size = 2) {
    std::vector<Bytes> all(count, Bytes(size));
    for (size_t i = 0; i < count; ++i) {
        all[i][0] = static_cast<uint8_t>(i >> 8);
        all[i][1] = static_cast<uint8_t>(i);
    }
    return all;
}

}  // namespace borough::test
