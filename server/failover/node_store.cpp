#include "server/failover/node_store.hpp"

#include <algorithm>

namespace borough {

NodeStore::Ticket NodeStore::save() {
    ++asked_;
    update();
    return asked_;
}

void NodeStore::update() {
    if (const std::optional<Status> done = take_if_ready(saving_)) {
        saved_ = begun_;
        record_saved_ = record_begun_;
        status_ = *done;
    }
    if (saving_.valid() || begun_ == asked_) return;
    begun_ = asked_;
    record_begun_ = state.record;
    const auto promise = std::make_shared<std::promise<Status>>();
    saving_ = promise->get_future();
    disk_(state, [promise](const Status& done) { promise->set_value(done); });
}

bool NodeStore::keeps_heir(NodeId heir) const {
    const auto names_it = [&](const std::optional<WorldRecord>& record) {
        return record && record->term == state.record->term && std::ranges::count(record->heirs, heir) != 0;
    };
    return names_it(state.record) && names_it(record_begun_) && names_it(record_saved_);
}

}  // namespace borough
