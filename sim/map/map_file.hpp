#pragma once

// A baked map's file: 8 bytes of magic, the format in 4, the tables' length and XXH3 checksum in 8 each, and then
// the tables as an archive. Numbers are little-endian.

#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough {

struct MapData;

// New tables and fields keep the format, as readers go by name. It goes up only if an old reader would be misled.
inline constexpr uint32_t map_format = 1;
inline constexpr size_t map_header_size = 28;

// Judges by the first bytes alone.
bool is_baked_map(ByteView start);
// Fills in the header, for which the bytes begin with room.
void seal_map(Bytes& bytes);
// The tables, if the header is sound and they are whole.
Result<ByteView> unseal_map(ByteView bytes);
// What the sim relies on beyond the ranges of fields. The cost is in proportion to the tables.
Status check_map(const MapData& map);

}  // namespace borough
