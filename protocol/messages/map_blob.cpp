#include "protocol/messages/map_blob.hpp"

#include <zstd.h>

#include "sim/state/digest.hpp"

namespace borough {

Bytes pack_map(const Map& map) {
    const Bytes& plain = map.bytes();
    Bytes packed(ZSTD_compressBound(plain.size()));
    const size_t size = ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), ZSTD_CLEVEL_DEFAULT);
    BOROUGH_ASSERT(ZSTD_isError(size) == 0);
    packed.resize(size);
    packed.shrink_to_fit();
    return packed;
}

Result<Bytes> unpack_map(ByteView packed, uint64_t size, uint64_t hash) {
    if (size > max_map_blob_bytes) {
        return Error{"the map has " + std::to_string(size) + " bytes, and the limit is " +
                     std::to_string(max_map_blob_bytes)};
    }
    const Error damaged{"the map that arrived is not the one that the server announced"};
    if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != size) return damaged;
    Bytes plain(static_cast<size_t>(size));
    if (ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) != size) return damaged;
    if (digest(plain) != hash) return damaged;
    return plain;
}

}  // namespace borough
