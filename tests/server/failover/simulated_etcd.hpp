#pragma once

#include <deque>
#include <functional>

#include "protocol/transport/transport.hpp"
#include "server/failover/coordinator.hpp"
#include "sim/core/random.hpp"

namespace borough::test {

inline Time between(Random& random, Time shortest, Time longest) {
    return shortest + Time(random.below(static_cast<size_t>((longest - shortest).count()) + 1));
}

// One store, which can be down or lose all that it holds.
class SimulatedEtcd {
public:
    SimulatedEtcd(const Time& now, Random& random) : now_(now), random_(random) {}

    // Lapses leases, and lands the calls that were given up on.
    void update();
    void be_down_for(Time span) { down_until_ = now_ + span; }
    void empty();

private:
    friend class EtcdClient;

    struct Key {
        std::string value;
        int64_t lease;
    };
    struct Lease {
        Time lifetime;
        Time lapses_at;
    };

    void drop_lease(int64_t lease);

    const Time& now_;
    Random& random_;
    Time down_until_{};
    std::map<std::string, Key> keys_;
    std::map<int64_t, Lease> leases_;
    int64_t last_lease_ = 0;
    std::multimap<Time, std::function<void()>> stragglers_;
};

// One process's connection. Its calls take time, and one that fails may be lost, be carried out, or land much later.
class EtcdClient final : public Coordinator {
public:
    explicit EtcdClient(SimulatedEtcd& etcd) : etcd_(etcd) {}

    // Stands for its thread, which goes on while the main loop hangs.
    void update(bool is_reachable, Ratio failure_rate);
    // What was called before is lost, but for the call that is under way.
    void die();

    Answer<Values> read(std::vector<std::string> keys) override;
    Answer<bool> change(std::vector<Expectation> expected, std::vector<Change> changes) override;
    Answer<Lease> grant(std::chrono::seconds lifetime) override;
    Answer<bool> renew(int64_t lease) override;
    void revoke(int64_t lease) override;

private:
    struct Call {
        std::function<void()> carry_out;
        std::function<void(bool succeeded)> answer;
    };

    template <class T>
    Answer<T> ask(std::function<Result<T>(SimulatedEtcd&)> work);

    SimulatedEtcd& etcd_;
    std::deque<Call> calls_;
    std::optional<Time> answer_at_;  // of the first
    bool will_succeed_ = false;
    bool is_dead_ = false;
};

}  // namespace borough::test
