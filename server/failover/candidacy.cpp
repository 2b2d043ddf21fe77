#include "server/failover/candidacy.hpp"

namespace borough {
namespace {

constexpr std::chrono::seconds candidacy_lifetime{3};
constexpr Time candidacy_renewal_interval = std::chrono::milliseconds(500);

}  // namespace

Candidacy::~Candidacy() {
    if (lease_ != 0) node_.coordinator.revoke(lease_);
}

void Candidacy::keep_alive(Time now) {
    if (const auto kept = take_if_ready(keeping_); kept && !(*kept && **kept)) {
        // A write that is still on its way fails with its lease, and so cannot land after a later one.
        node_.coordinator.revoke(lease_);
        lease_ = 0;
        sent_.clear();
    }
    if (lease_ == 0 || keeping_.valid() || now < next_call_) return;
    next_call_ = now + candidacy_renewal_interval;
    keeping_ = node_.coordinator.renew(lease_);
}

void Candidacy::poll(Time now) {
    if (const auto granted = take_if_ready(granting_); granted && *granted) lease_ = (*granted)->id;
    keep_alive(now);
    if (granting_.valid() || keeping_.valid()) return;
    if (lease_ == 0 && now >= next_call_) {
        next_call_ = now + candidacy_renewal_interval;
        granting_ = node_.coordinator.grant(candidacy_lifetime);
    } else if (lease_ != 0 && sent_ != wanted_) {
        sent_ = wanted_;
        keeping_ = node_.coordinator.change({}, {{key(), sent_, lease_}});
    }
}

}  // namespace borough
