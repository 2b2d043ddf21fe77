#include "sim/state/digest.hpp"

#ifdef BOROUGH_XXHASH_DISPATCH
// Picks the widest vectors that the processor has, which is several times faster than the plain entry point.
#include <xxh_x86dispatch.h>
#else
#define XXH_INLINE_ALL
#include <xxhash.h>
#endif

namespace borough {

uint64_t digest(ByteView bytes) {
#ifdef BOROUGH_XXHASH_DISPATCH
    // The library picks its routine on first use, with no lock.
    [[maybe_unused]] static const uint64_t first_use = XXH3_64bits(Bytes(1024).data(), 1024);
#endif
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string hash_text(uint64_t hash) {
    std::string text(16, '0');
    for (size_t i = 16; i-- > 0; hash >>= 4) text[i] = "0123456789abcdef"[hash & 15];
    return text;
}

}  // namespace borough
