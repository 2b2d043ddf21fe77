#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace borough::bake {

inline constexpr uint32_t nothing = UINT32_MAX;

template <class List>
uint32_t count_of(const List& list) {
    return static_cast<uint32_t>(list.size());
}

// Disjoint sets, each named by its lowest member.
class Groups {
public:
    explicit Groups(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0U); }

    uint32_t of(uint32_t item) {
        while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
        return item;
    }
    void join(uint32_t a, uint32_t b) {
        a = of(a);
        b = of(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }
    std::vector<uint32_t> all() {
        for (uint32_t i = 0; i < parent_.size(); ++i) parent_[i] = of(i);
        return parent_;
    }

private:
    std::vector<uint32_t> parent_;
};

using Links = std::vector<std::vector<uint32_t>>;

// Nodes that can each reach the other get the number of one of them.
std::vector<uint32_t> strong_components(const Links& next);

struct Ranking {
    std::vector<uint32_t> rank;  // of each item's group, where 0 is the heaviest
    std::vector<double> weight;  // of each rank
};

// Groups are named by one of their items.
Ranking rank_groups(const std::vector<uint32_t>& group, const std::vector<double>& weight);

}  // namespace borough::bake
