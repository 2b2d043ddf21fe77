#include "tests/server/replication/cluster.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"
#include "tools/bisect/bisect.hpp"

using namespace borough;
using namespace borough::test;

namespace {

using Outcome = Replica::Outcome;

void for_each_seed(uint64_t count, FunctionRef<void(uint64_t)> test) {
    const char* chosen = std::getenv("BOROUGH_SEED");
    const uint64_t first = chosen != nullptr ? std::strtoull(chosen, nullptr, 10) : 1;
    for (uint64_t seed = first; seed < first + (chosen != nullptr ? 1 : count); ++seed) {
        INFO("BOROUGH_SEED=", seed);
        test(seed);
    }
}

// By a build with no flip in it, so all that it finds comes from the evidence.
Findings findings_in(const Evidence& evidence) {
    const Registry clean = flipped_city();
    Recording server = Recording::from_bytes(evidence.server).or_throw();
    Recording replica = Recording::from_bytes(evidence.replica).or_throw();
    return bisect_evidence(server, replica, {clean});
}

void check_blames(ClusterReplica& replica, Tick tick, const std::string& field, const std::string& system) {
    REQUIRE(replica.evidence.size() == 1);
    const Findings found = findings_in(replica.evidence[0]);
    INFO(report_text(found));
    CHECK(found.tick == tick);
    CHECK(found.system == system);
    REQUIRE(found.causes.total == 1);
    CHECK(found.causes.listed[0].field == field);
    CHECK(found.causes.listed[0].name == "bob");
}

std::string wrong_side(const ClusterReplica& replica) {
    return std::string(replica.evidence.at(0).result.value().wrong().value_or("unknown"));
}

}  // namespace

TEST_CASE("replicas that join at any time agree over a bad link while clients come and go") {
    for_each_seed(6, [](uint64_t seed) {
        Cluster cluster(seed, flipped_city(), {.checkpoint_seconds = 5});
        Random random(seed, 0, {}, "test.schedule");
        for (int round = 0; round < 4; ++round) {
            cluster.add_replica();
            cluster.add_client();
            cluster.add_client();
            cluster.run(60 + random.below(90));
            std::next(cluster.clients.begin(), random.below(cluster.clients.size()))->close();
        }
        cluster.run(120);
        cluster.end();
        CHECK(cluster.player_inputs > 500);
        CHECK(cluster.hub.totals().mismatches == 0);
        CHECK(cluster.hub.totals().agreed_tick == cluster.world.tick());
        for (ClusterReplica& each : cluster.replicas) {
            CHECK(each->outcome() == Outcome::server_ended);
            CHECK(each->ticks_checked() > 60);
            REQUIRE(each->world() != nullptr);
            CHECK(hash_of(*each->world()) == hash_of(cluster.world));
        }
    });
}

TEST_CASE("the majority says that the replica is wrong, and the evidence says where") {
    for_each_seed(3, [](uint64_t seed) {
        Cluster cluster(seed);
        ClusterReplica& good = cluster.add_replica();
        ClusterReplica& bad = cluster.add_replica(flipped_city({"150:bob:body.position:players"}));
        cluster.add_client();
        cluster.run(300);
        cluster.end();
        CHECK(good->outcome() == Outcome::server_ended);
        CHECK(bad->outcome() == Outcome::mismatch);
        check_blames(bad, 150, "body.position", "players");
        CHECK(wrong_side(bad) == "replica");
        CHECK(cluster.hub.totals().first_mismatches.at(0).result.wrong() == "replica");
    });
}

TEST_CASE("the majority says that the server is wrong, even at its last tick") {
    for_each_seed(3, [](uint64_t seed) {
        Cluster cluster(seed, flipped_city({"150:bob:body.mass:bodies"}));
        cluster.add_replica();
        cluster.add_replica();
        cluster.run(150);
        cluster.end();
        for (ClusterReplica& each : cluster.replicas) {
            check_blames(each, 150, "body.mass", "bodies");
            CHECK(wrong_side(each) == "server");
        }
    });
}

TEST_CASE("a replica that is a minute behind gets the server's state of that very tick") {
    for (const bool loses_connection : {false, true}) {
        CAPTURE(loses_connection);
        Cluster cluster(1, flipped_city({"1790:bob:body.mass:bodies"}));
        ClusterReplica& slow = cluster.add_replica();
        cluster.run(1700);
        (loses_connection ? slow.paused : slow.busy) = true;
        cluster.run(1800);
        REQUIRE(slow.evidence.empty());
        slow.paused = slow.busy = false;
        cluster.run(600);
        CHECK(slow->joins() == 1);
        check_blames(slow, 1790, "body.mass", "bodies");
        CHECK(wrong_side(slow) == "unknown");
    }
}

TEST_CASE("a replica that is further behind joins again, and a dead one is forgotten") {
    Cluster cluster(1, flipped_city(), {.checkpoint_seconds = 4, .wait_for_threads = true});
    ClusterReplica& slow = cluster.add_replica();
    ClusterReplica& dead = cluster.add_replica();
    cluster.run(90);
    slow.busy = dead.paused = true;
    cluster.run(450);
    slow.busy = false;
    cluster.run(90);
    CHECK(cluster.hub.replicas() == 1);
    cluster.end();
    CHECK(slow->joins() > 1);
    CHECK(slow->outcome() == Outcome::server_ended);
    CHECK(slow->world()->tick() == 630);
}

TEST_CASE("with --keep-going a replica loads the server's world and catches the next mismatch too") {
    Cluster cluster(1);
    ClusterReplica& replica = cluster.add_replica(flipped_city({"100:bob:body.mass", "250:ann:body.mass"}), true);
    cluster.run(400);
    cluster.end();
    REQUIRE(replica.evidence.size() == 2);
    CHECK(replica.evidence[1].tick == 250);
    CHECK(replica->outcome() == Outcome::server_ended);
    CHECK(hash_of(*replica->world()) == hash_of(cluster.world));
}

TEST_CASE("evidence is read from its folder where a field is out of range") {
    Cluster cluster(1, flipped_city({"100:bob:body.mass:inputs"}));
    cluster.setup.events.push_back({90, {"set", {{"entity", "bob"}, {"field", "body.mass"}, {"value", 16000}}}});
    ClusterReplica& replica = cluster.add_replica();
    cluster.run(200);
    check_blames(replica, 100, "body.mass", "inputs");
    CHECK(findings_in(replica.evidence[0]).causes.listed[0].a.starts_with("16000.0000"));

    const ScratchDir scratch;
    const std::string first = write_evidence(replica.evidence[0], scratch / "a/b").or_throw();
    const std::string second = write_evidence(replica.evidence[0], scratch / "a/b").or_throw();
    CHECK(evidence_folders(scratch / "a/b") == std::vector{first, second});
    CHECK(file_bytes(first + "/server.replay") == replica.evidence[0].server);
}

TEST_CASE("a server that cannot make its tick again says so") {
    Registry once = flipped_city();
    once.extend_system(0, [done = std::make_shared<bool>(false)](World& world) {
        if (world.tick() == 100 && !std::exchange(*done, true)) world.destroy(*world.find("bob"));
    });
    Cluster cluster(1, once);
    ClusterReplica& replica = cluster.add_replica();
    cluster.run(200);
    const Findings found = findings_in(replica.evidence.at(0));
    CHECK(found.tick == 100);
    CHECK_FALSE(found.system);
    CHECK(mentions(report_text(found), "tick 100 of the server cannot be reproduced (the server made tick 100 again"));
}

TEST_CASE("other rules and another registry are refused by name") {
    Registry with_rules = flipped_city();
    with_rules.rules("dog_catcher", 4);
    Registry with_system = flipped_city();
    with_system.system(Stage::react, "cats", [](World&) {});
    Cluster cluster(1);
    ClusterReplica& first = cluster.add_replica(with_rules);
    ClusterReplica& second = cluster.add_replica(with_system);
    cluster.run(150);
    CHECK(first->outcome() == Outcome::refused);
    CHECK(mentions(first->reason(), "dog_catcher"));
    CHECK(second->outcome() == Outcome::refused);
    CHECK(mentions(second->reason(), "only the replica has the system cats"));
    CHECK(cluster.hub.totals().joins == 0);
}
