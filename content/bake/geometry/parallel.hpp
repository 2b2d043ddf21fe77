#pragma once

#include <cstddef>
#include <vector>

#include "sim/core/function_ref.hpp"

namespace borough::bake {

void in_parallel(size_t count, FunctionRef<void(size_t)> job);

// The results of make(0) to make(count - 1), which are the same on any number of threads.
template <class F>
auto made_in_parallel(size_t count, const F& make) {
    std::vector<decltype(make(size_t{}))> results(count);
    in_parallel(count, [&](size_t i) { results[i] = make(i); });
    return results;
}

}  // namespace borough::bake
