#pragma once

// The values of an entity's or an act's fields. Each is its index among the Welcome's fields, then twice its length
// (plus one if it is text), then that many bytes of text or zigzag numbers. All numbers are LEB128.

#include "sim/state/packing.hpp"

namespace borough {

void pack_numbers(Bytes& out, uint32_t index, std::span<const int64_t> numbers);
void pack_text(Bytes& out, uint32_t index, std::string_view text);

struct UnpackedField {
    uint32_t index = 0;
    std::vector<int64_t> numbers;
    std::string_view text;  // in the packed bytes
};

// Any bytes are safe. False at their end, and at a field that is not whole.
bool unpack_field(Unpacker& in, UnpackedField& field);

}  // namespace borough
