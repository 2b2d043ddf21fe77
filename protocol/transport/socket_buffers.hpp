#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace borough {

// ENet's 256 KiB loses half of one tick's inputs from a thousand clients.
inline constexpr int wanted_socket_buffer_bytes = 4 << 20;

struct SocketBuffers {
    int wanted_bytes = 0;
    int receive_bytes = 0;
    int send_bytes = 0;

    // If the system gave less than was wanted: a warning, with the command that cures it.
    std::optional<std::string> shortfall() const;
};

// Asks for both buffers, and reads back what was given, since Linux caps them in silence.
SocketBuffers enlarge_buffers(intptr_t socket, int wanted_bytes);

}  // namespace borough
