#include "server/app/operator_state.hpp"

#include <doctest/doctest.h>

#include "content/scenario/json_commands.hpp"

namespace borough::test {
namespace {

const NodeId first_run = next_node_id(true, 0, uint64_t{3} << 30);
const NodeId second_run = next_node_id(true, first_run, 1);
const std::string flag_body = R"({"do": "flag", "name": "a", "tick": 50})";

// With "foe" and "rival" banned, "friend" unbanned, and a command for tick 50.
NodeState stored_state() {
    NodeState state{.record = WorldRecord{.term = 1, .founder = 7}};
    OperatorState leader(first_run, BanList{"foe", "rival", "friend"});
    leader.inherit(state, 0, scenario::read_json_commands);
    leader.unban("friend");
    leader.schedule(50, flag_body, {{"flag"}}, SIZE_MAX).or_throw();
    state.data = leader.encode(1);
    return state;
}

BanList bans_of(NodeId node, std::optional<BanList> file) {
    OperatorState state(node, std::move(file));
    state.inherit(stored_state(), 0, scenario::read_json_commands);
    return state.bans();
}

TEST_CASE("another server's ban file adds to the bans, and the writer's own is taken as it was edited") {
    CHECK(bans_of(9, BanList{"local", "friend"}) == BanList{"foe", "local", "rival"});
    CHECK(bans_of(second_run, BanList{"foe", "friend"}) == BanList{"foe", "friend"});
    CHECK(bans_of(second_run, std::nullopt) == BanList{"foe", "rival"});
}

TEST_CASE("a ban file still counts after a term that committed nothing") {
    OperatorState state(9, BanList{"local"});
    for (int term = 0; term < 2; ++term) state.inherit(stored_state(), 0, scenario::read_json_commands);
    CHECK(state.bans().contains("local"));
}

TEST_CASE("queued commands are inherited by the same world, if their tick is still to come") {
    const auto inherited = [](uint64_t founder, Tick tick) {
        NodeState stored = stored_state();
        stored.record->founder = founder;
        OperatorState state(9, std::nullopt);
        state.inherit(stored, tick, scenario::read_json_commands);
        return state.take_due(49).size();
    };
    CHECK(inherited(7, 49) == 1);
    CHECK(inherited(7, 50) == 0);
    CHECK(inherited(8, 49) == 0);
}

TEST_CASE("any number of queued requests is stored again as it was inherited") {
    NodeState stored;
    OperatorState first(first_run, std::nullopt);
    for (size_t count = 0; count < 4; ++count) {
        stored.data = first.encode(1);
        OperatorState next(first_run, std::nullopt);
        next.inherit(stored, 0, scenario::read_json_commands);
        CHECK(next.encode(1).rest == stored.data.rest);
        CHECK(next.take_due(49).size() == count);
        first.schedule(50, "[\n" + flag_body + "]", {{"flag"}}, SIZE_MAX).or_throw();
    }
}

}  // namespace
}  // namespace borough::test
