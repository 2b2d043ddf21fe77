#pragma once

#include "sim/world/world.hpp"

namespace borough {

// Shares out a tick's searching by count, never by time, so every replica serves the same requests.
// Keep one in World::cache(). Finder is the scratch space of one search.
template <class Finder>
class Searches {
public:
    void clear() { asked_.clear(); }
    void ask(uint32_t row, Tick since) { asked_.emplace_back(since, row); }

    // Serves the oldest requests until the budget is spent. search(finder, row) returns the steps that it took.
    template <class F>
    void serve(const World& world, uint32_t steps_per_second, F search) {
        constexpr uint32_t overhead_steps = 20;
        const uint32_t budget = steps_per_second / world.tick_rate() / queues;
        // In a new world everybody asks, and only the few that the budget could reach need be put in order.
        const size_t most_served = std::min<size_t>(asked_.size(), size_t{budget / overhead_steps + 1} * queues);
        std::partial_sort(asked_.begin(), asked_.begin() + static_cast<ptrdiff_t>(most_served), asked_.end());
        world.executor().run(std::min(queues, static_cast<uint32_t>(asked_.size())), [&](uint32_t queue) {
            uint32_t spent = 0;
            for (size_t i = queue; i < most_served && spent <= budget; i += queues) {
                spent += search(finders_[queue], asked_[i].second) + overhead_steps;
            }
        });
    }

private:
    // Fixed, as what is served must not depend on the number of threads.
    static constexpr uint32_t queues = 4;

    std::vector<std::pair<Tick, uint32_t>> asked_;
    std::array<Finder, queues> finders_;
};

}  // namespace borough
