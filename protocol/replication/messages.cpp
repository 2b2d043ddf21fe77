#include "protocol/replication/messages.hpp"

namespace borough::replication {

std::optional<std::string_view> VoteResult::wrong() const {
    if (with_server > voters / 2) return "replica";
    if (with_replica > voters / 2) return "server";
    if (most_other > voters / 2) return "both";
    return std::nullopt;
}

std::string VoteResult::text() const {
    const std::string of_all = " of the " + std::to_string(voters) + " that made the tick have ";
    if (!wrong()) {
        return voters == 2 ? "it is one against one, and a second replica would tell who is wrong"
                           : "there is no majority: " + std::to_string(with_server) + of_all + "the server's hash";
    }
    if (wrong() == "replica")
        return "the replica is wrong: " + std::to_string(with_server) + of_all + "the server's hash";
    if (wrong() == "server")
        return "the server is wrong: " + std::to_string(with_replica) + of_all + "the replica's hash";
    return "both are wrong: " + std::to_string(most_other) + of_all + "a third hash";
}

void pack(Packer& out, const TickHash& position) {
    out.number(position.tick);
    out.fixed(position.hash);
}

void pack(Packer& out, const FollowRequest& follow) {
    out.fixed(follow.replica);
    out.number(follow.from ? 1 : 0);
    pack(out, follow.from.value_or(TickHash{}));
}

void pack(Packer& out, const Dispute& dispute) {
    pack(out, dispute.made);
    borough::pack(out, Probe{dispute.systems});
}

void pack(Packer& out, const VoteResult& result) {
    for (const uint32_t count : {result.with_server, result.with_replica, result.most_other, result.voters}) {
        out.number(count);
    }
}

TickHash unpack_tick_hash(Unpacker& in) { return {in.number32(), in.fixed()}; }

FollowRequest unpack_follow(Unpacker& in) {
    FollowRequest follow{in.fixed()};
    const bool resumes = in.number() != 0;
    const TickHash from = unpack_tick_hash(in);
    if (resumes) follow.from = from;
    return follow;
}

Dispute unpack_dispute(Unpacker& in) { return {unpack_tick_hash(in), unpack_probe(in).hashes}; }

VoteResult unpack_vote_result(Unpacker& in) { return {in.number32(), in.number32(), in.number32(), in.number32()}; }

}  // namespace borough::replication
