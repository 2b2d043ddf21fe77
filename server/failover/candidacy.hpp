#pragma once

#include "server/failover/node_store.hpp"

namespace borough {

// Keeps a node's offer to lead in the coordinator, for as long as it lasts and is polled.
class Candidacy {
public:
    explicit Candidacy(ClusterNode& node) : node_(node) {}
    ~Candidacy();
    Candidacy(const Candidacy&) = delete;
    Candidacy& operator=(const Candidacy&) = delete;

    void offer(const Candidate& candidate) { wanted_ = candidate_text(candidate); }
    void poll(Time now);
    // Only renews it, so that expectation() still speaks of the offer that stood before.
    void keep_alive(Time now);
    // That the offer stands. A coordinator that has been emptied since fails it.
    Coordinator::Expectation expectation() const { return {key(), wanted_}; }

private:
    std::string key() const { return node_.settings.key("candidates/" + std::to_string(node_.id())); }

    ClusterNode& node_;
    std::string wanted_;
    std::string sent_;
    int64_t lease_ = 0;
    Time next_call_ = Time::min();
    Coordinator::Answer<Coordinator::Lease> granting_;
    Coordinator::Answer<bool> keeping_;  // a write or a renewal
};

}  // namespace borough
