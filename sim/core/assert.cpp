#include "sim/core/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace borough {

void assertion_failed(const char* condition, const char* file, int line) {
    std::fprintf(stderr, "%s:%d: bug: expected %s\n", file, line, condition);
    std::abort();
}

}  // namespace borough
