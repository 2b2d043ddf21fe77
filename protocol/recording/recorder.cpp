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

}  // namespace

std::string rotated_path(const std::string& path, uint32_t number) {
    const size_t name = path.rfind('/') + 1;
    const size_t dot = path.rfind('.');
    const size_t at = dot != std::string::npos && dot > name ? dot : path.size();
    std::string digits = std::to_string(number);
    if (digits.size() < 4) digits.insert(0, 4 - digits.size(), '0');
    return path.substr(0, at) + "." + digits + path.substr(at);
}

Result<std::unique_ptr<Recorder>> Recorder::start(RecordOptions options, const World& world, const Setup& setup) {
    if (options.path == "-" && options.rotate_seconds != 0) return Error{"standard output cannot be rotated"};
    Result<OpenFile> file = OpenFile::create(options.path, options.force);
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
    const bool rotate = due(file_tick_, options_.rotate_seconds);
    if (!rotate && !due(checkpoint_tick_, options_.checkpoint_seconds)) return;
    if (!options_.real_time || !checkpoint_lent_) hand_over_checkpoint(world, hash, rotate, rotate);
}

Status Recorder::finish(const World& world) {
    BOROUGH_ASSERT(world.tick() == last_tick_);
    hand_over_checkpoint(world, last_hash_, true, false);
    writer_.wait();
    return failure_.empty() ? Status{} : Error{failure_};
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
        const auto first = static_cast<Tick>(last_tick_ + 1 - ticks_.size());
        writer_.post([this, first, items = items_, ticks = std::move(ticks_)] {
            Bytes block;
            append_ticks(block, first, ticks);
            write(block);
            items_waiting_ -= items;
        });
    }
    ticks_.clear();
    items_ = 0;
}

void Recorder::hand_over_checkpoint(const World& world, uint64_t hash, bool ends_file, bool begins_file) {
    hand_over_ticks();
    if (checkpoint_lent_) writer_.wait();
    const bool is_new = world.tick() != checkpoint_tick_;
    checkpoint_tick_ = checkpoint_.tick = world.tick();
    checkpoint_.hash = hash;
    save(world, checkpoint_.state);
    checkpoint_lent_ = true;

    std::optional<Origin> next_file;
    if (begins_file) {
        next_file = this_origin(world.registry(), world.tick());
        file_tick_ = world.tick();
        gave_up_ = false;
    }
    writer_.post([this, is_new, ends_file, next_file = std::move(next_file), tick = world.tick()] {
        Bytes block;
        append_checkpoint(block, checkpoint_);
        checkpoint_lent_ = false;
        if (is_new) write(block);
        if (ends_file) {
            Bytes end;
            append_end(end, tick);
            write(end);
            // Rotation does not wait for the disk, which could hold the next file's first second back.
            if (const Status synced = file_ && !next_file ? file_.sync() : Status{}; !synced)
                fail(synced.error().message);
            file_ = {};
        }
        if (next_file) begin_file(*next_file, block);
    });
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
    header_.origin = origin;
    Bytes opening;
    append_header(opening, header_, origin.started_tick);
    write(opening);
    write(first_checkpoint);
}

void Recorder::write(ByteView bytes) {
    if (!file_) return;
    if (const Status written = file_.write(bytes); !written) fail(written.error().message);
}

void Recorder::fail(const std::string& why) {
    file_ = {};
    const std::string message = "the recording has stopped: " + why;
    if (failure_.empty()) failure_ = message;
    if (options_.on_failure) options_.on_failure(message);
}

}  // namespace borough
