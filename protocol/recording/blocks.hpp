#pragma once

// A recording is a signature, a format number and then blocks, each compressed and checksummed alone.

#include <array>

#include "protocol/recording/probe.hpp"

namespace borough {

inline constexpr std::array<uint8_t, 12> recording_signature = {0x89, 'B', 'O', 'R',  'O',  'U',
                                                                'G',  'H', 'R', '\r', '\n', 0x1a};
inline constexpr uint32_t recording_format = 1;
inline constexpr size_t recording_prefix_bytes = recording_signature.size() + 4;

// Stored: add to the end only. Readers skip kinds that they do not know.
enum class BlockKind : uint16_t { origin = 1, setup, map, checkpoint, ticks, end, probe, note };

inline constexpr size_t block_header_bytes = 32;
inline constexpr uint32_t max_block_bytes = 1U << 30;

// The tick after it must have a number too.
inline constexpr Tick highest_tick = UINT32_MAX - 1;
// A recorder that syncs never has more of the world's time than this written and not synced.
inline constexpr uint32_t max_unsynced_seconds = 2;

struct BlockHeader {
    BlockKind kind = BlockKind::end;
    uint16_t packing = 0;  // 0 is as it is, and 1 is zstd
    Tick tick = 0;         // the first that it is about
    uint32_t ticks = 0;    // how many a block of ticks holds
    uint32_t stored_bytes = 0;
    uint32_t payload_bytes = 0;
    uint64_t checksum = 0;  // of the stored bytes
};

// Nothing if the header's own checksum is wrong. That is what tells a damaged size from a file that is cut short.
std::optional<BlockHeader> parse_block_header(ByteView bytes);

// The error completes a sentence about the block.
Result<Bytes> block_payload(const BlockHeader& header, ByteView stored);

// Each of these appends whole blocks. A file is a header, a checkpoint, then ticks and checkpoints, and an end.
void append_block(Bytes& out, BlockKind kind, Tick tick, ByteView payload, uint32_t ticks = 0);
void append_header(Bytes& out, const RecordingHeader& header, Tick first_tick);
void append_checkpoint(Bytes& out, const Checkpoint& checkpoint);
void append_ticks(Bytes& out, Tick first, std::span<const TickRecord> ticks);
void append_probe(Bytes& out, Tick tick, const Probe& probe);
void append_note(Bytes& out, Tick tick, std::string_view key, std::string_view text);
void append_end(Bytes& out, Tick last_tick);

}  // namespace borough
