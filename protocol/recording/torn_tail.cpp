// Telling what a power cut leaves at the end of a file from damage.

#include <algorithm>

#include "protocol/recording/recording.hpp"
#include "sim/state/digest.hpp"

namespace borough {
namespace {

constexpr uint64_t sector_bytes = 512;
// Longer than any run of zeros in a sound header.
constexpr size_t hole_bytes = block_header_bytes;

// The last tick that is whole without this block, and with it.
uint64_t tick_before(const BlockHeader& header) { return header.tick - (header.ticks != 0 ? 1 : 0); }
uint64_t tick_after(const BlockHeader& header) { return tick_before(header) + header.ticks; }

bool is_zero(uint8_t byte) { return byte == 0; }

}  // namespace

bool Recording::is_half_begun(const std::string& path) {
    Result<OpenFile> file = OpenFile::read(path);
    if (!file) return false;
    Recording recording;
    recording.size_ = file->size();
    recording.file_ = std::move(*file);

    Bytes expected(recording_signature.begin(), recording_signature.end());
    Packer(expected).fixed(recording_format, 4);
    Bytes prefix(std::min<uint64_t>(recording.size_, expected.size()));
    if (!recording.read_at(0, prefix)) return false;
    const auto may_be = [](uint8_t found, uint8_t written) { return found == written || found == 0; };
    if (!std::equal(prefix.begin(), prefix.end(), expected.begin(), may_be)) return false;
    return !recording.may_have_header(0, [](const BlockHeader& header) { return header.kind == BlockKind::ticks; });
}

void Recording::drop_torn_tail(Tear tear) {
    const uint64_t window = uint64_t{max_unsynced_seconds} * header_.setup.tick_rate;
    const std::optional<Block> bad = first_unsound_block(window);
    if (!bad && !broken_) return;
    const uint64_t offset = bad ? bad->offset : scanned_;
    const uint64_t good_tick = bad ? tick_before(bad->header) : last_tick_;
    if (offset <= checkpoints_.front().offset) return;
    if (tear == Tear::zeros && !has_hole(offset, bad ? bad->header.stored_bytes : 0)) return;
    const auto was_synced_after = [&](const BlockHeader& header) { return tick_after(header) > good_tick + window; };
    if (may_have_header(offset, was_synced_after)) return;

    for (auto* blocks : {&checkpoints_, &tick_blocks_, &others_}) {
        std::erase_if(*blocks, [offset](const Block& block) { return block.offset >= offset; });
    }
    last_tick_ = static_cast<Tick>(good_tick);
    ended_ = ended_ && !bad;
    scanned_ = offset;
    torn_bytes_ = size_ - offset;
    broken_.reset();
}

// Of those in the last ticks that follow the last sound checkpoint.
std::optional<Recording::Block> Recording::first_unsound_block(uint64_t ticks) const {
    std::vector<Block> recent;
    for (const auto* blocks : {&checkpoints_, &tick_blocks_}) {
        const auto is_recent = [&](const Block& block) { return tick_after(block.header) + ticks >= last_tick_; };
        std::ranges::copy_if(*blocks, std::back_inserter(recent), is_recent);
    }
    std::ranges::sort(recent, std::greater{}, &Block::offset);

    std::optional<Block> first;
    for (const Block& block : recent) {
        Bytes stored(block.header.stored_bytes);
        if (!read_at(block.offset + block_header_bytes, stored) || digest(stored) != block.header.checksum) {
            first = block;
        } else if (block.header.kind == BlockKind::checkpoint) {
            break;
        }
    }
    return first;
}

// Whether zeros stand in part of the block at that offset, as they do for bytes that never reached the disk.
bool Recording::has_hole(uint64_t offset, uint64_t stored_bytes) const {
    const uint64_t block_bytes = block_header_bytes + stored_bytes;
    Bytes bytes(std::min(block_bytes + hole_bytes - 1, size_ - offset));
    if (!read_at(offset, bytes)) return false;
    if (!std::ranges::search_n(bytes, hole_bytes, 0).empty()) return true;
    if (ended_ && offset == scanned_) return false;

    // A hole is shorter only where the end of the file or of a sector cuts it off.
    const auto leading = static_cast<uint64_t>(std::ranges::find_if_not(bytes, is_zero) - bytes.begin());
    const auto trailing =
        static_cast<uint64_t>(std::find_if_not(bytes.rbegin(), bytes.rend(), is_zero) - bytes.rbegin());
    const bool ends_file = offset + bytes.size() == size_ && trailing > 0 && bytes.size() - trailing < block_bytes;
    return ends_file || leading >= sector_bytes - offset % sector_bytes;
}

// Looks at every byte from the offset on, since damage hides where blocks start. True if they cannot be read.
bool Recording::may_have_header(uint64_t offset, FunctionRef<bool(const BlockHeader&)> is_wanted) const {
    constexpr uint64_t step = 1 << 16;
    Bytes bytes;
    for (; offset < size_; offset += step) {
        bytes.resize(std::min(step + block_header_bytes - 1, size_ - offset));
        if (!read_at(offset, bytes)) return true;
        for (size_t at = 0; at + block_header_bytes <= bytes.size(); ++at) {
            const bool could_be_kind = bytes[at] != 0 && bytes[at + 1] == 0;
            if (!could_be_kind) continue;
            const std::optional<BlockHeader> header = parse_block_header(ByteView(bytes).subspan(at));
            if (header && is_wanted(*header)) return true;
        }
    }
    return false;
}

}  // namespace borough
