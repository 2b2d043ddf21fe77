#include "protocol/recording/recorder.hpp"

#include "protocol/recording/blocks.hpp"
#include "sim/world/checkpoint.hpp"

namespace borough {
namespace {

// Two blocks a second, so that one may be on its way when the process is killed and under a second is lost.
constexpr uint32_t tick_blocks_per_second = 2;
constexpr uint64_t items_per_tick_block = 65'536;
// Over four minutes of a thousand players.
constexpr uint64_t max_items_waiting = 8'000'000;
constexpr size_t max_jobs_ahead = 64;
constexpr uint32_t restart_seconds = 1;

using Need = RecordingStore::Need;

Bytes end_block(Tick tick) {
    Bytes block;
    append_end(block, tick);
    return block;
}

}  // namespace

Result<std::unique_ptr<Recorder>> Recorder::start(RecordOptions options, const World& world, const Setup& setup) {
    if (options.path == "-" && options.rotate_seconds != 0) return Error{"standard output cannot be rotated"};
    Result<OpenFile> file = options.store != nullptr ? OpenFile() : OpenFile::create(options.path, options.force);
    if (!file) return file.error();
    std::unique_ptr<Recorder> recorder(new Recorder(std::move(options), world, std::move(*file)));
    recorder->start_again(world, setup);
    recorder->writer_.wait();
    if (recorder->options_.real_time) leave_room_to_grow(recorder->checkpoint_.state);
    return recorder;
}

Recorder::Recorder(RecordOptions options, const World& world, OpenFile file)
    : options_(std::move(options)),
      last_tick_(world.tick()),
      last_hash_(0),
      checkpoint_tick_(world.tick()),
      file_tick_(world.tick()),
      tick_rate_(world.tick_rate()),
      file_(std::move(file)) {}

Recorder::~Recorder() { hand_over_ticks(); }

void Recorder::start_again(const World& world, const Setup& setup) {
    writer_.wait();
    header_ = {{}, setup, world.shared_map()};
    last_tick_ = world.tick();
    last_hash_ = hash_of(world);
    hand_over_checkpoint(world, last_hash_, false, true);
}

void Recorder::add(const World& world, const TickInputs& inputs, uint64_t hash) {
    BOROUGH_ASSERT(world.tick() == last_tick_ + 1);
    last_tick_ = world.tick();
    last_hash_ = hash;
    ticks_.push_back({inputs, hash});
    items_ += packed_items(inputs);
    if (ticks_.size() >= world.tick_rate() / tick_blocks_per_second || items_ >= items_per_tick_block)
        hand_over_ticks();

    const auto due = [&](Tick since, uint32_t seconds) {
        return seconds != 0 && last_tick_ - since >= uint64_t{seconds} * world.tick_rate();
    };
    const bool wants_checkpoint = due(checkpoint_tick_, options_.checkpoint_seconds);
    const bool restart = options_.store != nullptr && has_stopped_ && due(checkpoint_tick_, restart_seconds);
    const bool rotate = restart || due(file_tick_, options_.rotate_seconds) || (wants_checkpoint && is_file_full_);
    if (!rotate && !wants_checkpoint) return;
    if (!options_.real_time || !checkpoint_lent_) hand_over_checkpoint(world, hash, rotate, rotate);
}

Status Recorder::finish(const World& world) {
    BOROUGH_ASSERT(world.tick() == last_tick_);
    hand_over_ticks();
    writer_.wait();
    if (options_.store != nullptr && has_stopped_) hand_over_checkpoint(world, last_hash_, false, true);
    hand_over_checkpoint(world, last_hash_, true, false);
    writer_.wait();
    return failure_.empty() ? Status{} : Error{failure_};
}

void Recorder::sync(std::function<void(const Result<Tick>&)> done) {
    hand_over_ticks();
    writer_.post([this, done = std::move(done)] {
        if (saved_tick_ != written_tick_) sync_file();
        done(has_stopped_ ? Result<Tick>(Error{last_failure_}) : Result<Tick>(saved_tick_));
    });
}

void Recorder::hand_over_ticks() {
    if (!options_.real_time) writer_.wait(max_jobs_ahead);
    const bool too_large = items_ > max_packed_items;
    if (!gave_up_ && (too_large || (options_.real_time && items_waiting_ > max_items_waiting))) {
        gave_up_ = true;
        writer_.post([this, too_large] { fail(too_large ? "one tick has too many inputs" : "the disk is too slow"); });
    }
    if (!gave_up_ && !ticks_.empty()) {
        items_waiting_ += items_;
        ++blocks_waiting_;
        const auto first = static_cast<Tick>(last_tick_ + 1 - ticks_.size());
        writer_.post([this, first, items = items_, ticks = std::move(ticks_)] {
            write_ticks(first, ticks);
            items_waiting_ -= items;
        });
    }
    ticks_.clear();
    items_ = 0;
}

void Recorder::hand_over_checkpoint(const World& world, uint64_t hash, bool ends_file, bool begins_file) {
    hand_over_ticks();
    if (checkpoint_lent_) writer_.wait();
    Turn turn{.tick = world.tick(), .is_new = world.tick() != checkpoint_tick_, .ends_file = ends_file};
    checkpoint_tick_ = checkpoint_.tick = world.tick();
    checkpoint_.hash = hash;
    save(world, checkpoint_.state);
    checkpoint_lent_ = true;

    if (begins_file) {
        turn.next_file = this_origin(world.registry(), world.tick());
        file_tick_ = world.tick();
        gave_up_ = false;
    }
    writer_.post([this, turn = std::move(turn)] {
        Bytes block;
        append_checkpoint(block, checkpoint_);
        checkpoint_lent_ = false;
        if (options_.store == nullptr) return write_checkpoint(block, turn);
        store_checkpoint(block, turn);
        is_file_full_ = file_ && file_.size() >= options_.store->full_file_bytes();
        if (!has_stopped_) options_.store->tidy();
    });
}

void Recorder::write_ticks(Tick first, std::span<const TickRecord> ticks) {
    const bool is_last_waiting = --blocks_waiting_ == 0;
    Bytes block;
    append_ticks(block, first, ticks);
    write(block);
    if (!file_) return;
    written_tick_ = static_cast<Tick>(first + ticks.size() - 1);
    if (options_.store == nullptr) {
        saved_tick_ = written_tick_;
        return;
    }
    // Blocks share a sync when the disk is behind. The next one must still fit within the limit.
    if (is_last_waiting || written_tick_ - saved_tick_ > (max_unsynced_seconds - 1) * tick_rate_) sync_file();
}

void Recorder::write_checkpoint(ByteView block, const Turn& turn) {
    if (turn.is_new) write(block);
    if (turn.ends_file) {
        write(end_block(turn.tick));
        // Rotation does not wait for the disk, which could hold the next file's first second back.
        if (!turn.next_file) sync_file();
        file_ = {};
    }
    if (turn.next_file) begin_file(*turn.next_file, block);
}

// A rotation or a checkpoint that finds no room is left out, as the ticks alone keep the world.
void Recorder::store_checkpoint(ByteView block, const Turn& turn) {
    if (turn.next_file && begin_stored_file(block, turn)) return;
    if (!file_) return;
    if (turn.ends_file && !turn.next_file) {
        if (turn.is_new) write(block);
        write(end_block(turn.tick));
        sync_file();
        file_ = {};
        return;
    }
    const uint64_t size = file_.size();
    const Status written = options_.store->append(file_, block, Need::optional);
    if (!written && (!file_.lacks_room() || file_.size() != size)) return fail(written.error().message);
    sync_file();
}

bool Recorder::begin_stored_file(ByteView checkpoint, const Turn& turn) {
    const Need need = file_ ? Need::optional : Need::vital;
    Result<OpenFile> next = options_.store->begin_file(opening(*turn.next_file, checkpoint), need);
    if (!next) {
        if (!file_) {
            fail(next.error().message);
        } else if (options_.on_failure) {
            options_.on_failure("the recording is not rotated: " + next.error().message);
        }
        return false;
    }
    if (file_) {
        // The world is safe in the new file. If this fails, the old one only reads as truncated.
        std::ignore = (!turn.is_new || file_.write(checkpoint)) && file_.write(end_block(turn.tick));
        std::ignore = file_.sync();
    }
    file_ = std::move(*next);
    saved_tick_ = written_tick_ = turn.tick;
    if (has_stopped_.exchange(false) && options_.on_restart) options_.on_restart(turn.tick);
    return true;
}

void Recorder::begin_file(const Origin& origin, ByteView first_checkpoint) {
    if (++files_ > 1) {
        while (!options_.force && file_exists(rotated_path(options_.path, files_))) ++files_;
        Result<OpenFile> next = options_.path == "-"
                                    ? Error{"standard output cannot hold a second recording"}
                                    : OpenFile::create(rotated_path(options_.path, files_), options_.force);
        if (!next) return fail(next.error().message);
        file_ = std::move(*next);
    }
    write(opening(origin, first_checkpoint));
    if (!file_) return;
    saved_tick_ = written_tick_ = origin.started_tick;
    if (has_stopped_.exchange(false) && options_.on_restart) options_.on_restart(origin.started_tick);
}

Bytes Recorder::opening(const Origin& origin, ByteView first_checkpoint) {
    header_.origin = origin;
    Bytes bytes;
    append_header(bytes, header_, origin.started_tick);
    bytes.insert(bytes.end(), first_checkpoint.begin(), first_checkpoint.end());
    return bytes;
}

void Recorder::write(ByteView bytes) {
    if (!file_) return;
    RecordingStore* store = options_.store;
    const Status written = store != nullptr ? store->append(file_, bytes, Need::vital) : file_.write(bytes);
    if (written) return;
    if (store != nullptr && saved_tick_ != written_tick_) sync_file();
    fail(written.error().message);
}

void Recorder::sync_file() {
    if (!file_) return;
    if (const Status synced = file_.sync(); !synced) return fail(synced.error().message);
    saved_tick_ = written_tick_;
}

void Recorder::fail(const std::string& why) {
    file_ = {};
    const std::string message = "the recording has stopped: " + why;
    last_failure_ = message;
    // A store is tried again every second.
    if (has_stopped_.exchange(true) && options_.store != nullptr) return;
    if (failure_.empty()) failure_ = message;
    if (options_.on_failure) options_.on_failure(message);
}

}  // namespace borough
