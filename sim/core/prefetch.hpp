#pragma once

namespace borough {

inline void prefetch(const void* address) {
    __builtin_prefetch(address);
    // GCC takes a function that only prefetches for one with no effect, and drops the calls to it.
    asm volatile("");
}

}  // namespace borough
