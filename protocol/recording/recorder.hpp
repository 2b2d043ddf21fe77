#pragma once

#include <atomic>

#include "protocol/io/file.hpp"
#include "protocol/io/job_queue.hpp"
#include "protocol/recording/contents.hpp"
#include "protocol/recording/recording_store.hpp"
#include "protocol/recording/series.hpp"

namespace borough {

struct RecordOptions {
    std::string path;
    bool force = false;
    uint32_t checkpoint_seconds = 60;  // of the world's time
    uint32_t rotate_seconds = 0;       // 0 keeps to one file
    // A real-time loop never waits for the disk: it puts checkpoints off, and gives up when too far behind.
    bool real_time = false;
    // Told once for each file that could not be begun or completed, on the writing thread.
    std::function<void(const std::string&)> on_failure;
    // In place of `path`. Every block of ticks is then synced, and a recording that stops begins again when it can.
    RecordingStore* store = nullptr;
    // Told when it has, on the writing thread.
    std::function<void(Tick)> on_restart;
};

// Writes a recording. The tick's thread only copies; another encodes, compresses and writes.
class Recorder {
public:
    // The file holds the world as it is now when this returns. An error means that it cannot be created.
    static Result<std::unique_ptr<Recorder>> start(RecordOptions options, const World& world, const Setup& setup);
    // Without finish() the file keeps every tick, and reads as truncated.
    ~Recorder();

    // After each tick.
    void add(const World& world, const TickInputs& inputs, uint64_t hash);
    // Ends the file with the world's last state, and waits for the disk. An error is the first failure of any file.
    Status finish(const World& world);
    // After finish(), for a world that was loaded afresh: goes on in the next file, named as by rotation.
    void start_again(const World& world, const Setup& setup);

    // Calls `done` on the writing thread once the disk has every tick so far, or with why it has not.
    void sync(std::function<void(const Result<Tick>&)> done);
    // Until all that was asked for so far is done.
    void wait() { writer_.wait(); }

    bool has_stopped() const { return has_stopped_; }
    // The last that was written, and with a store also synced.
    Tick saved_tick() const { return saved_tick_; }

private:
    // What goes with a checkpoint.
    struct Turn {
        Tick tick = 0;
        bool is_new = false;  // the file has none of this tick yet
        bool ends_file = false;
        std::optional<Origin> next_file;
    };

    Recorder(RecordOptions options, const World& world, OpenFile file);

    void hand_over_ticks();
    void hand_over_checkpoint(const World& world, uint64_t hash, bool ends_file, bool begins_file);
    // These run on the writing thread.
    void write_ticks(Tick first, std::span<const TickRecord> ticks);
    void write_checkpoint(ByteView block, const Turn& turn);
    void store_checkpoint(ByteView block, const Turn& turn);
    void begin_file(const Origin& origin, ByteView first_checkpoint);
    bool begin_stored_file(ByteView checkpoint, const Turn& turn);
    Bytes opening(const Origin& origin, ByteView first_checkpoint);
    void sync_file();
    void write(ByteView bytes);
    void fail(const std::string& why);

    RecordOptions options_;
    std::vector<TickRecord> ticks_;  // not yet handed over
    uint64_t items_ = 0;             // in them
    Tick last_tick_;
    uint64_t last_hash_;
    Tick checkpoint_tick_;
    Tick file_tick_;
    uint32_t tick_rate_;

    Checkpoint checkpoint_;  // one buffer, reused, which the writing thread has while it is lent
    std::atomic<bool> checkpoint_lent_ = false;
    std::atomic<uint64_t> items_waiting_ = 0;
    std::atomic<uint32_t> blocks_waiting_ = 0;  // of ticks
    std::atomic<Tick> saved_tick_ = 0;
    std::atomic<bool> has_stopped_ = false;
    std::atomic<bool> is_file_full_ = false;
    bool gave_up_ = false;  // on this file, as the disk is too slow

    // The writing thread's own.
    RecordingHeader header_;
    OpenFile file_;
    uint32_t files_ = 0;
    Tick written_tick_ = 0;
    std::string failure_;  // the first
    std::string last_failure_;

    JobQueue writer_;  // last, so that it stops first
};

}  // namespace borough
