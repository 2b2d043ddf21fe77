#include "protocol/transport/socket_buffers.hpp"

#include <doctest/doctest.h>
#include <enet/enet.h>

#include <fstream>

namespace borough::test {
namespace {

TEST_CASE("a socket's buffers are read back, and a cap is told with its cure") {
    int receive_cap = 0;
    int send_cap = 0;
    std::ifstream("/proc/sys/net/core/rmem_max") >> receive_cap;
    std::ifstream("/proc/sys/net/core/wmem_max") >> send_cap;
    REQUIRE(std::min(receive_cap, send_cap) > 0);

    const ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    const SocketBuffers granted = enlarge_buffers(socket, std::min(receive_cap, send_cap));
    const SocketBuffers capped = enlarge_buffers(socket, std::max(receive_cap, send_cap) + 1);
    enet_socket_destroy(socket);
    CHECK(!granted.shortfall());
    CHECK(capped.receive_bytes == receive_cap);
    CHECK(capped.send_bytes == send_cap);
    CHECK(capped.shortfall());

    const std::string warning = SocketBuffers{4 << 20, 212'992, 4 << 20}.shortfall().value();
    CHECK(warning.find("208 KiB to receive") != std::string::npos);
    CHECK(warning.ends_with("sysctl -w net.core.rmem_max=4194304"));
}

}  // namespace
}  // namespace borough::test
