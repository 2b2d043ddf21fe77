#include "tests/server/failover/simulated_disk.hpp"

#include "protocol/recording/playback.hpp"

namespace borough::test {

using namespace std::chrono_literals;

void SimulatedDisk::begin_file(const World& world) {
    sync_ticks();
    files_.push_back({checkpoint_of(world)});
}

void SimulatedDisk::add_step(std::function<void()> finish) {
    const Time free_at = steps_.empty() ? now_ : steps_.back().due;
    steps_.push_back({free_at + between(random_, 0ms, 25ms), std::move(finish)});
}

void SimulatedDisk::sync_ticks() {
    if (files_.empty()) return;
    add_step([this, file = files_.size() - 1, ticks = files_.back().ticks.size()] { files_[file].synced = ticks; });
}

void SimulatedDisk::save(const NodeState& its_state, std::optional<BanList> bans,
                         std::function<void(const Status&)> done) {
    sync_ticks();
    if (bans) add_step([this, bans = std::move(bans)] { ban_file = bans; });
    add_step([this, its_state, done = std::move(done)] {
        state = its_state;
        done({});
    });
}

void SimulatedDisk::update() {
    if (now_ >= next_sync_) {
        next_sync_ = now_ + 500ms;
        sync_ticks();
    }
    while (!steps_.empty() && now_ >= std::max(steps_.front().due, stalled_until_)) {
        steps_.front().finish();
        steps_.pop_front();
    }
}

void SimulatedDisk::lose_power() {
    steps_.clear();
    stalled_until_ = {};
}

std::optional<World> SimulatedDisk::recover(const Registry& registry, const RecordingHeader& header) {
    steps_.clear();
    for (; !files_.empty(); files_.pop_back()) {
        File& file = files_.back();
        const std::span<const TickRecord> ticks = file.ticks;
        const size_t synced = file.synced.value_or(0);
        Bytes bytes;
        append_header(bytes, header, file.first.tick);
        append_checkpoint(bytes, file.first);
        if (synced > 0) append_ticks(bytes, file.first.tick + 1, ticks.first(synced));
        const size_t durable = file.synced ? bytes.size() : 0;
        for (size_t i = synced; i < ticks.size(); ++i)
            append_ticks(bytes, file.first.tick + 1 + static_cast<Tick>(i), ticks.subspan(i, 1));

        const size_t written = bytes.size();
        bytes.resize(durable + random_.below(written - durable + 1));
        if (random_.chance(0.5_x)) bytes.resize(written);
        Replayed<Recording> recording = Recording::from_bytes(std::move(bytes));
        const bool is_half_begun = !file.synced && !(recording && recording->checkpoint(file.first.tick));
        if (is_half_begun) continue;
        if (!recording) throw BadInput("a torn recording does not open: " + recording.error().message);
        Replayed<World> world = world_at(*recording, recording->last_tick(), {registry});
        if (!world) throw BadInput("a torn recording does not open: " + world.error().message);
        file.ticks.resize(world->tick() - file.first.tick);
        file.synced = file.ticks.size();
        return std::move(*world);
    }
    return std::nullopt;
}

}  // namespace borough::test
