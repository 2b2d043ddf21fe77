#pragma once

// The parallel-fors that programs hand to the sim. The number of threads never changes a hash.

#include <memory>

#include "sim/core/executor.hpp"

namespace borough {

inline constexpr uint32_t max_threads = 256;

// How many this process may use, by its affinity and its CPU quota.
uint32_t available_cores();

// oneTBB, or plain threads for more threads than cores, which oneTBB would not start. 0 is one for each core.
// The count includes the calling thread.
std::unique_ptr<Executor> make_executor(uint32_t threads);

// Plain threads whatever the count. While they are busy, another call runs on its own thread alone.
std::unique_ptr<Executor> make_thread_pool(uint32_t threads);

}  // namespace borough
