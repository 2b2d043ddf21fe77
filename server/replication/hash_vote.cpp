#include "server/replication/hash_vote.hpp"

namespace borough {

replication::VoteResult HashVote::result_for(uint64_t replica_hash) const {
    std::map<uint64_t, uint32_t> votes{{server_hash, 1}};
    for (const auto& [replica, hash] : hash_by_replica) ++votes[hash];
    replication::VoteResult result{votes[server_hash], votes[replica_hash], 0,
                                   static_cast<uint32_t>(hash_by_replica.size() + 1)};
    for (const auto& [hash, count] : votes) {
        if (hash != server_hash && hash != replica_hash) result.most_other = std::max(result.most_other, count);
    }
    return result;
}

}  // namespace borough
