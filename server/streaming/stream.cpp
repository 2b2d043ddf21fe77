#include "server/streaming/stream.hpp"

#include <utility>

#include "protocol/secure/cipher.hpp"

namespace borough {
namespace {

// A connection with no encryption is budgeted as one with it.
constexpr size_t link_overhead_bytes = datagram_overhead_bytes + sealed_datagram_overhead_bytes;
constexpr int64_t wire_overhead_bytes = snapshot_envelope_bytes + link_overhead_bytes;
constexpr int64_t own_state_bytes = 28;
// With less allowance than this a snapshot would be all headers, so it is saved for a later tick.
constexpr int64_t least_worthwhile_bytes = 2 * (wire_overhead_bytes + own_state_bytes);
// Unused budget is kept for this many ticks.
constexpr int64_t burst_ticks = 3;
// What a record costs on top when its neighbours are left out: a skip, and a baseline of its own.
constexpr int64_t scattered_bits = 10;

// Important things count as this much more urgent.
constexpr int64_t importance = 4;

// An entity's fields as this client may see them.
ByteView fields_for(Scene& scene, const Watched& watched, Bytes& scratch) {
    const SharedFields& shared = scene.fields(watched.id.slot);
    if (shared.named.empty()) return shared.packed;
    size_t next = 0;
    scene.catalogue().pack_entity(scratch, watched.id.slot, Audience::everyone, max_entity_field_bytes, [&](EntityId) {
        const size_t bit = next++;
        return bit < max_named_entities && (watched.named >> bit & 1) != 0;
    });
    return scratch;
}

// Whether the client has all that goes beside the record.
bool knows_the_rest(const Watched& watched, const Track& track) {
    return watched.baseline != 0 && std::max(track.fields_since, watched.link_since) <= watched.baseline;
}

// Most handles are told so: in a run, with a bit each. Gives how many, of at most `most`.
size_t tell_unchanged(const Scene& scene, std::span<const Watched> handles, size_t first, size_t most,
                      StreamScratch& scratch, SnapshotWriter& writer) {
    const Tick baseline = handles[first].baseline;
    if (!writer.runs_on(static_cast<Handle>(first), baseline)) return 0;
    const Track* tracks = scene.tracks();
    const uint8_t* left_out = scratch.left_out.data();
    uint16_t* cost_bits = scratch.cost_bits.data();
    uint32_t checksum = 0;
    size_t handle = first;
    for (const size_t end = std::min(first + most, handles.size()); handle < end; ++handle) {
        const Watched& watched = handles[handle];
        if (watched.state != Watched::State::present || watched.baseline != baseline || left_out[handle] != 0) break;
        const Track& track = tracks[watched.id.slot];
        if (!knows_the_rest(watched, track) || track.since > baseline) break;
        checksum += entry_checksum(static_cast<Handle>(handle), track.hash, watched.link);
        cost_bits[handle] = 1;
    }
    writer.same(static_cast<uint32_t>(handle - first), checksum);
    return handle - first;
}

// Nearly all others are told so. False if this one needs more.
bool tell_briefly(Scene& scene, Handle handle, const Watched& watched, SnapshotWriter& writer) {
    const Slot slot = watched.id.slot;
    const Track& track = scene.track(slot);
    if (!knows_the_rest(watched, track)) return false;
    const ViewEntry entry{handle, scene.record(slot), track.hash, watched.link};
    if (track.since <= watched.baseline) {
        writer.update(entry, watched.baseline, nullptr);
        return true;
    }
    const CodedChange change = scene.change_since(slot, watched.baseline);
    if (change.size != 0) writer.update(entry, watched.baseline, change);
    return change.size != 0;
}

// How any other handle is to be told.
struct Telling {
    const Record* base;  // null if the record is unchanged since the baseline
    bool whole;
    std::optional<ByteView> fields;
};

Telling telling_of(Scene& scene, const Watched& watched, Bytes& scratch) {
    const Track& track = scene.track(watched.id.slot);
    const bool changed = track.since > watched.baseline;
    const Record* base =
        changed && watched.baseline != 0 ? scene.earlier_record(watched.id.slot, watched.baseline) : nullptr;
    // A client keeps a limited number of baselines, and each change of link makes one too.
    const bool may_be_forgotten =
        watched.link_since > watched.baseline && scene.tick() - watched.baseline >= max_baseline_depth;
    Telling telling{base, (changed && base == nullptr) || may_be_forgotten};
    if (track.fields_since != 0 && (telling.whole || !knows_the_rest(watched, track)))
        telling.fields = fields_for(scene, watched, scratch);
    return telling;
}

void tell(Scene& scene, Handle handle, const Watched& watched, const Telling& telling, SnapshotWriter& writer) {
    ViewEntry entry{handle, scene.record(watched.id.slot), scene.track(watched.id.slot).hash, watched.link};
    if (telling.whole ? static_cast<bool>(watched.link) : watched.link_since > watched.baseline)
        entry.link_code = watched.link ? watched.link_handle + 1U : 0U;
    if (telling.fields) writer.fields(*telling.fields);
    if (telling.whole) {
        writer.enter(entry, watched.id);
    } else {
        writer.update(entry, watched.baseline, telling.base);
    }
}

}  // namespace

Stream::Stream(const StreamSettings& settings, uint32_t phase) : interest_(phase) { configure(settings); }

void Stream::configure(const StreamSettings& settings) {
    interest_.set_range(settings.view_radius, settings.most_entities);
    bytes_per_tick_ = std::max<int64_t>(int64_t{settings.kbit_per_second} * 125 / settings.tick_rate, 1);
}

void Stream::charge(size_t message_bytes) {
    allowance_bytes_ = std::max(allowance_bytes_ - static_cast<int64_t>(message_bytes + link_overhead_bytes),
                                std::min(allowance_bytes_, -bytes_per_tick_ / 2));
}

void Stream::send(Scene& scene, const Occasion& occasion, StreamScratch& scratch, StreamCounts& counts,
                  FunctionRef<void(ByteView)> emit) {
    apply_acks();
    const int64_t ticks = allowance_at_ == 0 ? 1 : scene.tick() - allowance_at_;
    allowance_at_ = scene.tick();
    allowance_bytes_ =
        std::min(allowance_bytes_ + ticks * bytes_per_tick_, burst_ticks * bytes_per_tick_ + least_worthwhile_bytes);
    if (allowance_bytes_ < least_worthwhile_bytes) return;

    const OwnState& own = occasion.own;
    centre_ = occasion.outlook.centre;
    interest_.update(scene, occasion.outlook);

    const size_t envelope_bytes = snapshot_envelope_bytes + (occasion.world_hash != 0 ? world_hash_bytes : 0);
    const size_t capacity_bits = 8 * (occasion.datagram_bytes - envelope_bytes - SnapshotWriter::longest_entry_bytes);
    scratch.left_out.assign(interest_.handles().size(), 0);
    scratch.cost_bits.resize(interest_.handles().size());
    Written written = write(scene, own, capacity_bits, scratch);
    const auto room = std::min(allowance_bytes_, static_cast<int64_t>(max_datagrams_per_snapshot * capacity_bits / 8));
    if (written.wire_bytes > room) {
        leave_out_least_urgent(scene, capacity_bits, room, scratch);
        written = write(scene, own, capacity_bits, scratch);
    }

    for (SnapshotWriter& writer : std::span(scratch.writers).first(written.datagrams)) {
        Sent& sent = sent_[++sequence_ % remembered];
        sent.sequence = sequence_;
        sent.tick = scene.tick();
        if (sent.runs.capacity() == 0 && !spare_runs_.empty()) {
            sent.runs = std::move(spare_runs_.back());
            spare_runs_.pop_back();
        }
        sent.runs = writer.runs();
        for (const HandleRun run : sent.runs) {
            for (Watched& watched : interest_.handles().subspan(run.first, run.count)) watched.sent_at = sent.tick;
        }
        const ByteView datagram = scratch.envelope.wrap(
            SnapshotDatagram{sent.tick, sequence_, writer.checksum(), writer.finish(), occasion.world_hash});
        allowance_bytes_ -= static_cast<int64_t>(datagram.size() + link_overhead_bytes);
        emit(datagram);
    }
    ++counts.snapshots;
    counts.records += written.records;
    counts.deferred += written.left_out;
}

Stream::Written Stream::write(Scene& scene, const OwnState& own, size_t capacity_bits, StreamScratch& scratch) {
    Written written;
    const auto next_writer = [&] {
        if (scratch.writers.size() == written.datagrams) scratch.writers.emplace_back();
        SnapshotWriter& fresh = scratch.writers[written.datagrams];
        fresh.begin(scene.tick(), scene.dt(), written.datagrams++ == 0 ? &own : nullptr);
        return &fresh;
    };
    SnapshotWriter* writer = next_writer();
    const std::span<const Watched> handles = interest_.handles();
    for (size_t handle = 0; handle < handles.size(); ++handle) {
        const size_t room_bits = capacity_bits - std::min(writer->size_bits(), capacity_bits);
        const size_t unchanged = tell_unchanged(scene, handles, handle, room_bits, scratch, *writer);
        written.records += static_cast<uint32_t>(unchanged);
        handle += unchanged;
        if (handle == handles.size() || handles[handle].state == Watched::State::free) continue;
        if (scratch.left_out[handle] != 0) {
            ++written.left_out;
            continue;
        }
        if (writer->size_bits() > capacity_bits) writer = next_writer();
        size_t before = writer->size_bits();
        if (handles[handle].state == Watched::State::leaving) {
            writer->leave(static_cast<Handle>(handle));
        } else if (!tell_briefly(scene, static_cast<Handle>(handle), handles[handle], *writer)) {
            const Telling telling = telling_of(scene, handles[handle], scratch.fields);
            if (telling.fields && before + 8 * telling.fields->size() > capacity_bits) {
                writer = next_writer();
                before = writer->size_bits();
            }
            tell(scene, static_cast<Handle>(handle), handles[handle], telling, *writer);
        }
        scratch.cost_bits[handle] = static_cast<uint16_t>(writer->size_bits() - before);
        ++written.records;
    }
    for (const SnapshotWriter& full : std::span(scratch.writers).first(written.datagrams)) {
        written.wire_bytes += static_cast<int64_t>(full.size_bits() / 8) + wire_overhead_bytes;
    }
    return written;
}

// Urgency is the time since an entity was last sent over its distance, so near and important things go first and none
// starves.
void Stream::leave_out_least_urgent(Scene& scene, size_t capacity_bits, int64_t wire_bytes, StreamScratch& scratch) {
    const std::span<const Watched> handles = interest_.handles();
    scratch.ranked.clear();
    for (size_t handle = 0; handle < handles.size(); ++handle) {
        const Watched& watched = handles[handle];
        if (watched.state == Watched::State::free) continue;
        const Metres away = watched.id ? distance(centre_, scene.track(watched.id.slot).position) : 0_m;
        const int64_t weight = watched.id && scene.is_important(watched.id.slot) ? importance : 1;
        const int64_t waited = std::min<int64_t>(scene.tick() - watched.sent_at, 1 << 24) * weight;
        const bool is_own = watched.id && away == 0_m;
        const int64_t urgency = is_own ? INT64_MAX : (waited << 30) / (int64_t{away.raw} + (10_m).raw);
        scratch.ranked.push_back({urgency, static_cast<Handle>(handle)});
    }
    std::sort(scratch.ranked.begin(), scratch.ranked.end(), [](const auto& a, const auto& b) {
        return a.urgency != b.urgency ? a.urgency > b.urgency : a.handle < b.handle;
    });
    const int64_t datagrams = 1 + wire_bytes / (static_cast<int64_t>(capacity_bits / 8) + wire_overhead_bytes);
    int64_t bits = 8 * (wire_bytes - datagrams * wire_overhead_bytes - own_state_bytes);
    for (const StreamScratch::Ranked& ranked : scratch.ranked) {
        scratch.left_out[ranked.handle] = bits <= 0 ? 1 : 0;
        bits -= scratch.cost_bits[ranked.handle] + scattered_bits;
    }
}

// They wait for the next snapshot, which has the handles in the cache anyway.
void Stream::acknowledge(const Acks& acks) {
    if (acks.newest != waiting_acks_.newest) apply_acks();
    waiting_acks_ = {acks.newest, waiting_acks_.mask | acks.mask};
}

void Stream::apply_acks() {
    const Acks acks = std::exchange(waiting_acks_, {});
    // Most bits repeat the datagram before.
    const uint32_t ahead = acks.newest - applied_acks_.newest;
    const uint64_t repeated = ahead < 64 ? applied_acks_.mask << ahead : 0;
    if (acks.mask != 0 && acks.newest <= sequence_) applied_acks_ = {acks.newest, acks.mask | repeated};
    for (uint64_t mask = acks.mask & ~repeated; mask != 0; mask &= mask - 1) {
        const uint32_t sequence = acks.newest - std::countr_zero(mask);
        Sent& sent = sent_[sequence % remembered];
        if (sent.sequence != sequence || sent.tick == 0) continue;
        interest_.acknowledge(sent.tick, sent.runs);
        sent.tick = 0;
        spare_runs_.push_back(std::exchange(sent.runs, {}));
    }
}

}  // namespace borough
