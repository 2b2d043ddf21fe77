#include "tests/server/failover/simulated_etcd.hpp"

namespace borough::test {

using namespace std::chrono_literals;

void SimulatedEtcd::update() {
    // As etcd does, it gives each lease its whole lifetime again after an outage.
    if (now_ < down_until_) {
        for (auto& [id, lease] : leases_) lease.lapses_at = now_ + lease.lifetime;
        return;
    }
    const auto has_lapsed = [this](const auto& each) { return each.second.lapses_at <= now_; };
    while (std::ranges::any_of(leases_, has_lapsed)) drop_lease(std::ranges::find_if(leases_, has_lapsed)->first);
    while (!stragglers_.empty() && stragglers_.begin()->first <= now_)
        stragglers_.extract(stragglers_.begin()).mapped()();
}

void SimulatedEtcd::empty() {
    keys_.clear();
    leases_.clear();
}

void SimulatedEtcd::drop_lease(int64_t lease) {
    leases_.erase(lease);
    std::erase_if(keys_, [lease](const auto& each) { return each.second.lease == lease; });
}

void EtcdClient::update(bool is_reachable, Ratio failure_rate) {
    const Time now = etcd_.now_;
    Random& random = etcd_.random_;
    while (!calls_.empty()) {
        if (!answer_at_) {
            will_succeed_ = is_reachable && now >= etcd_.down_until_ && !random.chance(failure_rate);
            if (will_succeed_) {
                calls_.front().carry_out();
            } else if (random.chance(0.5_x)) {
                etcd_.stragglers_.emplace(now + between(random, 0s, 3s), calls_.front().carry_out);
            }
            const Time slowest = will_succeed_ ? 30ms : 750ms;
            answer_at_ = random.chance(0.5_x) ? now : now + between(random, 0s, slowest);
        }
        if (now < *answer_at_) return;
        calls_.front().answer(will_succeed_);
        calls_.pop_front();
        answer_at_.reset();
    }
}

void EtcdClient::die() {
    is_dead_ = true;
    if (calls_.empty() || answer_at_) return;
    etcd_.stragglers_.emplace(etcd_.now_ + between(etcd_.random_, 0s, 1s), calls_.front().carry_out);
}

template <class T>
Coordinator::Answer<T> EtcdClient::ask(std::function<Result<T>(SimulatedEtcd&)> work) {
    const auto promise = std::make_shared<std::promise<Result<T>>>();
    const auto result = std::make_shared<Result<T>>(Error{});
    const auto carry_out = [&etcd = etcd_, result, work = std::move(work)] { *result = work(etcd); };
    const auto answer = [promise, result](bool succeeded) {
        promise->set_value(succeeded ? *result : Error{"timed out"});
    };
    if (!is_dead_) calls_.push_back({carry_out, answer});
    return promise->get_future();
}

Coordinator::Answer<Coordinator::Values> EtcdClient::read(std::vector<std::string> keys) {
    return ask<Values>([keys = std::move(keys)](SimulatedEtcd& etcd) {
        Values values;
        for (const auto& [name, key] : etcd.keys_) {
            for (const std::string& wanted : keys) {
                if (wanted.ends_with('/') ? name.starts_with(wanted) : name == wanted) values[name] = key.value;
            }
        }
        return values;
    });
}

Coordinator::Answer<bool> EtcdClient::change(std::vector<Expectation> expected, std::vector<Change> changes) {
    return ask<bool>([expected, changes](SimulatedEtcd& etcd) -> Result<bool> {
        for (const auto& [name, value] : expected) {
            const auto found = etcd.keys_.find(name);
            if (value != (found == etcd.keys_.end() ? std::nullopt : std::optional(found->second.value))) return false;
        }
        for (const Change& each : changes) {
            if (each.lease != 0 && !etcd.leases_.contains(each.lease)) return Error{"lease not found"};
        }
        for (const Change& each : changes) {
            etcd.keys_.erase(each.key);
            if (each.value) etcd.keys_[each.key] = {*each.value, each.lease};
        }
        return true;
    });
}

Coordinator::Answer<Coordinator::Lease> EtcdClient::grant(std::chrono::seconds lifetime) {
    return ask<Lease>([lifetime](SimulatedEtcd& etcd) {
        etcd.leases_[++etcd.last_lease_] = {lifetime, etcd.now_ + lifetime};
        return Lease{etcd.last_lease_, lifetime};
    });
}

Coordinator::Answer<bool> EtcdClient::renew(int64_t lease) {
    return ask<bool>([lease](SimulatedEtcd& etcd) {
        const auto found = etcd.leases_.find(lease);
        if (found == etcd.leases_.end()) return false;
        found->second.lapses_at = etcd.now_ + found->second.lifetime;
        return true;
    });
}

void EtcdClient::revoke(int64_t lease) {
    ask<bool>([lease](SimulatedEtcd& etcd) {
        etcd.drop_lease(lease);
        return true;
    });
}

}  // namespace borough::test
