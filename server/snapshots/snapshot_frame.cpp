#include "server/snapshots/snapshot_frame.hpp"

#include <cstring>

#include "sim/core/prefetch.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// A client finds the ground at the record's place, which near the edge of a step may be another step than the true one.
// A body in the air is given the height that makes up for that, or it would be drawn with a jerk.
Metres height_to_tell(const Motion& truth, Point told, const Map& map) {
    constexpr Metres unnoticed = 0.03_m;
    const Metres error = elevation_at(map, truth.position, truth.level) - elevation_at(map, told, truth.level);
    return abs(error) <= unnoticed ? truth.height : std::min(truth.height, world_limit) + error;
}

}  // namespace

void SnapshotFrame::begin_snapshot() {
    tick_ = world_.tick();
    dt_ = world_.dt();
    appearances_.collect(world_, shown_);
    const size_t slots = std::max<size_t>(tracks_.size(), world_.slot_count());
    tracks_.resize(slots);
    records_.resize(slots);
    histories_.resize(slots);
    fields_.resize(slots);
    expected_.resize(slots);
    schema_->begin_snapshot();
    const Columns<const Vehicle> vehicles = world_.table<Vehicle>();
    has_parked_cars_ = vehicles.size() > 0 && std::memchr(vehicles[&Vehicle::settled], 1, vehicles.size()) != nullptr;
    for_chunks(world_.executor(), static_cast<uint32_t>(slots), [this](Chunk chunk) { refresh_expected(chunk); });
}

// In stages, as histories lie far apart.
void SnapshotFrame::refresh_expected(Chunk slots) {
    constexpr uint32_t stage_slots = 64;
    constexpr Tick usual_round_trip = 4;
    for (Slot first = slots.begin; first < slots.end; first += stage_slots) {
        std::array<std::pair<Slot, Record>, stage_slots> changed;
        std::array<Slot, stage_slots> unacknowledged;
        size_t changed_count = 0;
        size_t unacknowledged_count = 0;
        for (Slot slot = first; slot < std::min(first + stage_slots, slots.end); ++slot) {
            if (expected_[slot] == 0) continue;
            --expected_[slot];
            EntityTrack& track = tracks_[slot];
            track.refreshed_at = tick_;
            const bool has_changed = observe(slot, changed[changed_count].second);
            if (has_changed) changed[changed_count++].first = slot;
            if (!has_changed && (!track.id || tick_ - track.since >= usual_round_trip)) continue;
            unacknowledged[unacknowledged_count++] = slot;
            const uint32_t entry = (track.history_end - (has_changed ? 0U : 1U)) % history_depth;
            if (histories_[slot]) prefetch(&histories_[slot]->entries[entry]);
        }
        for (const auto& [slot, record] : std::span(changed).first(changed_count)) replace_record(slot, record);
        for (const Slot slot : std::span(unacknowledged).first(unacknowledged_count)) {
            if (tracks_[slot].history_size > 0) code_last_change(slot);
        }
    }
}

void SnapshotFrame::refresh_unexpected(Slot slot) {
    const std::scoped_lock lock(refreshing_[slot % refreshing_.size()]);
    const std::atomic_ref refreshed_at(tracks_[slot].refreshed_at);
    if (refreshed_at.load(std::memory_order_relaxed) == tick_) return;
    if (Record record; observe(slot, record)) replace_record(slot, record);
    refreshed_at.store(tick_, std::memory_order_release);
}

bool SnapshotFrame::is_parked(Slot slot) const {
    const Columns<const Vehicle> vehicles = world_.table<Vehicle>();
    return has_parked_cars_ && vehicles.has(slot) && vehicles[&Vehicle::settled][vehicles.row_of(slot)];
}

uint16_t SnapshotFrame::prefab_of(Slot slot) const {
    const uint32_t prefab = world_.table<SlotState>()[&SlotState::prefab][slot].value;
    return static_cast<uint16_t>(std::min<uint32_t>(prefab, no_prefab));
}

void SnapshotFrame::refresh_fields(Slot slot, bool is_new) {
    EntityTrack& track = tracks_[slot];
    thread_local SharedFields fresh;
    fresh.named.clear();
    schema_->pack_entity(fresh.packed, slot, Audience::everyone, max_entity_field_bytes, [&](EntityId named) {
        fresh.named.push_back(named);
        return true;
    });
    track.names_others = !fresh.named.empty();
    if (is_new) track.fields_since = 0;
    if (track.fields_since == 0 ? fresh.packed.empty() : fresh.packed == fields_[slot]->packed) return;
    if (!fields_[slot]) fields_[slot] = std::make_unique<SharedFields>();
    *fields_[slot] = fresh;
    track.fields_since = tick_;
}

bool SnapshotFrame::observe(Slot slot, Record& record) {
    EntityTrack& track = tracks_[slot];
    track.change_size = 0;
    const Columns<const Body> bodies = world_.table<Body>();
    const EntityId id = world_.id_of(slot);
    if (!id || !bodies.has(slot) || bodies[&Body::indoors][slot]) {
        track.id = {};
        return false;
    }
    Motion motion = motion_of(bodies, slot);
    const bool is_new = track.id != id;
    record = records_[slot];
    if (is_new) anchor_record(record, motion, tick_);
    correct_record(record, motion, tick_, dt_);
    if (motion.height > 0_m && world_.map().has_height()) {
        motion.height = height_to_tell(motion, record.position_at(tick_, dt_), world_.map());
        correct_record(record, motion, tick_, dt_);
    }
    record.prefab = prefab_of(slot);
    record.activity = shown_[slot].activity;
    record.flag = shown_[slot].flag;
    track.position = motion.position;
    track.link = shown_[slot].link;
    if (track.fields_since != 0 || schema_->may_show_fields(slot)) refresh_fields(slot, is_new);
    return is_new || record != records_[slot];
}

void SnapshotFrame::replace_record(Slot slot, const Record& record) {
    EntityTrack& track = tracks_[slot];
    const EntityId id = world_.id_of(slot);
    const bool is_new = track.id != id;
    std::unique_ptr<History>& history = histories_[slot];
    if (!is_new) {
        if (!history) history = std::make_unique<History>();
        history->entries[track.history_end] = {records_[slot], track.since};
        track.history_end = (track.history_end + 1U) % history_depth;
        if (track.history_size < history_depth) ++track.history_size;
    } else {
        track.history_size = 0;
    }
    track.id = id;
    records_[slot] = record;
    track.since = tick_;
    track.hash = record_hash(id, record);
}

uint32_t SnapshotFrame::index_at(Slot slot, Tick tick) const {
    const EntityTrack& track = tracks_[slot];
    for (uint32_t back = 1; back <= track.history_size; ++back) {
        const uint32_t index = (track.history_end - back) % history_depth;
        if (histories_[slot]->entries[index].since <= tick) return index;
    }
    return history_depth;
}

const Record* SnapshotFrame::earlier_record(Slot slot, Tick tick) const {
    const uint32_t index = index_at(slot, tick);
    return index < history_depth ? &histories_[slot]->entries[index].record : nullptr;
}

// Most clients that lack a change have the record just before it.
void SnapshotFrame::code_last_change(Slot slot) {
    EntityTrack& track = tracks_[slot];
    const History::Entry& before = histories_[slot]->entries[(track.history_end - 1U) % history_depth];
    thread_local BitWriter bits;
    bits.clear();
    write_change(bits, before.record, records_[slot], tick_, dt_);
    if (bits.size_bits() > 64) return;
    track.change_from = before.since;
    track.change_size = static_cast<uint8_t>(bits.size_bits());
    track.change_bits = 0;
    const ByteView bytes = bits.finish();
    for (size_t i = 0; i < bytes.size(); ++i) track.change_bits |= uint64_t{bytes[i]} << 8 * i;
}

bool SnapshotFrame::is_important(Slot slot) const {
    return world_.table<Playable>().has(slot) || length_squared(records_[slot].velocity()) >= squared(4_mps);
}

const ViewGrid& SnapshotFrame::grid() {
    if (sorted_at_ == tick_) return grid_;
    grid_.rebuild(world_);
    sorted_at_ = tick_;
    return grid_;
}

}  // namespace borough
