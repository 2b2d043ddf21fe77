#include "protocol/replication/messages.hpp"

namespace borough::replication {

std::optional<std::string_view> Ruling::wrong() const {
    if (with_server > voters / 2) return "replica";
    if (with_replica > voters / 2) return "server";
    if (most_other > voters / 2) return "both";
    return std::nullopt;
}

std::string Ruling::text() const {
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

void pack(Packer& out, const Position& position) {
    out.number(position.tick);
    out.fixed(position.hash);
}

void pack(Packer& out, const Follow& follow) {
    out.fixed(follow.replica);
    out.number(follow.from ? 1 : 0);
    pack(out, follow.from.value_or(Position{}));
}

void pack(Packer& out, const Dispute& dispute) {
    pack(out, dispute.made);
    borough::pack(out, Probe{dispute.systems});
}

void pack(Packer& out, const Ruling& ruling) {
    for (const uint32_t count : {ruling.with_server, ruling.with_replica, ruling.most_other, ruling.voters}) {
        out.number(count);
    }
}

Position unpack_position(Unpacker& in) { return {in.number32(), in.fixed()}; }

Follow unpack_follow(Unpacker& in) {
    Follow follow{in.fixed()};
    const bool resumes = in.number() != 0;
    const Position from = unpack_position(in);
    if (resumes) follow.from = from;
    return follow;
}

Dispute unpack_dispute(Unpacker& in) { return {unpack_position(in), unpack_probe(in).hashes}; }

Ruling unpack_ruling(Unpacker& in) { return {in.number32(), in.number32(), in.number32(), in.number32()}; }

}  // namespace borough::replication
