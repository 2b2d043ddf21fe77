#pragma once

// The baked map as it travels to a player.

#include "sim/map/map.hpp"

namespace borough {

inline constexpr std::string_view map_blob_kind = "map.zstd";
inline constexpr size_t max_map_blob_bytes = size_t{1} << 30;  // packed or not

Bytes pack_map(const Map& map);

// Checks the size and hash that the Welcome gave. Any bytes are safe to pass.
Result<Bytes> unpack_map(ByteView packed, uint64_t size, uint64_t hash);

}  // namespace borough
