#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace borough {

// Only a hint, so a compiler with no word for it does without.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    // GCC takes a function that only prefetches for one with no effect, and drops the calls to it.
    asm volatile("");
#endif
}

// The bytes need not exist, so no pointer is moved over them.
inline void prefetch_bytes(const void* first, size_t size) {
    constexpr size_t cache_line = 64;
    const auto address = reinterpret_cast<uintptr_t>(first);
    for (size_t at = 0; at < size; at += cache_line) prefetch(std::bit_cast<const void*>(address + at));
}

}  // namespace borough
