// Compiled for AVX2, so it includes nothing whose inline functions other files could share.

#ifdef BOROUGH_DIGEST_AVX2

#define XXH_INLINE_ALL
// A world's columns are seldom in the core's own caches, and the library's 384 bytes hide little of the wait.
#define XXH_PREFETCH_DIST 3072
#include <xxhash.h>

namespace borough {

uint64_t digest_with_avx2(const void* bytes, size_t size) { return XXH3_64bits(bytes, size); }

}  // namespace borough

#endif
