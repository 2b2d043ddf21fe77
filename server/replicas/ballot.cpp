#include "server/replicas/ballot.hpp"

namespace borough {

replication::Ruling Ballot::ruling_for(uint64_t replica_hash) const {
    std::map<uint64_t, uint32_t> votes{{server_hash, 1}};
    for (const auto& [replica, hash] : hash_by_replica) ++votes[hash];
    replication::Ruling ruling{votes[server_hash], votes[replica_hash], 0,
                               static_cast<uint32_t>(hash_by_replica.size() + 1)};
    for (const auto& [hash, count] : votes) {
        if (hash != server_hash && hash != replica_hash) ruling.most_other = std::max(ruling.most_other, count);
    }
    return ruling;
}

}  // namespace borough
