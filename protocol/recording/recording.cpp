#include "protocol/recording/recording.hpp"

namespace borough {
namespace {

template <class Blocks>
auto last_block_from(const Blocks& blocks, Tick tick) {
    return std::partition_point(blocks.begin(), blocks.end(), [tick](auto& b) { return b.header.tick <= tick; }) - 1;
}

Fault tick_not_held(const Recording& recording, Tick tick) {
    if (recording.broken() && tick > recording.last_tick()) return *recording.broken();
    return {Fault::Kind::unusable, tick,
            "the recording holds ticks " + std::to_string(recording.first_tick()) + " to " +
                std::to_string(recording.last_tick()) + ", and not " + std::to_string(tick)};
}

std::string block_name(const BlockHeader& header) {
    const std::string tick = std::to_string(header.tick);
    switch (header.kind) {
        case BlockKind::origin: return "the block that names the build";
        case BlockKind::setup: return "the set-up";
        case BlockKind::map: return "the map";
        case BlockKind::checkpoint: return "the checkpoint of tick " + tick;
        case BlockKind::ticks:
            return "the block of ticks " + tick + " to " + std::to_string(header.tick + header.ticks - 1);
        default: return "a block at tick " + tick;
    }
}

}  // namespace

Replayed<Recording> Recording::open(const std::string& path) {
    Result<OpenFile> file = OpenFile::read(path);
    if (!file) return Fault{.message = file.error().message};
    Recording recording;
    recording.being_written_ = file->being_written();
    recording.size_ = file->size();
    recording.file_ = std::move(*file);
    Replayed<Recording> opened = indexed(std::move(recording));
    if (opened) return opened;
    return Fault{opened.error().kind, opened.error().tick, in_quotes(path) + ": " + opened.error().message};
}

Replayed<Recording> Recording::from_bytes(Bytes bytes) {
    Recording recording;
    recording.size_ = bytes.size();
    recording.memory_ = std::move(bytes);
    return indexed(std::move(recording));
}

Replayed<Recording> Recording::indexed(Recording recording) {
    std::array<uint8_t, recording_prefix_bytes> prefix{};
    if (!recording.read_at(0, prefix) ||
        !std::equal(recording_signature.begin(), recording_signature.end(), prefix.begin())) {
        return Fault{.message = recording.size_ == 0 ? "the file is empty" : "this is not a Borough recording"};
    }
    const uint64_t format = Unpacker(ByteView(prefix).last(4)).fixed(4);
    if (format != recording_format) {
        return Fault{.message = "the recording is in format " + std::to_string(format) +
                                ", and this build reads format " + std::to_string(recording_format)};
    }
    recording.scan();
    if (recording.checkpoints_.empty()) {
        return recording.broken_.value_or(Fault{.message = "the recording is truncated before its first tick"});
    }
    if (const Replayed<void> read = recording.read_header(); !read) return read.error();
    recording.drop_torn_tail(Tear::zeros);
    return recording;
}

void Recording::scan() {
    std::array<uint8_t, block_header_bytes> bytes{};
    for (uint64_t offset = recording_prefix_bytes; offset < size_;) {
        const auto give_up = [&](const std::string& what) {
            const bool started = !checkpoints_.empty();
            broken_ = Fault{Fault::Kind::damaged, last_tick_ + (started ? 1 : 0),
                            "the recording is damaged " + std::string(started ? "after" : "at") + " tick " +
                                std::to_string(last_tick_) + ": " + what + " at byte " + std::to_string(offset)};
        };
        if (ended_) return give_up("something follows its end");
        if (!read_at(offset, bytes)) return;
        const std::optional<BlockHeader> header = parse_block_header(bytes);
        if (!header) return give_up("a block's header fails its checksum");
        if (header->stored_bytes > size_ - offset - block_header_bytes) return;
        if (!admit({*header, offset})) return give_up("a block is missing or out of place");
        offset += block_header_bytes + header->stored_bytes;
        scanned_ = offset;
    }
}

bool Recording::admit(const Block& block) {
    const BlockHeader& header = block.header;
    const bool started = !checkpoints_.empty();
    if (header.stored_bytes > max_block_bytes) return false;
    if (header.kind == BlockKind::ticks) {
        const uint64_t last = uint64_t{last_tick_} + header.ticks;
        if (!started || header.ticks == 0 || header.tick != last_tick_ + 1 || last > highest_tick) return false;
        last_tick_ = static_cast<Tick>(last);
        tick_blocks_.push_back(block);
        return true;
    }
    if (!started) last_tick_ = header.tick;
    const bool placed = header.kind == BlockKind::checkpoint || header.kind == BlockKind::end;
    if (placed && (header.tick != last_tick_ || header.tick > highest_tick)) return false;
    ended_ = header.kind == BlockKind::end;
    (header.kind == BlockKind::checkpoint ? checkpoints_ : others_).push_back(block);
    return true;
}

Replayed<void> Recording::read_header() {
    std::array<const Block*, 3> found{};
    for (const Block& block : others_) {
        const BlockKind kind = block.header.kind;
        if (kind >= BlockKind::origin && kind <= BlockKind::map && found[static_cast<size_t>(kind) - 1] == nullptr) {
            found[static_cast<size_t>(kind) - 1] = &block;
        }
    }
    const auto [origin, setup, map] = found;
    if (origin == nullptr || setup == nullptr || map == nullptr) {
        return Fault{Fault::Kind::damaged, first_tick(), "the recording lacks its origin, its set-up or its map"};
    }
    if (auto done = read(*origin, [&](Unpacker& in) { header_.origin = unpack_origin(in); }); !done) return done;
    if (auto done = read(*setup, [&](Unpacker& in) { header_.setup = unpack_setup(in); }); !done) return done;
    Replayed<Bytes> map_bytes = payload(*map);
    if (!map_bytes) return map_bytes.error();
    Result<std::shared_ptr<const Map>> decoded = Map::decode(std::move(*map_bytes));
    if (!decoded) return Fault{.message = "the recording's map does not load: " + decoded.error().message};
    header_.map = std::move(*decoded);
    return {};
}

bool Recording::read_at(uint64_t offset, std::span<uint8_t> out) const {
    if (offset > size_ || out.size() > size_ - offset) return false;
    if (file_) return file_.read_at(offset, out);
    std::copy_n(memory_.data() + offset, out.size(), out.data());
    return true;
}

Fault Recording::damage_in(const Block& block, const std::string& what) {
    return {Fault::Kind::damaged, block.header.tick,
            "the recording is damaged: " + block_name(block.header) + ", at byte " + std::to_string(block.offset) +
                ", " + what};
}

Replayed<Bytes> Recording::payload(const Block& block) const {
    Bytes stored(block.header.stored_bytes);
    if (!read_at(block.offset + block_header_bytes, stored)) return damage_in(block, "cannot be read");
    Result<Bytes> bytes = block_payload(block.header, stored);
    if (!bytes) return damage_in(block, bytes.error().message);
    return std::move(*bytes);
}

Replayed<void> Recording::read(const Block& block, FunctionRef<void(Unpacker&)> unpack) const {
    const Replayed<Bytes> bytes = payload(block);
    if (!bytes) return bytes.error();
    Unpacker in(*bytes);
    unpack(in);
    if (in.failed()) return damage_in(block, "makes no sense");
    return {};
}

uint64_t Recording::size(BlockKind kind) const {
    uint64_t total = 0;
    for (const auto* blocks : {&checkpoints_, &tick_blocks_, &others_}) {
        for (const Block& block : *blocks) {
            if (block.header.kind == kind) total += block_header_bytes + block.header.stored_bytes;
        }
    }
    return total;
}

std::vector<Tick> Recording::checkpoint_ticks() const {
    std::vector<Tick> ticks;
    ticks.reserve(checkpoints_.size());
    for (const Block& block : checkpoints_) ticks.push_back(block.header.tick);
    return ticks;
}

bool Recording::has_checkpoint(Tick tick) const {
    return tick >= first_tick() && last_block_from(checkpoints_, tick)->header.tick == tick;
}

std::optional<Fault> Recording::find_damage() const {
    std::optional<Fault> first = broken_;
    for (const auto* blocks : {&tick_blocks_, &checkpoints_, &others_}) {
        for (const Block& block : *blocks) {
            if (first && block.header.tick >= first->tick) break;
            if (const Replayed<Bytes> bytes = payload(block); !bytes) first = bytes.error();
        }
    }
    return first;
}

Replayed<Checkpoint> Recording::checkpoint(Tick tick) const {
    if (tick < first_tick() || tick > last_tick_) return tick_not_held(*this, tick);
    const Block& block = *last_block_from(checkpoints_, tick);
    Checkpoint found;
    const auto unpack = [&](Unpacker& in) {
        found = unpack_checkpoint(in);
        in.require(found.tick == block.header.tick);
    };
    if (const Replayed<void> done = read(block, unpack); !done) return done.error();
    return found;
}

Replayed<std::span<const TickRecord>> Recording::ticks_from(Tick tick) {
    if (tick <= first_tick() || tick > last_tick_) return tick_not_held(*this, tick);
    if (tick < held_from_ || tick - held_from_ >= held_.size()) {
        const Block& block = *last_block_from(tick_blocks_, tick);
        const Replayed<void> done = read(block, [&](Unpacker& in) {
            held_ = unpack_ticks(in);
            in.require(held_.size() == block.header.ticks);
        });
        if (!done) {
            held_.clear();
            return done.error();
        }
        held_from_ = block.header.tick;
    }
    return std::span<const TickRecord>(held_).subspan(tick - held_from_);
}

Replayed<void> Recording::for_each_tick(Tick from, Tick to, FunctionRef<void(Tick, const TickInputs&)> visit) {
    for (uint64_t tick = from; tick <= to; ++tick) {
        const auto ticks = ticks_from(static_cast<Tick>(tick));
        if (!ticks) return ticks.error();
        visit(static_cast<Tick>(tick), ticks->front().inputs);
    }
    return {};
}

Replayed<uint64_t> Recording::hash_at(Tick tick) {
    if (tick == first_tick()) {
        const Replayed<Checkpoint> first = checkpoint(tick);
        return first ? Replayed<uint64_t>(first->hash) : first.error();
    }
    const auto ticks = ticks_from(tick);
    return ticks ? Replayed<uint64_t>(ticks->front().hash) : ticks.error();
}

std::optional<Probe> Recording::probe(Tick tick) const {
    for (const Block& block : others_) {
        if (block.header.kind != BlockKind::probe || block.header.tick != tick) continue;
        Probe found;
        if (read(block, [&](Unpacker& in) { found = unpack_probe(in); })) return found;
    }
    return std::nullopt;
}

std::string Recording::note(std::string_view key) const {
    for (const Block& block : others_) {
        std::pair<std::string, std::string> found;
        const auto unpack = [&](Unpacker& in) { found = {in.text(), in.text()}; };
        if (block.header.kind == BlockKind::note && read(block, unpack) && found.first == key) return found.second;
    }
    return {};
}

}  // namespace borough
