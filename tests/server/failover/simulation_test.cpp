// Whole clusters under one seed: real elections, replicas and servers, on a simulated clock, disk, network and etcd.
// BOROUGH_SEEDS=FIRST-LAST chooses the seeds. With one seed, the servers' log is shown.

#include <doctest/doctest.h>

#include <cstdlib>

#include "protocol/io/log.hpp"
#include "protocol/messages/session.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/server/failover/simulated_node.hpp"
#include "tests/support/optimised.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;

constexpr Time pass_time = 25ms;
constexpr Time time_of_faults = 20s;
constexpr Time longest_fault = 8s;
constexpr Time time_to_recover = longest_fault + 20s;

class ClusterRun {
public:
    explicit ClusterRun(uint64_t seed) : sim_(seed), has_stalls_(seed % 3 == 0) {}

    void run() {
        await("the first leader", 15s, [this] { return is_whole(); });
        pass(500ms);
        if (has_stalls_) sim_.most_ticks_lost = UINT32_MAX;
        sim_.etcd_failure_rate = sim_.random.chance(0.5_x) ? 0.05_x : 0_x;
        for (const Time until = sim_.now + time_of_faults; sim_.now < until;) {
            inject_fault();
            // Often the next fault comes while the cluster is still dealing with this one.
            pass(between(sim_.random, 0s, sim_.random.chance(0.5_x) ? 400ms : 5s));
        }
        sim_.etcd_failure_rate = 0_x;
        await("a leader with every standby in sync, once the faults had stopped", time_to_recover,
              [this] { return sim_.now >= faults_end_at_ && is_whole(); });
        check_one_history();

        Machine& hung = *leading_machine();
        hung.hung_until = Time::max();
        await("a successor to a leader that hangs for good", sim_.lease + 3s,
              [&] { return leading_machine() != nullptr && leading_machine() != &hung; });
    }

    const Referee& referee() const { return sim_.referee; }

private:
    Machine* leading_machine() {
        Machine* found = nullptr;
        for (Machine& machine : sim_.machines) {
            if (machine.leader() == nullptr || !machine.leader()->leadership.lease().holds()) continue;
            if (found != nullptr) throw BadInput("there are two leaders");
            found = &machine;
        }
        return found;
    }

    bool is_whole() {
        const Machine* machine = leading_machine();
        if (machine == nullptr) return false;
        const Leadership& leadership = machine->leader()->leadership;
        const auto has_world = [](const Machine& each) { return each.replica_world() != nullptr; };
        const size_t standbys = sim_.machines.size() - 1;
        return leadership.phase() == Leadership::Phase::leading &&
               leadership.in_sync().heirs(machine->leader()->world.tick()).size() == standbys &&
               leadership.lease().record().heirs == leadership.in_sync().heirs() &&
               std::cmp_equal(std::ranges::count_if(sim_.machines, has_world), standbys);
    }

    void check_one_history() {
        const World& world = leading_machine()->leader()->world;
        sim_.referee.check_history(world.tick(), hash_of(world));
        for (const Machine& machine : sim_.machines) {
            const World* copy = machine.replica_world();
            if (copy != nullptr && !sim_.referee.is_ancestor(hash_of(*copy), hash_of(world)))
                throw BadInput("a standby has another history");
        }
    }

    void pass(Time span) {
        for (const Time until = sim_.now + span; sim_.now < until;) {
            sim_.now += pass_time;
            sim_.etcd.update();
            for (Machine& machine : sim_.machines) {
                machine.update();
                leading_machine();
            }
            Machine* machine = leading_machine();
            if (machine != nullptr && sim_.now >= machine->hung_until) use(*machine);
        }
    }

    void await(const char* what, Time longest, FunctionRef<bool()> done) {
        for (const Time until = sim_.now + longest; !done(); pass(pass_time)) {
            if (sim_.now >= until) throw BadInput(joined("there was never ", what));
        }
    }

    // As operators and players do.
    void use(Machine& machine) {
        SimulatedLeader& leader = *machine.leader();
        if (leader.leadership.phase() != Leadership::Phase::leading) return;
        if (sim_.random.chance(0.04_x)) leader.post_note();
        if (sim_.random.chance(0.02_x)) leader.schedule_note();
        if (sim_.random.chance(0.02_x)) leader.change_ban(joined("foe ", sim_.random.below(4)));
        if (player_ != nullptr) {
            player_->receive(sim_.now, [this](const TransportEvent& event) { play(event); });
            player_->flush(sim_.now);
        }
        if (!sim_.random.chance(0.02_x)) return;
        if (player_ != nullptr) {
            player_->disconnect(server_peer_);
            player_->flush(sim_.now);
        }
        player_ = machine.network.connect();
    }

    void play(const TransportEvent& event) {
        if (event.kind != TransportEvent::Kind::connected) return;
        server_peer_ = event.peer;
        player_->send(event.peer, Channel::control, encode(Hello{}));
        player_->send(event.peer, Channel::control, encode(JoinRequest{}));
    }

    Time span() {
        const Time drawn = between(sim_.random, 100ms, sim_.random.chance(0.5_x) ? 1s : longest_fault);
        faults_end_at_ = std::max(faults_end_at_, sim_.now + drawn + 100ms);
        return drawn;
    }

    void inject_fault() {
        Machine* leader = leading_machine();
        const bool at_leader = leader != nullptr && sim_.random.chance(0.5_x);
        Machine& machine = at_leader ? *leader : sim_.machines[sim_.random.below(sim_.machines.size())];
        const uint32_t fault = sim_.random.below(12);
        constexpr auto faults =
            names("power cut", "power cut", "stop", "hang", "cut from etcd", "cut from peers", "disk stall", "handover",
                  "etcd down", "etcd emptied", "all lose power", "all stop");
        log_info("== ", sim_.now.count() / 1000, " ms: ", faults[fault], ", machine ",
                 &machine == leader ? "leading" : "other");
        switch (fault) {
            case 0:
            case 1: return machine.lose_power(span());
            case 2: return machine.stop(span());
            case 3: machine.hung_until = sim_.now + span(); return;
            case 4: machine.cut_from_etcd_until = sim_.now + span(); return;
            case 5: machine.cut_from_peers_until = sim_.now + span(); return;
            case 6: return machine.disk.stall_for(has_stalls_ ? span() : 0s);
            case 7: return request_handover(leader);
            case 8: return sim_.etcd.be_down_for(span());
            case 9: return empty_etcd();
            default: break;
        }
        for (Machine& each : sim_.machines) {
            if (fault == 10) each.lose_power(span());
            if (fault == 11) each.stop(span());
        }
        if (sim_.random.chance(0.3_x)) empty_etcd();
    }

    void empty_etcd() {
        sim_.etcd.empty();
        // The leader takes a while to find out.
        faults_end_at_ = std::max(faults_end_at_, sim_.now + sim_.lease);
    }

    void request_handover(Machine* leader) const {
        const bool can =
            leader != nullptr && sim_.now >= leader->hung_until && leader->leader()->leadership.can_hand_over();
        if (can) leader->leader()->hand_over_or_end();
    }

    Simulation sim_;
    bool has_stalls_;
    Time faults_end_at_{};
    std::unique_ptr<Transport> player_;
    PeerId server_peer_ = 0;
};

std::pair<uint64_t, uint64_t> chosen_seeds() {
    const char* chosen = std::getenv("BOROUGH_SEEDS");
    if (chosen == nullptr) return {1, is_optimised ? 300 : 30};
    const std::string range = chosen;
    return {std::stoull(range), std::stoull(range.substr(range.find('-') + 1))};
}

TEST_CASE("a node that hangs between its claim and the answer does not begin a term that is over") {
    set_log_level(LogLevel::off);
    for (const uint64_t seed : {2422U, 6457U, 6968U}) CHECK_NOTHROW(ClusterRun(seed).run());
}

TEST_CASE("under any faults there is one leader and one history, and nothing that was acknowledged is lost") {
    const auto [first, last] = chosen_seeds();
    set_log_level(first == last ? LogLevel::info : LogLevel::off);
    size_t terms = 0;
    size_t promises = 0;
    size_t snapshots = 0;
    size_t failures = 0;
    for (uint64_t seed = first; seed <= last && failures < 5; ++seed) {
        ClusterRun run(seed);
        try {
            run.run();
        } catch (const BadInput& broken) {
            ++failures;
            drain_log();
            FAIL_CHECK("seed ", seed, ": ", std::string(broken.what()));
        }
        snapshots += run.referee().snapshots();
        terms += run.referee().terms();
        promises += run.referee().promises();
    }
    const uint64_t seeds = last - first + 1;
    MESSAGE(seeds, " seeds had ", terms, " terms and ", promises, " acknowledgements");
    CHECK(failures == 0);
    if (seeds < 30) return;
    CHECK(terms >= 3 * seeds);
    CHECK(promises >= 5 * seeds);
    CHECK(snapshots >= 20 * seeds);
}

}  // namespace
}  // namespace borough::test
