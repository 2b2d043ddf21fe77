#include "protocol/transport/socket_buffers.hpp"

#include <enet/enet.h>

namespace borough {
namespace {

#ifdef _WIN32
using OptionLength = int;
#else
using OptionLength = socklen_t;
#endif

int enlarge_buffer(ENetSocket socket, int option, int wanted_bytes) {
    setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char*>(&wanted_bytes), sizeof wanted_bytes);
    int given = 0;
    OptionLength length = sizeof given;
    getsockopt(socket, SOL_SOCKET, option, reinterpret_cast<char*>(&given), &length);
#ifdef __linux__
    // It reports twice what it granted, the rest being for its own bookkeeping.
    given /= 2;
#endif
    return given;
}

}  // namespace

std::optional<std::string> SocketBuffers::shortfall() const {
    std::string cure;
    if (receive_bytes < wanted_bytes) cure += " net.core.rmem_max=" + std::to_string(wanted_bytes);
    if (send_bytes < wanted_bytes) cure += " net.core.wmem_max=" + std::to_string(wanted_bytes);
    if (cure.empty()) return std::nullopt;
    const auto kib = [](int bytes) { return std::to_string(bytes / 1024) + " KiB"; };
    return "the system caps the UDP port's buffers at " + kib(receive_bytes) + " to receive and " + kib(send_bytes) +
           " to send, not " + kib(wanted_bytes) +
           ", so with hundreds of clients datagrams will be lost. On the host, run: sysctl -w" + cure;
}

SocketBuffers enlarge_buffers(intptr_t socket, int wanted_bytes) {
    const auto native = static_cast<ENetSocket>(socket);
    return {wanted_bytes, enlarge_buffer(native, SO_RCVBUF, wanted_bytes),
            enlarge_buffer(native, SO_SNDBUF, wanted_bytes)};
}

}  // namespace borough
