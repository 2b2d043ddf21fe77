#include "server/snapshots/delta_encoder.hpp"

#include <utility>

#include "protocol/messages/compact_datagrams.hpp"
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
// Messages are paid for later, up to this many ticks' worth.
constexpr int64_t most_debt_ticks = 15;
// A whole view may fit though the guesses say not, so it is tried once in this many snapshots.
constexpr uint32_t snapshots_per_try = 16;
// With a stride of one, clients that joined one in each tick would all try in the same tick.
constexpr uint32_t phase_stride = 7;

// What is left of those bytes for records, in datagrams of that capacity.
int64_t record_bits_in(int64_t wire_bytes, size_t capacity_bits) {
    const int64_t datagrams = 1 + wire_bytes / (static_cast<int64_t>(capacity_bits / 8) + wire_overhead_bytes);
    return 8 * (wire_bytes - datagrams * wire_overhead_bytes - own_state_bytes);
}

// An entity's fields as this client may see them.
ByteView fields_for(SnapshotFrame& frame, const ViewSlot& view_slot, Bytes& scratch) {
    const SharedFields& shared = frame.fields(view_slot.id.slot);
    if (shared.named.empty()) return shared.packed;
    size_t next = 0;
    frame.schema().pack_entity(scratch, view_slot.id.slot, Audience::everyone, max_entity_field_bytes, [&](EntityId) {
        const size_t bit = next++;
        return bit < max_named_entities && (view_slot.named >> bit & 1) != 0;
    });
    return scratch;
}

// Two in a row, among the last 64 datagrams.
bool shows_run_of_losses(const Acks& acks) {
    const uint64_t sent = acks.newest < 64 ? (uint64_t{1} << acks.newest) - 1 : UINT64_MAX;
    const uint64_t lost = sent & ~acks.mask;
    return (lost & lost >> 1) != 0;
}

// Most handles are written in a run, with a bit each. Gives how many, of at most `most`.
size_t write_unchanged_run(const SnapshotFrame& frame, std::span<const ViewSlot> handles, size_t first, size_t most,
                           EncoderScratch& scratch, SnapshotWriter& writer) {
    const Tick baseline = handles[first].baseline;
    if (!writer.runs_on(static_cast<Handle>(first), baseline)) return 0;
    const EntityTrack* tracks = frame.tracks();
    const Fate* fates = scratch.selection.fates.data();
    uint16_t* cost_bits = scratch.selection.cost_bits.data();
    uint32_t checksum = 0;
    size_t handle = first;
    for (const size_t end = std::min(first + most, handles.size()); handle < end; ++handle) {
        const ViewSlot& view_slot = handles[handle];
        if (view_slot.state != ViewSlot::State::present || view_slot.baseline != baseline ||
            fates[handle] != Fate::sent)
            break;
        const EntityTrack& track = tracks[view_slot.id.slot];
        if (!has_fields_and_link(view_slot, track) || track.since > baseline) break;
        checksum += entry_checksum(static_cast<Handle>(handle), track.hash, view_slot.link);
        cost_bits[handle] = 1;
    }
    writer.same(static_cast<uint32_t>(handle - first), checksum);
    return handle - first;
}

// Nearly all others need only their record. False if this one needs more.
bool write_record_only(SnapshotFrame& frame, Handle handle, const ViewSlot& view_slot, SnapshotWriter& writer) {
    const Slot slot = view_slot.id.slot;
    const EntityTrack& track = frame.track(slot);
    if (!has_fields_and_link(view_slot, track)) return false;
    const ViewEntry entry{handle, frame.record(slot), track.hash, view_slot.link};
    if (track.since <= view_slot.baseline) {
        writer.update(entry, view_slot.baseline, nullptr);
        return true;
    }
    const CodedChange change = frame.change_since(slot, view_slot.baseline);
    if (change.size == 0) return false;
    writer.update(entry, view_slot.baseline, change);
    return true;
}

// How any other handle is to be written.
struct Delta {
    const Record* base;  // null if the record is unchanged since the baseline
    bool whole;
    std::optional<ByteView> fields;
};

Delta delta_of(SnapshotFrame& frame, const ViewSlot& view_slot, Bytes& scratch) {
    const EntityTrack& track = frame.track(view_slot.id.slot);
    const bool changed = track.since > view_slot.baseline;
    const Record* base =
        changed && view_slot.baseline != 0 ? frame.earlier_record(view_slot.id.slot, view_slot.baseline) : nullptr;
    // A client keeps a limited number of baselines, and each change of link makes one too.
    const bool may_be_forgotten =
        view_slot.link_since > view_slot.baseline && frame.tick() - view_slot.baseline >= max_baseline_depth;
    const bool lacks_base = changed && base == nullptr;
    Delta delta{base, lacks_base || may_be_forgotten};
    const bool needs_fields = delta.whole || !has_fields_and_link(view_slot, track);
    if (track.fields_since != 0 && needs_fields) delta.fields = fields_for(frame, view_slot, scratch);
    return delta;
}

void write_delta(SnapshotFrame& frame, Handle handle, const ViewSlot& view_slot, const Delta& delta,
                 SnapshotWriter& writer) {
    ViewEntry entry{handle, frame.record(view_slot.id.slot), frame.track(view_slot.id.slot).hash, view_slot.link};
    const bool needs_link = delta.whole ? static_cast<bool>(view_slot.link) : view_slot.link_since > view_slot.baseline;
    if (needs_link) entry.link_code = view_slot.link ? view_slot.link_handle + 1U : 0U;
    if (delta.fields) writer.fields(*delta.fields);
    if (delta.whole) {
        writer.enter(entry, view_slot.id);
    } else {
        writer.update(entry, view_slot.baseline, delta.base);
    }
}

}  // namespace

DeltaEncoder::DeltaEncoder(const EncoderSettings& settings, uint32_t phase, bool is_compact)
    : interest_(phase), is_compact_(is_compact), turn_(phase * phase_stride) {
    configure(settings);
}

void DeltaEncoder::configure(const EncoderSettings& settings) {
    interest_.set_range(settings.view_radius, settings.most_entities);
    bytes_per_tick_ = std::max<int64_t>(int64_t{settings.kbit_per_second} * 125 / settings.tick_rate, 1);
    message_debt_bytes_ = std::min(message_debt_bytes_, most_debt_ticks * bytes_per_tick_);
}

void DeltaEncoder::charge(size_t message_bytes) {
    const auto cost = static_cast<int64_t>(message_bytes + link_overhead_bytes);
    message_debt_bytes_ = std::min(message_debt_bytes_ + cost, most_debt_ticks * bytes_per_tick_);
}

void DeltaEncoder::send(SnapshotFrame& frame, const SendContext& context, EncoderScratch& scratch,
                        EncoderCounts& counts, FunctionRef<void(ByteView)> emit) {
    apply_acks();
    const int64_t ticks = allowance_at_ == 0 ? 1 : frame.tick() - allowance_at_;
    allowance_at_ = frame.tick();
    const int64_t most_saved = burst_ticks * bytes_per_tick_ + least_worthwhile_bytes;
    const int64_t earned = ticks * bytes_per_tick_;
    const int64_t spare = allowance_bytes_ + earned - most_saved;
    const int64_t repaid = std::min(message_debt_bytes_, std::max(earned / 2, spare));
    message_debt_bytes_ -= repaid;
    allowance_bytes_ = std::min(allowance_bytes_ + earned - repaid, most_saved);
    if (allowance_bytes_ < least_worthwhile_bytes) return;

    const OwnState& own = context.own;
    interest_.update(frame, context.area, scratch.interest);

    const size_t exertion_bytes = context.exertion.empty() ? 0 : context.exertion.size() + exertion_envelope_bytes;
    const size_t envelope_bytes =
        snapshot_envelope_bytes + exertion_bytes + (context.world_hash != 0 ? world_hash_bytes : 0);
    const size_t capacity_bits = 8 * (context.datagram_bytes - envelope_bytes - SnapshotWriter::longest_entry_bytes);
    scratch.selection.begin(frame, interest_.handles());
    int64_t room = std::min(allowance_bytes_, static_cast<int64_t>(max_datagrams_per_snapshot * capacity_bits / 8));
    const auto leave_out_least_urgent = [&] {
        scratch.selection.keep_most_urgent(frame, interest_.handles(), context.area,
                                           record_bits_in(room, capacity_bits));
    };
    ++turn_;
    // To find the costs by writing everything would take far longer than to write what fits.
    const bool guesses = is_over_budget_ && turn_ % snapshots_per_try != 0;
    if (guesses) {
        scratch.selection.guess_costs(frame, interest_.handles());
        leave_out_least_urgent();
    }
    Written written = write(frame, own, capacity_bits, scratch);
    if (written.wire_bytes > room) {
        counts.failed_tries += guesses ? 0 : 1;
        leave_out_least_urgent();
        written = write(frame, own, capacity_bits, scratch);
    }
    // Long fields leave datagrams part empty, so the bytes may fit while the datagrams are too many.
    while (written.datagrams > max_datagrams_per_snapshot) {
        room =
            std::min(room, written.wire_bytes) * max_datagrams_per_snapshot / static_cast<int64_t>(written.datagrams);
        leave_out_least_urgent();
        written = write(frame, own, capacity_bits, scratch);
    }

    ByteView exertion = context.exertion;
    for (SnapshotWriter& writer : std::span(scratch.writers).first(written.datagrams)) {
        ++sequence_;
        remember_sent(frame.tick(), writer.handles());
        const ByteView datagram = wrap({frame.tick(), sequence_, writer.checksum(), writer.finish(), context.world_hash,
                                        std::exchange(exertion, {})},
                                       scratch);
        allowance_bytes_ -= static_cast<int64_t>(datagram.size() + link_overhead_bytes);
        emit(datagram);
    }
    is_over_budget_ = written.left_out > 0;
    ++counts.snapshots;
    counts.records += written.records;
    counts.deferred += written.left_out;
}

ByteView DeltaEncoder::wrap(const SnapshotDatagram& datagram, EncoderScratch& scratch) const {
    if (!is_compact_) return scratch.envelope.wrap(datagram);
    write_compact(scratch.compact, datagram);
    return scratch.compact;
}

// Until the datagram of the latest sequence number is acknowledged.
void DeltaEncoder::remember_sent(Tick tick, const DatagramHandles& handles) {
    Sent& sent = sent_[sequence_ % remembered];
    sent.sequence = sequence_;
    sent.tick = tick;
    if (sent.handles.runs.capacity() == 0 && !spare_handles_.empty()) {
        sent.handles = std::move(spare_handles_.back());
        spare_handles_.pop_back();
    }
    sent.handles = handles;
    interest_.note_sent(tick, handles);
}

// A change that is on its way twice has almost surely arrived, so it is not spelt out again unless both were lost.
bool DeltaEncoder::may_repeat(const ViewSlot& view_slot, const EntityTrack& track, Tick tick) const {
    if (!is_compact_ || loses_runs_ || track.since <= view_slot.baseline || view_slot.sent_at != tick - 1) return false;
    const uint32_t since_change = view_slot.told & ((1U << std::min<Tick>(tick - track.since, 8)) - 1);
    const bool was_told_twice = (since_change & (since_change - 1)) != 0;
    const Tick last_told = view_slot.sent_at - std::countr_zero(since_change);
    return was_told_twice && last_told > acknowledged_tick_ && has_fields_and_link(view_slot, track);
}

DeltaEncoder::Written DeltaEncoder::write(SnapshotFrame& frame, const OwnState& own, size_t capacity_bits,
                                          EncoderScratch& scratch) {
    Written written;
    const auto next_writer = [&] {
        if (scratch.writers.size() == written.datagrams) scratch.writers.emplace_back();
        SnapshotWriter& fresh = scratch.writers[written.datagrams];
        fresh.begin(frame.tick(), frame.dt(), written.datagrams == 0 ? &own : nullptr,
                    is_compact_ ? ViewOps::with_repeat : ViewOps::first_release);
        ++written.datagrams;
        return &fresh;
    };
    SnapshotWriter* writer = next_writer();
    const std::span<const ViewSlot> handles = interest_.handles();
    for (size_t handle = 0; handle < handles.size(); ++handle) {
        const size_t room_bits = capacity_bits - std::min(writer->size_bits(), capacity_bits);
        const size_t unchanged = write_unchanged_run(frame, handles, handle, room_bits, scratch, *writer);
        written.records += static_cast<uint32_t>(unchanged);
        handle += unchanged;
        if (handle == handles.size() || handles[handle].state == ViewSlot::State::free) continue;
        if (scratch.selection.fates[handle] != Fate::sent) {
            written.left_out += scratch.selection.fates[handle] == Fate::deferred ? 1 : 0;
            continue;
        }
        if (writer->size_bits() > capacity_bits) writer = next_writer();
        size_t before = writer->size_bits();
        if (handles[handle].state == ViewSlot::State::leaving) {
            writer->leave(static_cast<Handle>(handle));
        } else if (may_repeat(handles[handle], frame.tracks()[handles[handle].id.slot], frame.tick())) {
            writer->repeat(static_cast<Handle>(handle));
        } else if (!write_record_only(frame, static_cast<Handle>(handle), handles[handle], *writer)) {
            const Delta delta = delta_of(frame, handles[handle], scratch.fields);
            if (delta.fields && before + 8 * delta.fields->size() > capacity_bits) {
                writer = next_writer();
                before = writer->size_bits();
            }
            write_delta(frame, static_cast<Handle>(handle), handles[handle], delta, *writer);
        }
        scratch.selection.cost_bits[handle] = static_cast<uint16_t>(writer->size_bits() - before);
        ++written.records;
    }
    for (const SnapshotWriter& full : std::span(scratch.writers).first(written.datagrams)) {
        written.wire_bytes += static_cast<int64_t>(full.size_bits() / 8) + wire_overhead_bytes;
    }
    return written;
}

// They wait for the next snapshot, which has the handles in the cache anyway.
void DeltaEncoder::acknowledge(const Acks& acks) {
    if (acks.newest != waiting_acks_.newest) apply_acks();
    waiting_acks_ = {acks.newest, waiting_acks_.mask | acks.mask};
}

void DeltaEncoder::apply_acks() {
    const Acks acks = std::exchange(waiting_acks_, {});
    // Most bits repeat the datagram before.
    const uint32_t ahead = acks.newest - applied_acks_.newest;
    const uint64_t repeated = ahead < 64 ? applied_acks_.mask << ahead : 0;
    const bool is_plausible = acks.mask != 0 && acks.newest <= sequence_;
    if (is_plausible) applied_acks_ = {acks.newest, acks.mask | repeated};
    loses_runs_ = shows_run_of_losses(applied_acks_);
    for (uint64_t mask = acks.mask & ~repeated; mask != 0; mask -= std::bit_floor(mask)) {
        const uint32_t sequence = acks.newest - (63 - std::countl_zero(mask));
        Sent& sent = sent_[sequence % remembered];
        if (sent.sequence != sequence || sent.tick == 0) continue;
        interest_.acknowledge(sent.tick, sent.handles);
        acknowledged_tick_ = std::max(acknowledged_tick_, sent.tick);
        sent.tick = 0;
        spare_handles_.push_back(std::exchange(sent.handles, {}));
    }
}

}  // namespace borough
