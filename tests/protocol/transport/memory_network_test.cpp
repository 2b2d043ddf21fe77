#include "protocol/transport/memory_network.hpp"

#include <doctest/doctest.h>

#include <set>

#include "tests/protocol/transport/inbox.hpp"

namespace borough::test {
namespace {

using std::chrono::milliseconds;

struct MemoryPair {
    explicit MemoryPair(uint64_t seed, const LinkFaults& faults = {}, const TransportLimits& limits = {})
        : network(seed, faults), server(network.listen(limits)), client(network.connect()) {
        run(1);
    }
    void run(int steps) {
        for (int i = 0; i < steps; ++i) {
            now += milliseconds(10);
            at_server.read(*server, now);
            if (client) at_client.read(*client, now);
        }
    }

    MemoryNetwork network;
    std::unique_ptr<Transport> server;
    std::unique_ptr<Transport> client;
    Heard at_server;
    Heard at_client;
    Time now{};
};

Heard over_a_bad_memory_link(uint64_t seed) {
    MemoryPair pair(seed, {.loss = 0.2, .duplication = 0.1, .delay = milliseconds(30), .jitter = milliseconds(50)});
    for (const Bytes& message : numbered_messages(1000)) {
        pair.server->send(pair.at_server.connected[0], Channel::control, message);
        pair.server->send(pair.at_server.connected[0], Channel::datagram, message);
        pair.run(1);
    }
    pair.run(300);
    return pair.at_client;
}

TEST_CASE("a simulated link drops, repeats and reorders datagrams, and never reliable messages") {
    Heard heard = over_a_bad_memory_link(1);
    CHECK(heard.on(Channel::control) == numbered_messages(1000));
    const std::vector<Bytes>& datagrams = heard.on(Channel::datagram);
    const std::set<Bytes> distinct(datagrams.begin(), datagrams.end());
    CHECK(distinct.size() > 750);
    CHECK(distinct.size() < 850);
    CHECK(datagrams.size() > distinct.size() + 50);
    CHECK_FALSE(std::is_sorted(datagrams.begin(), datagrams.end()));
}

TEST_CASE("the seed decides what a simulated link does") {
    CHECK(over_a_bad_memory_link(1).messages == over_a_bad_memory_link(1).messages);
    CHECK(over_a_bad_memory_link(1).messages != over_a_bad_memory_link(2).messages);
}

TEST_CASE("a simulated peer's last message arrives before its disconnection") {
    MemoryPair pair(3, {.loss = 0.5, .delay = milliseconds(20)});
    pair.server->send(pair.at_server.connected[0], Channel::control, Bytes{7});
    pair.server->disconnect(pair.at_server.connected[0]);
    pair.run(200);
    CHECK(pair.at_client.on(Channel::control) == std::vector<Bytes>{Bytes{7}});
    CHECK(pair.at_client.disconnected.size() == 1);
    CHECK(pair.at_server.disconnected == pair.at_server.connected);
}

TEST_CASE("a simulated peer that has died times out") {
    MemoryPair pair(4, {}, {.timeout = std::chrono::seconds(1)});
    pair.client.reset();
    pair.run(90);
    CHECK(pair.at_server.disconnected.empty());
    pair.run(20);
    CHECK(pair.at_server.disconnected.size() == 1);
}

}  // namespace
}  // namespace borough::test
