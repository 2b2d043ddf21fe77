#include "sim/state/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace borough {

uint64_t digest_with_avx2(const void* bytes, size_t size);

uint64_t digest(ByteView bytes) {
#ifdef BOROUGH_DIGEST_AVX2
    if (__builtin_cpu_supports("avx2")) return digest_with_avx2(bytes.data(), bytes.size());
#endif
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string hash_text(uint64_t hash) {
    std::string text(16, '0');
    for (size_t i = 16; i-- > 0; hash >>= 4) text[i] = "0123456789abcdef"[hash & 15];
    return text;
}

}  // namespace borough
