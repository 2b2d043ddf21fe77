#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace borough {

// The upper of the two middle values if their number is even, and 0 if there are none.
inline double median(std::span<const double> values) {
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    return sorted.empty() ? 0 : sorted[sorted.size() / 2];
}

}  // namespace borough
