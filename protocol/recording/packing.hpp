#pragma once

// The plain encoding inside a recording's blocks. Readers ignore what follows the part that they know, so any
// payload can grow at its end.

#include <string>

#include "sim/state/schema.hpp"

namespace borough {

// In all the lists of one payload together. It bounds the memory that a few bytes can ask for.
inline constexpr uint64_t max_packed_items = 4'000'000;

class Packer {
public:
    explicit Packer(Bytes& out) : out_(out) {}

    void fixed(uint64_t value, size_t size = 8);  // little-endian
    void number(uint64_t value);                  // LEB128
    void signed_number(int64_t value);            // zigzag, then LEB128
    void bytes(ByteView value);                   // after their count
    void text(std::string_view value);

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
    ByteView bytes() { return take(number()); }
    Bytes copied_bytes();
    std::string text();

    template <class T, class F>
    void list(std::vector<T>& items, F unpack_item) {
        const uint64_t count = number();
        spend(count);
        for (uint64_t i = 0; i < count && !failed_; ++i) items.push_back(unpack_item());
    }

    // Counts items against max_packed_items.
    void spend(uint64_t items);
    void require(bool condition) { failed_ = failed_ || !condition; }
    bool at_end() const { return rest_.empty(); }
    bool failed() const { return failed_; }

private:
    ByteView take(uint64_t size);

    ByteView rest_;
    uint64_t items_left_ = max_packed_items;
    bool failed_ = false;
};

}  // namespace borough
