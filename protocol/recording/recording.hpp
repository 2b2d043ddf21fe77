#pragma once

#include "protocol/io/file.hpp"
#include "protocol/recording/blocks.hpp"

namespace borough {

// Why a recording cannot be read or replayed past some tick.
struct Fault {
    enum class Kind : uint8_t {
        unusable,     // not a recording, or not what was asked of it
        damaged,      // its bytes are not those that were written
        differs,      // this build does not make the hashes that it holds
        other_rules,  // so this build cannot be expected to
    };

    Kind kind = Kind::unusable;
    Tick tick = 0;
    std::string message;
};

template <class T>
using Replayed = Result<T, Fault>;

// A recording, open for reading. Only an index is held in memory, and any bytes are safe.
// A file that is still being written is read as far as it had got when it was opened.
class Recording {
public:
    static Replayed<Recording> open(const std::string& path);
    static Replayed<Recording> from_bytes(Bytes bytes);

    // Whether the file is the start of a recording, or zeros in place of one, with no ticks anywhere in it.
    static bool is_half_begun(const std::string& path);

    // What may stand for bytes that never reached the disk.
    enum class Tear : uint8_t { zeros, any_bytes };
    // Ends the recording before a bad block, unless what follows shows that the block had been synced. Opening has done
    // so for zeros.
    void drop_torn_tail(Tear tear);
    uint64_t torn_bytes() const { return torn_bytes_; }

    const RecordingHeader& header() const { return header_; }
    uint64_t size() const { return size_; }
    // Of all the blocks of one kind, headers included.
    uint64_t size(BlockKind kind) const;

    // It holds the state of its first tick, and the inputs and hash of each later one.
    Tick first_tick() const { return checkpoints_.front().header.tick; }
    Tick last_tick() const { return last_tick_; }
    std::vector<Tick> checkpoint_ticks() const;
    bool has_checkpoint(Tick tick) const;
    // It stops without its end block, but nothing in it need be wrong.
    bool truncated() const { return !ended_ && !broken_; }
    bool being_written() const { return being_written_; }

    // Damage that hides where the next block starts. The recording then ends there, as far as it can be read.
    const std::optional<Fault>& broken() const { return broken_; }
    // Reads every block, and gives the first damage of any kind.
    std::optional<Fault> find_damage() const;

    // The latest at or before the tick.
    Replayed<Checkpoint> checkpoint(Tick tick) const;
    // From this tick to the end of its block, so at least one. The span lasts until the next call.
    Replayed<std::span<const TickRecord>> ticks_from(Tick tick);
    Replayed<void> for_each_tick(Tick from, Tick to, FunctionRef<void(Tick, const TickInputs&)> visit);
    Replayed<uint64_t> hash_at(Tick tick);

    // Evidence has these; other recordings do not.
    std::optional<Probe> probe(Tick tick) const;
    std::string note(std::string_view key) const;

private:
    struct Block {
        BlockHeader header;
        uint64_t offset = 0;  // of the header
    };

    static Replayed<Recording> indexed(Recording recording);
    void scan();
    bool admit(const Block& block);
    Replayed<void> read_header();
    std::optional<Block> first_unsound_block(uint64_t ticks) const;
    bool has_hole(uint64_t offset, uint64_t stored_bytes) const;
    bool may_have_header(uint64_t offset, FunctionRef<bool(const BlockHeader&)> is_wanted) const;
    bool read_at(uint64_t offset, std::span<uint8_t> out) const;
    Replayed<Bytes> payload(const Block& block) const;
    // Calls `unpack` on the payload, and reports one that makes no sense as damage.
    Replayed<void> read(const Block& block, FunctionRef<void(Unpacker&)> unpack) const;
    static Fault damage_in(const Block& block, const std::string& what);

    OpenFile file_;
    Bytes memory_;  // in place of a file
    uint64_t size_ = 0;
    uint64_t scanned_ = 0;  // where the last block that is in the index ends
    uint64_t torn_bytes_ = 0;
    RecordingHeader header_;
    std::vector<Block> checkpoints_;
    std::vector<Block> tick_blocks_;
    std::vector<Block> others_;
    Tick last_tick_ = 0;
    bool ended_ = false;
    bool being_written_ = false;
    std::optional<Fault> broken_;

    Tick held_from_ = 0;
    std::vector<TickRecord> held_;  // the block of ticks that was read last
};

}  // namespace borough
