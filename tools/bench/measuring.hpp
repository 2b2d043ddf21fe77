#pragma once

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <span>
#include <vector>

namespace borough {

// Of this process, on all of its threads.
inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

inline double heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// The upper of the two middle values if their number is even, and 0 if there are none.
inline double median(std::span<const double> values) {
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    return sorted.empty() ? 0 : sorted[sorted.size() / 2];
}

}  // namespace borough
