#pragma once

// Numbers, bytes and text, one after another. A reader may ignore what follows the part that it knows, so a payload can
// grow at its end.

#include <string>

#include "sim/state/schema.hpp"

namespace borough {

// In all the lists of one payload together. It bounds the memory that a few bytes can ask for.
inline constexpr uint64_t max_packed_items = 4'000'000;

inline ByteView text_bytes(std::string_view text) {
    return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}
inline std::string_view bytes_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class Packer {
public:
    explicit Packer(Bytes& out) : out_(out) {}

    // Little-endian.
    void fixed(uint64_t value, size_t size = 8) {
        for (size_t i = 0; i < size; ++i) out_.push_back(static_cast<uint8_t>(value >> (8 * i)));
    }
    // LEB128.
    void number(uint64_t value) {
        for (; value >= 0x80; value >>= 7) out_.push_back(static_cast<uint8_t>(value | 0x80));
        out_.push_back(static_cast<uint8_t>(value));
    }
    // Zigzag, then LEB128.
    void signed_number(int64_t value) {
        number((static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
    }
    void raw(ByteView value) { out_.insert(out_.end(), value.begin(), value.end()); }
    // After their count, which is LEB128 unless it is given a size.
    void bytes(ByteView value, size_t count_size = 0);
    void text(std::string_view value, size_t count_size = 0) { bytes(text_bytes(value), count_size); }

    template <class List, class F>
    void list(const List& items, F pack_item) {
        number(items.size());
        for (const auto& item : items) pack_item(item);
    }

private:
    Bytes& out_;
};

// For any type with a pack(Packer&, value).
template <class T>
Bytes packed_bytes(const T& value) {
    Bytes bytes;
    Packer out(bytes);
    pack(out, value);
    return bytes;
}

// Any bytes are safe. After a failure every read gives zero or nothing, so the caller checks once.
class Unpacker {
public:
    explicit Unpacker(ByteView in) : rest_(in) {}

    uint64_t fixed(size_t size = 8);
    uint64_t number();
    uint32_t number32();
    int64_t signed_number();
    ByteView raw(uint64_t size);
    ByteView bytes(size_t count_size = 0) { return raw(count_size == 0 ? number() : fixed(count_size)); }
    Bytes copied_bytes(size_t count_size = 0);
    std::string text(size_t count_size = 0) { return std::string(bytes_text(bytes(count_size))); }

    template <class T, class F>
    void list(std::vector<T>& items, F unpack_item) {
        const uint64_t count = number();
        spend(count);
        for (uint64_t i = 0; i < count && !failed_; ++i) items.push_back(unpack_item());
    }

    // Counts items against max_packed_items.
    void spend(uint64_t items);
    void require(bool condition) { failed_ = failed_ || !condition; }
    bool failed() const { return failed_; }
    ByteView rest() const { return rest_; }

private:
    ByteView rest_;
    uint64_t items_left_ = max_packed_items;
    bool failed_ = false;
};

}  // namespace borough
