#pragma once

#include "server/failover/sluice.hpp"
#include "server/failover/succession.hpp"
#include "server/failover/tenure.hpp"
#include "server/host/real_time.hpp"
#include "server/replicas/replica_hub.hpp"

namespace borough {

// What a leader does beside serving: it keeps its heirs in etcd, and its clients no further on than they are.
class Leadership {
public:
    Leadership(Tenure& tenure, const World& world, bool synchronous);

    // The server must use the result in place of the transport.
    std::unique_ptr<Transport> guard(std::unique_ptr<Transport> transport);
    // After each pass over the network, and each tick.
    void attend(const ReplicaHub& hub, Time now);

    // After the last tick: waits for the heirs to have it, stops the server, and leaves the world to them.
    // False if that could not be done, and then the server is not stopped but must send no more.
    bool hand_over(Server& server, ReplicaHub& hub, WallClock& clock);
    // After the last tick: tells etcd that the world is over, so that no standby goes on with it.
    void end_world(Time now);

    Tenure& tenure() const { return tenure_; }
    // As etcd last confirmed.
    size_t heirs_written() const { return heirs_written_; }
    const Succession& succession() const { return succession_; }

private:
    Tenure& tenure_;
    const World& world_;
    Succession succession_;
    Sluice* sluice_ = nullptr;
    std::vector<StandbyProgress> progress_;
    size_t heirs_written_ = 0;
};

}  // namespace borough
