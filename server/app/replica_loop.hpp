#pragma once

#include "server/app/credentials.hpp"
#include "server/replication/replica.hpp"

namespace borough {

// Sets `dial` and `id` for the server at "HOST:PORT". Throws BadInput.
ReplicaOptions replica_of(const std::string& server, const ClientCredentials& credentials);

// Until it has an outcome, has checked that many ticks, or the process is told to stop.
void run_replica(Replica& replica, std::optional<uint64_t> ticks);

}  // namespace borough
