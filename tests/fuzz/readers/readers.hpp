#pragma once

// The readers of stored files, as fuzz targets. A target must return for any bytes, in bounded memory.

#include "sim/state/schema.hpp"

namespace borough::test {

struct FuzzTarget {
    std::string_view name;
    bool (*read)(ByteView input);  // whether the input was accepted
    std::vector<Bytes> (*seeds)();
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace borough::test
