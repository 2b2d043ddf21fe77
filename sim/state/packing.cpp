#include "sim/state/packing.hpp"

namespace borough {

void Packer::bytes(ByteView value, size_t count_size) {
    count_size == 0 ? number(value.size()) : fixed(value.size(), count_size);
    raw(value);
}

ByteView Unpacker::raw(uint64_t size) {
    require(size <= rest_.size());
    if (failed_) return {};
    const ByteView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
}

uint64_t Unpacker::fixed(size_t size) {
    const ByteView taken = raw(size);
    uint64_t value = 0;
    for (size_t i = 0; i < taken.size(); ++i) value |= uint64_t{taken[i]} << (8 * i);
    return value;
}

uint64_t Unpacker::number() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !failed_ && !rest_.empty(); shift += 7) {
        const uint64_t byte = rest_.front();
        rest_ = rest_.subspan(1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    failed_ = true;
    return 0;
}

uint32_t Unpacker::number32() {
    const uint64_t value = number();
    require(value <= UINT32_MAX);
    return failed_ ? 0 : static_cast<uint32_t>(value);
}

int64_t Unpacker::signed_number() {
    const uint64_t zigzag = number();
    return static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
}

Bytes Unpacker::copied_bytes(size_t count_size) {
    const ByteView taken = bytes(count_size);
    return {taken.begin(), taken.end()};
}

void Unpacker::spend(uint64_t items) {
    require(items <= items_left_);
    if (!failed_) items_left_ -= items;
}

}  // namespace borough
