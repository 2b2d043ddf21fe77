#include "server/http/connection_table.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace borough::http {

size_t affordable_connections() {
    // With fewer, a new connection could be the oldest of the longest queue.
    constexpr rlim_t fewest = 4;
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    return std::clamp<rlim_t>(descriptors.rlim_cur / 4, fewest, max_connections);
}

void ConnectionTable::Place::await(Awaiting what) {
    leave();
    queue_ = what == Awaiting::server ? &table_.served_ : &table_.waiting_[static_cast<size_t>(what)];
    position_ = queue_->insert(queue_->end(), this);
    table_.make_room();
}

void ConnectionTable::Place::leave() {
    if (queue_ != nullptr) queue_->erase(position_);
    queue_ = nullptr;
}

// From the longest queue, so that a flood of one sort displaces only its own.
void ConnectionTable::make_room() {
    size_t waiting = 0;
    for (const std::list<Place*>& queue : waiting_) waiting += queue.size();
    if (waiting <= limit_) return;
    const auto longest = std::ranges::max_element(waiting_, {}, [](const auto& queue) { return queue.size(); });
    Place& oldest = *longest->front();
    oldest.leave();
    oldest.close_();
}

}  // namespace borough::http
