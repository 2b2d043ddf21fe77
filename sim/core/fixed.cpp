#include "sim/core/fixed.hpp"

#include <cmath>

namespace borough {

uint32_t integer_sqrt(uint64_t value) {
    // The hardware's estimate is off by one at most, and the integer checks make it exact on any processor.
    auto root =
        static_cast<uint64_t>(static_cast<int64_t>(std::sqrt(static_cast<double>(static_cast<int64_t>(value)))));
    if (root * root > value) --root;
    if ((root + 1) * (root + 1) <= value) ++root;
    return static_cast<uint32_t>(root);
}

}  // namespace borough
