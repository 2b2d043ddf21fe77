// Who may lead, case by case. The simulation has only servers with data folders, and these have the rest too.

#include "server/failover/election.hpp"

#include <doctest/doctest.h>

#include "server/failover/etcd.hpp"

namespace borough::test {
namespace {

using namespace std::chrono_literals;

const NodeId ann = next_node_id(true, 0, uint64_t{1} << 30);
const NodeId bob = next_node_id(true, 0, uint64_t{2} << 30);

NodeId restarted(NodeId node) { return next_node_id(true, node, 0); }

Candidate from_folder(NodeId node, const WorldRecord& remembered, Tick tick) {
    return {{restarted(node), remembered.term, remembered}, tick};
}

std::optional<NodeId> winner_of(std::optional<WorldRecord> record, std::vector<Candidate> candidates, Time vacant) {
    ElectionState state{.record = std::move(record), .candidates = std::move(candidates)};
    for (Candidate& each : state.candidates) {
        const std::optional<Time> patience = Election(state).patience(each);
        each.insists = each.insists || (patience && vacant >= *patience);
    }
    return Election(state).winner(vacant);
}

TEST_CASE("records are read as they were written, by this release and by the first") {
    const WorldRecord record{4, 1, {2}, 9, 464, 3, true};
    CHECK(parse_record(record_text(record) + " later 7") == record);
    CHECK(parse_record("term 4 holder 1 heir 2") == WorldRecord{4, 1, {2}});
    CHECK(!parse_record("somebody else's"));
}

TEST_CASE("an heir takes over at once, the last leader after it, and nobody once the world has ended") {
    WorldRecord record{4, ann, {bob}};
    CHECK(may_take_over(record, bob, 0s));
    CHECK(!may_take_over(record, restarted(bob), 1h));
    CHECK(!may_take_over(record, ann, 999ms));
    CHECK(may_take_over(record, ann, 1s));
    record.ended = true;
    CHECK(!may_take_over(record, bob, 1h));
}

TEST_CASE("a data folder that was left behind waits for the newest, even if etcd has been emptied") {
    const WorldRecord early{1, ann, {bob}, ann, 200};
    const WorldRecord late{1, ann, {}, ann, 464};
    const Candidate behind = from_folder(bob, early, 216);
    const Candidate newest = from_folder(ann, late, 464);
    for (const std::optional<WorldRecord>& record : {std::optional(late), std::optional<WorldRecord>()}) {
        CHECK(!winner_of(record, {behind}, 1h));
        CHECK(winner_of(record, {behind, newest}, 0s) == newest.state.node);
        CHECK(winner_of(record, {newest}, 0s) == newest.state.node);
        CHECK(!winner_of(record, {behind, {{7}}}, 1h));
    }
}

TEST_CASE("a restarted heir leads only if it has all that was acknowledged") {
    const WorldRecord record{1, ann, {bob}, ann, 400};
    CHECK(!winner_of(record, {from_folder(bob, record, 399)}, 1h));
    CHECK(!winner_of(record, {from_folder(bob, record, 400)}, 2s));
    CHECK(winner_of(record, {from_folder(bob, record, 400)}, 3s) == restarted(bob));
}

TEST_CASE("a holder whose disk fell behind waits for its heir, and for half a minute if it has none") {
    const WorldRecord record{1, ann, {bob}, ann, 61'000};
    const Candidate holder = from_folder(ann, record, 1000);
    CHECK(!winner_of(record, {holder}, 1h));
    CHECK(winner_of(record, {holder, from_folder(bob, record, 100'000)}, 0s) == restarted(bob));
    const WorldRecord alone{1, ann, {}, ann, 61'000};
    CHECK(!winner_of(alone, {holder}, 29s));
    CHECK(winner_of(alone, {holder}, 30s) == restarted(ann));
}

TEST_CASE("of two worlds, it is the one that was insisted on that leads") {
    const WorldRecord theirs{9, 5, {}, 5, 9000};
    Candidate insistent = from_folder(ann, {3, ann, {bob}, ann}, 100);
    insistent.insists = true;
    const Candidate sibling = from_folder(bob, {3, ann, {bob}, ann}, 110);
    CHECK(winner_of(theirs, {insistent, sibling, {{7, 9, theirs}, 8000}}, 0s) == restarted(bob));
}

TEST_CASE("two copies of one folder get ids of their own") {
    CHECK(next_node_id(true, ann, 1) != next_node_id(true, ann, 2));
    CHECK(share_folder(ann, next_node_id(true, ann, UINT64_MAX)));
    CHECK(!share_folder(ann, bob));
}

TEST_CASE("an operator who insists gets the best copy that is present, and a new world only if there is none") {
    const WorldRecord record{1, ann, {}, ann, 464};
    const Candidate founder{{7}, std::nullopt, true};
    CHECK(winner_of(record, {founder}, 0s) == 7);
    CHECK(winner_of(record, {founder, from_folder(bob, record, 216)}, 0s) == restarted(bob));
}

TEST_CASE("of two recordings the newer leads, and the older gives it half a minute to come") {
    const WorldRecord record{1, 5, {}, 5, 464};
    const Candidate older{{7}, 216};
    const Candidate newer{{6}, 464};
    CHECK(!winner_of(record, {older}, 29s));
    CHECK(winner_of(record, {older}, 30s) == 7);
    CHECK(winner_of(record, {older, newer}, 3s) == 6);
    CHECK(winner_of(std::nullopt, {older, newer}, 3s) == 6);
}

TEST_CASE("a new world begins where there was none, or where one with no data folder has ended") {
    const Candidate fresh{{7}};
    CHECK(!winner_of(std::nullopt, {fresh}, 2s));
    CHECK(winner_of(std::nullopt, {fresh}, 3s) == 7);
    CHECK(!winner_of(WorldRecord{1, 5}, {fresh}, 1h));
    CHECK(winner_of(WorldRecord{.term = 1, .holder = 5, .ended = true}, {fresh}, 0s) == 7);
    CHECK(!winner_of(WorldRecord{.term = 1, .holder = ann, .committed = 9, .ended = true}, {fresh}, 1h));
    CHECK(winner_of(WorldRecord{1, ann}, {{{restarted(ann)}}}, 3s) == restarted(ann));
}

TEST_CASE("a record of another founder, or of an earlier term, is foreign") {
    const NodeState state{bob, 3, WorldRecord{3, ann, {}, ann}};
    CHECK(!is_foreign({4, bob, {}, ann}, state));
    CHECK(is_foreign({4, bob, {}, bob}, state));
    CHECK(is_foreign({2, ann, {}, ann}, state));
}

TEST_CASE("etcd's addresses give up their passwords, and take TLS when it is asked for") {
    EtcdSettings plain;
    REQUIRE(add_etcd_endpoints(plain, {"root:p%40ss@127.0.0.1:2379/, http://127.0.0.2:2379"}));
    CHECK(plain.endpoints == std::vector<std::string>{"http://127.0.0.1:2379", "http://127.0.0.2:2379"});
    CHECK(plain.user == "root");
    CHECK(plain.password == "p@ss");

    EtcdSettings secure{.tls = {.authority = "ca.pem"}};
    REQUIRE(add_etcd_endpoints(secure, {"127.0.0.1:2379"}));
    CHECK(secure.endpoints[0] == "https://127.0.0.1:2379");
    for (const char* wrong : {"http://root:hush@127.0.0.1:2379", "ftp://root:hush@127.0.0.1", "https://root:hush@[:1",
                              "root:1,hush@127.0.0.1", "root:12/hush@127.0.0.1"}) {
        const Status refused = add_etcd_endpoints(secure, {wrong});
        REQUIRE(!refused);
        CHECK(refused.error().message.find("hush") == std::string::npos);
    }
}

}  // namespace
}  // namespace borough::test
