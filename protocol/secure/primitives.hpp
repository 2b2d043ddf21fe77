#pragma once

// What the files of this folder share.

#include <string>

#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough::secure {

// Must come before any other use of libsodium. Any thread may call it, any number of times.
void start_sodium();
void fill_random(std::span<uint8_t> bytes);

// Games hand the SDK keys and tokens straight from files, undecoded. Both are ASCII, so it is enough to drop the bytes
// of byte-order marks, zeros, DOS's Ctrl-Z, and space at either end.
std::string plain_ascii(std::string_view given);

inline ByteView bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline void append(Bytes& out, ByteView bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }

// Little-endian.
void append_number(Bytes& out, uint64_t value, size_t size);
// After its length in two bytes.
void append_sized(Bytes& out, ByteView bytes);

// Reads what those wrote. Past the end it gives zeros and nothing, so the caller checks once.
class Cursor {
public:
    explicit Cursor(ByteView bytes) : rest_(bytes) {}

    ByteView take(size_t size);
    void copy_to(std::span<uint8_t> target);
    uint64_t number(size_t size);
    ByteView sized() { return take(static_cast<size_t>(number(2))); }
    std::string text();

    ByteView rest() const { return rest_; }
    bool overran() const { return overran_; }

private:
    ByteView rest_;
    bool overran_ = false;
};

}  // namespace borough::secure
