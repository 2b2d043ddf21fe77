#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace borough::sdk {

// Runs of items that never move. Clearing keeps the memory, so a steady frame allocates nothing.
template <class T>
class Arena {
public:
    // The caller fills it.
    std::span<T> take(size_t count) {
        constexpr size_t least_block = 64;
        while (current_ < blocks_.size() && blocks_[current_].size() - used_ < count) {
            ++current_;
            used_ = 0;
        }
        // Each is twice the last, so there are few.
        if (current_ == blocks_.size())
            blocks_.emplace_back(std::max(count, blocks_.empty() ? least_block : 2 * blocks_.back().size()));
        used_ += count;
        return std::span(blocks_[current_]).subspan(used_ - count, count);
    }

    void clear() { current_ = used_ = 0; }

private:
    std::vector<std::vector<T>> blocks_;
    size_t current_ = 0;
    size_t used_ = 0;  // of the current block
};

}  // namespace borough::sdk
