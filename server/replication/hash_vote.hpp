#pragma once

#include <map>

#include "protocol/replication/messages.hpp"
#include "protocol/transport/transport.hpp"

namespace borough {

// Who made which hash of one tick that is in dispute.
struct HashVote {
    uint64_t server_hash = 0;
    Time opened{};
    std::map<uint64_t, uint64_t> hash_by_replica;

    replication::VoteResult result_for(uint64_t replica_hash) const;
};

}  // namespace borough
