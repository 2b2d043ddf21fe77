#pragma once

// For files that are compiled for wide vectors. They include nothing else, as other files could come to share the
// inline functions.

#define XXH_INLINE_ALL
// A world's columns are seldom in the core's own caches, and the library's 384 bytes hide little of the wait.
#define XXH_PREFETCH_DIST 3072
#include <xxhash.h>
