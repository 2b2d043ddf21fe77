// The rules of failover, with no process and no clock.

#include <doctest/doctest.h>

#include "protocol/io/log.hpp"
#include "protocol/transport/memory_network.hpp"
#include "server/failover/in_sync_set.hpp"
#include "server/failover/output_commit_gate.hpp"
#include "sim/core/random.hpp"
#include "tests/protocol/transport/inbox.hpp"

namespace borough::test {
namespace {

TEST_CASE("whomever etcd might name as an heir has every tick that clients saw") {
    set_log_level(LogLevel::off);
    uint64_t strikes = 0;
    uint64_t ticks_with_heir = 0;
    for (uint64_t seed = 1; seed <= 20; ++seed) {
        Random random(seed, 0, {}, "test.succession");
        std::array<Tick, 4> has{};
        std::array<bool, 4> is_stalled{};
        std::array<bool, 4> is_away{};
        InSyncSet in_sync(true, 30, 0, std::vector<NodeId>{1});
        // etcd holds any one of the lists since the last that it confirmed.
        std::vector<std::vector<NodeId>> lists{{1}};
        Tick shown = 0;
        for (Tick tick = 1; tick < 2000; ++tick) {
            shown = std::max(shown, std::min(tick, in_sync.may_show()));
            std::vector<StandbyProgress> progress;
            for (NodeId node = 1; node < has.size(); ++node) {
                if (random.chance(is_stalled[node] ? 0.05_x : 0.005_x)) is_stalled[node] = !is_stalled[node];
                if (random.chance(is_away[node] ? 0.05_x : 0.002_x)) is_away[node] = !is_away[node];
                if (!is_stalled[node] && !is_away[node])
                    has[node] = std::max(has[node], tick - std::min(tick, random.below(4)));
                if (!is_away[node]) progress.push_back({node, has[node]});
            }
            if (random.chance(0.2_x)) lists = {lists.back()};
            if (in_sync.update(progress, tick, lists.size() == 1)) lists.push_back(in_sync.heirs());
            shown = std::max(shown, std::min(tick, in_sync.may_show()));
            for (const std::vector<NodeId>& list : lists) {
                for (const NodeId heir : list) REQUIRE(has[heir] >= shown);
            }
            // Nor does a standby hold clients up for long.
            REQUIRE(tick - shown < 120);
            ticks_with_heir += in_sync.heirs().empty() ? 0 : 1;
        }
        strikes += in_sync.strikes();
    }
    CHECK(strikes > 100);
    CHECK(ticks_with_heir > 30'000);
}

TEST_CASE(
    "the output commit gate holds a tick's messages in order until it may be shown, and passes nothing without the "
    "lease") {
    MemoryNetwork network(1);
    Tick tick = 1;
    bool leads = true;
    OutputCommitGate gate(
        network.listen({}), [&] { return tick; }, [&] { return leads; });
    const std::unique_ptr<Transport> client = network.connect();
    Heard at_server;
    Heard at_client;
    const auto exchange = [&] {
        at_server.read(gate, {});
        at_client.read(*client, {});
        return at_client.on(Channel::control).size();
    };
    exchange();
    const PeerId peer = at_server.connected.at(0);
    const std::vector<Bytes> messages = numbered_messages(3);
    for (const Bytes& message : messages) {
        gate.send(peer, Channel::control, message);
        ++tick;
    }
    gate.send(peer, Channel::bulk, Bytes{9});
    gate.disconnect(peer);
    CHECK(exchange() == 0);
    CHECK(at_client.on(Channel::bulk).size() == 1);
    gate.release(2, {});
    CHECK(exchange() == 2);
    leads = false;
    gate.release(tick, {});
    CHECK(!gate.send(peer, Channel::bulk, Bytes{9}));
    CHECK(exchange() == 2);
    gate.open_for_good({});
    exchange();
    CHECK(at_client.on(Channel::control) == messages);
    CHECK(at_client.disconnected.size() == 1);
}

}  // namespace
}  // namespace borough::test
