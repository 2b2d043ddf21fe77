#ifdef BOROUGH_DIGEST_WIDE

#include "sim/state/digest_wide.hpp"

namespace borough {

uint64_t digest_with_avx2(const void* bytes, size_t size) { return XXH3_64bits(bytes, size); }

}  // namespace borough

#endif
