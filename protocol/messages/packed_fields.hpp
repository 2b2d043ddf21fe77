#pragma once

// The values of an entity's or an act's fields. Each is its index among the Welcome's fields, then twice its length
// (plus one if it is text), then that many bytes of text or zigzag numbers. All numbers are LEB128.

#include <string>

#include "sim/state/schema.hpp"

namespace borough {

void pack_numbers(Bytes& out, uint32_t index, std::span<const int64_t> numbers);
void pack_text(Bytes& out, uint32_t index, std::string_view text);

struct UnpackedField {
    uint32_t index = 0;
    std::vector<int64_t> numbers;
    std::string text;

    friend bool operator==(const UnpackedField&, const UnpackedField&) = default;
};

// Any bytes are safe to pass. It stops before the first field that is not whole.
std::vector<UnpackedField> unpack_fields(ByteView packed);

}  // namespace borough
