#pragma once

// Bit streams, lowest bit first. Small numbers are in exponential Golomb codes of a given order.

#include <algorithm>
#include <bit>
#include <cstring>

#include "sim/state/schema.hpp"

namespace borough {

class BitWriter {
public:
    // Up to 32 bits. `value` has no higher ones.
    void put(uint32_t value, int bits) {
        pending_ |= uint64_t{value} << pending_bits_;
        pending_bits_ += bits;
        if (pending_bits_ >= 32) spill(4);
    }
    void put_wide(uint64_t value, int bits) {
        put(static_cast<uint32_t>(value), std::min(bits, 32));
        if (bits > 32) put(static_cast<uint32_t>(value >> 32), bits - 32);
    }
    void put_flag(bool flag) { put(flag ? 1 : 0, 1); }
    void put_ones(uint32_t count) {
        for (; count >= 32; count -= 32) put(UINT32_MAX, 32);
        put((1U << count) - 1, static_cast<int>(count));
    }
    // That many zeros, up to 31, and then a one.
    void put_unary(int zeros) { put(1U << zeros, zeros + 1); }

    // For values below 2^31.
    void put_unsigned(uint32_t value, int order) {
        const uint32_t shifted = value + (1U << order);
        const int low_bits = 31 - std::countl_zero(shifted);
        const int zeros = low_bits - order;
        const uint64_t low = shifted - (1U << low_bits);
        put_wide((2 * low + 1) << zeros, zeros + 1 + low_bits);
    }
    // 0, -1, 1, -2 and so on count up. For values within +-2^30.
    void put_signed(int32_t value, int order) {
        put_unsigned(static_cast<uint32_t>(value) << 1 ^ static_cast<uint32_t>(value >> 31), order);
    }

    size_t size_bits() const { return size_ * 8 + pending_bits_; }

    // Pads the last byte with zeros. The view lasts until the next write.
    ByteView finish() {
        spill((pending_bits_ + 7) / 8);
        return {bytes_.data(), size_};
    }
    void clear() {
        size_ = 0;
        pending_ = 0;
        pending_bits_ = 0;
    }

private:
    void spill(int count) {
        if (size_ + 4 > bytes_.size()) bytes_.resize(2 * size_ + 256);
        uint8_t* out = bytes_.data() + size_;
        const uint64_t word = pending_;
        for (int i = 0; i < 4; ++i) out[i] = static_cast<uint8_t>(word >> 8 * i);
        size_ += count;
        pending_ = word >> 8 * count;
        pending_bits_ = std::max(pending_bits_ - 8 * count, 0);
    }

    Bytes bytes_;
    size_t size_ = 0;
    uint64_t pending_ = 0;
    int pending_bits_ = 0;
};

// Any bytes are safe to read: past their end, or after a code that is too long, it has failed and gives zeros.
class BitReader {
public:
    explicit BitReader(ByteView bytes) : bytes_(bytes) {}

    uint32_t get(int bits) {
        refill();
        if (bits > held_bits_) return fail();
        const auto value = static_cast<uint32_t>(held_ & ((uint64_t{1} << bits) - 1));
        held_ >>= bits;
        held_bits_ -= bits;
        return value;
    }
    bool get_flag() { return get(1) != 0; }
    uint32_t get_unary() {
        refill();
        const int zeros = std::countr_zero(held_);
        if (zeros > 31) return fail();
        held_ >>= zeros + 1;
        held_bits_ -= zeros + 1;
        return zeros;
    }
    // Takes the ones that come next, up to 32.
    uint32_t get_ones() {
        refill();
        const int ones = std::min(std::countr_one(held_), 32);
        held_ >>= ones;
        held_bits_ -= ones;
        return ones;
    }
    uint32_t get_unsigned(int order) {
        const int low_bits = static_cast<int>(get_unary()) + order;
        if (low_bits > 31) return fail();
        return (1U << low_bits) + get(low_bits) - (1U << order);
    }
    int32_t get_signed(int order) {
        const uint32_t folded = get_unsigned(order);
        return static_cast<int32_t>(folded >> 1 ^ (0 - (folded & 1)));
    }
    // Fails unless the value is in range.
    template <class T>
    T within(int64_t value, int64_t lowest, int64_t highest) {
        return static_cast<T>(value >= lowest && value <= highest ? value : fail());
    }

    uint32_t fail() {
        failed_ = true;
        next_ = bytes_.size();
        held_ = 0;
        held_bits_ = 0;
        return 0;
    }
    bool failed() const { return failed_; }

private:
    void refill() {
        if (held_bits_ >= 32) return;
        if (bytes_.size() - next_ >= 4) {
            uint32_t word = 0;
            std::memcpy(&word, bytes_.data() + next_, 4);
            held_ |= uint64_t{word} << held_bits_;
            held_bits_ += 32;
            next_ += 4;
            return;
        }
        for (; held_bits_ <= 56 && next_ < bytes_.size(); held_bits_ += 8)
            held_ |= uint64_t{bytes_[next_++]} << held_bits_;
    }

    ByteView bytes_;
    size_t next_ = 0;
    uint64_t held_ = 0;
    int held_bits_ = 0;
    bool failed_ = false;
};

}  // namespace borough
