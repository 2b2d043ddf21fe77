#include "protocol/recording/blocks.hpp"

#include <zstd.h>

#include "sim/state/digest.hpp"

namespace borough {
namespace {

constexpr uint16_t packing_zstd = 1;
constexpr int zstd_level = 1;
constexpr size_t checked_header_bytes = block_header_bytes - 4;

// A block may not expand further than this, so a small file cannot ask for much memory. The writer pads one that would.
constexpr uint64_t max_expansion = 256;

uint32_t header_check(ByteView header) { return static_cast<uint32_t>(digest(header.first(checked_header_bytes))); }

}  // namespace

std::optional<BlockHeader> parse_block_header(ByteView bytes) {
    Unpacker in(bytes);
    const auto u32 = [&in] { return static_cast<uint32_t>(in.fixed(4)); };
    const BlockHeader header{static_cast<BlockKind>(in.fixed(2)),
                             static_cast<uint16_t>(in.fixed(2)),
                             u32(),
                             u32(),
                             u32(),
                             u32(),
                             in.fixed()};
    const uint32_t check = u32();
    if (in.failed() || check != header_check(bytes)) return std::nullopt;
    return header;
}

Result<Bytes> block_payload(const BlockHeader& header, ByteView stored) {
    if (digest(stored) != header.checksum) return Error{"fails its checksum"};
    if (header.packing == 0) return Bytes(stored.begin(), stored.end());
    if (header.packing != packing_zstd) return Error{"is compressed in an unknown way"};
    if (header.payload_bytes > std::min<uint64_t>(max_block_bytes, stored.size() * max_expansion)) {
        return Error{"claims more bytes than it can hold"};
    }
    const size_t frame = ZSTD_findFrameCompressedSize(stored.data(), stored.size());
    if (ZSTD_isError(frame) != 0) return Error{"does not decompress"};
    Bytes payload(header.payload_bytes);
    if (ZSTD_decompress(payload.data(), payload.size(), stored.data(), frame) != payload.size()) {
        return Error{"does not decompress"};
    }
    return payload;
}

void append_block(Bytes& out, BlockKind kind, Tick tick, ByteView payload, uint32_t ticks) {
    BOROUGH_ASSERT(payload.size() <= max_block_bytes);
    // Not zeroed, so only the pages that zstd fills are touched.
    const auto room = std::make_unique_for_overwrite<uint8_t[]>(payload.size());
    const size_t frame = ZSTD_compress(room.get(), payload.size(), payload.data(), payload.size(), zstd_level);
    const bool shrank = ZSTD_isError(frame) == 0;
    ByteView stored = payload;
    if (shrank) {
        stored = {room.get(), std::max<size_t>(frame, payload.size() / max_expansion + 1)};
        std::fill(room.get() + frame, room.get() + stored.size(), 0);
    }

    const size_t start = out.size();
    Packer header(out);
    header.fixed(static_cast<uint16_t>(kind), 2);
    header.fixed(shrank ? packing_zstd : 0, 2);
    header.fixed(tick, 4);
    header.fixed(ticks, 4);
    header.fixed(stored.size(), 4);
    header.fixed(payload.size(), 4);
    header.fixed(digest(stored));
    header.fixed(header_check(ByteView(out).subspan(start)), 4);
    out.insert(out.end(), stored.begin(), stored.end());
}

void append_header(Bytes& out, const RecordingHeader& header, Tick first_tick) {
    for (const uint8_t byte : recording_signature) out.push_back(byte);
    Packer(out).fixed(recording_format, 4);
    append_block(out, BlockKind::origin, first_tick, packed_bytes(header.origin));
    append_block(out, BlockKind::setup, first_tick, packed_bytes(header.setup));
    append_block(out, BlockKind::map, first_tick, header.map->bytes());
}

void append_checkpoint(Bytes& out, const Checkpoint& checkpoint) {
    append_block(out, BlockKind::checkpoint, checkpoint.tick, packed_bytes(checkpoint));
}

void append_ticks(Bytes& out, Tick first, std::span<const TickRecord> ticks) {
    if (ticks.empty()) return;
    append_block(out, BlockKind::ticks, first, packed_bytes(ticks), static_cast<uint32_t>(ticks.size()));
}

void append_probe(Bytes& out, Tick tick, const Probe& probe) {
    append_block(out, BlockKind::probe, tick, packed_bytes(probe));
}

void append_note(Bytes& out, Tick tick, std::string_view key, std::string_view text) {
    Bytes payload;
    Packer packer(payload);
    packer.text(key);
    packer.text(text);
    append_block(out, BlockKind::note, tick, payload);
}

void append_end(Bytes& out, Tick last_tick) { append_block(out, BlockKind::end, last_tick, {}); }

}  // namespace borough
