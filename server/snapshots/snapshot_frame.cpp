#include "server/snapshots/snapshot_frame.hpp"

#include <cstring>
#include <numeric>

#include "sim/core/prefetch.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

// Cells of 32 m wrap round a square table, so an empty 32 km costs nothing.
constexpr int view_cell_shift = fraction_bits + 5;
constexpr int32_t view_cells_across = 128;

uint32_t view_cell(int64_t column, int64_t row) {
    return static_cast<uint32_t>((row & (view_cells_across - 1)) * view_cells_across +
                                 (column & (view_cells_across - 1)));
}

uint32_t view_cell(Point at) { return view_cell(at.x.raw >> view_cell_shift, at.y.raw >> view_cell_shift); }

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
    marks_.resize(slots);
    expected_.resize(slots);
    schema_->find_players();
    const Columns<const Vehicle> vehicles = world_.table<Vehicle>();
    has_parked_cars_ = vehicles.size() > 0 && std::memchr(vehicles[&Vehicle::settled], 1, vehicles.size()) != nullptr;
    refresh_expected();
}

void SnapshotFrame::refresh_expected() {
    constexpr size_t fetched_ahead = 8;
    constexpr Tick usual_round_trip = 4;
    changing_.clear();
    for (Slot slot = 0; slot < expected_.size(); ++slot) {
        if (expected_[slot] == 0) continue;
        --expected_[slot];
        const EntityTrack& fresh = track(slot);
        if (fresh.id && fresh.history_size > 0 && tick_ - fresh.since < usual_round_trip) changing_.push_back(slot);
    }
    // Most clients that lack a change have the record just before it.
    for (size_t i = 0; i < changing_.size(); ++i) {
        const Slot later = changing_[std::min(i + fetched_ahead, changing_.size() - 1)];
        prefetch(&histories_[later]->entries[(tracks_[later].history_end - 1U) % history_depth]);
        code_change(changing_[i], tracks_[changing_[i]].since - 1);
    }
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
    fresh_fields_.named.clear();
    schema_->pack_entity(fresh_fields_.packed, slot, Audience::everyone, max_entity_field_bytes, [&](EntityId named) {
        fresh_fields_.named.push_back(named);
        return true;
    });
    track.names_others = !fresh_fields_.named.empty();
    if (is_new) track.fields_since = 0;
    if (track.fields_since == 0 ? fresh_fields_.packed.empty() : fresh_fields_.packed == fields_[slot]->packed) return;
    if (!fields_[slot]) fields_[slot] = std::make_unique<SharedFields>();
    *fields_[slot] = fresh_fields_;
    track.fields_since = tick_;
}

void SnapshotFrame::refresh(Slot slot) {
    EntityTrack& track = tracks_[slot];
    track.refreshed_at = tick_;
    track.change_until = 0;
    const Columns<const Body> bodies = world_.table<Body>();
    const EntityId id = world_.id_of(slot);
    if (!id || !bodies.has(slot) || bodies[&Body::indoors][slot]) {
        track.id = {};
        return;
    }
    Motion motion = motion_of(bodies, slot);
    const bool is_new = track.id != id;
    Record record = records_[slot];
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
    refresh_fields(slot, is_new);
    if (!is_new && record == records_[slot]) return;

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

void SnapshotFrame::code_change(Slot slot, Tick baseline) {
    EntityTrack& track = tracks_[slot];
    track.change_bits = track.change_size = 0;
    track.change_until = 0;
    const uint32_t index = index_at(slot, baseline);
    if (index == history_depth) return;
    const auto& entries = histories_[slot]->entries;
    const uint32_t next = (index + 1) % history_depth;
    track.change_from = entries[index].since;
    track.change_until = next == track.history_end ? track.since : entries[next].since;

    change_bits_.clear();
    write_change(change_bits_, entries[index].record, records_[slot], tick_, dt_);
    if (change_bits_.size_bits() > 64) return;
    track.change_size = static_cast<uint8_t>(change_bits_.size_bits());
    const ByteView bytes = change_bits_.finish();
    for (size_t i = 0; i < bytes.size(); ++i) track.change_bits |= uint64_t{bytes[i]} << 8 * i;
}

bool SnapshotFrame::is_important(Slot slot) const {
    return world_.table<Playable>().has(slot) || length_squared(records_[slot].velocity()) >= squared(4_mps);
}

// A counting sort. Counts sit two places up, so that placing leaves the starts.
void SnapshotFrame::sort_into_cells() {
    sorted_at_ = tick_;
    const Columns<const Body> bodies = world_.table<Body>();
    const Point* positions = bodies[&Body::position];
    const bool* indoors = bodies[&Body::indoors];
    const uint8_t* has_body = bodies.untyped().present();
    const auto for_each_outdoors = [&, slots = bodies.size()](auto visit) {
        for (Slot slot = 0; slot < slots; ++slot) {
            if (has_body[slot] != 0 && !indoors[slot]) visit(slot, view_cell(positions[slot]));
        }
    };
    cell_starts_.assign(view_cells_across * view_cells_across + 2, 0);
    for_each_outdoors([&](Slot, uint32_t cell) { ++cell_starts_[cell + 2]; });
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    placed_.resize(cell_starts_.back());
    for_each_outdoors([&](Slot slot, uint32_t cell) { placed_[cell_starts_[cell + 1]++] = {positions[slot], slot}; });
}

std::span<SnapshotFrame::Nearby> SnapshotFrame::find_near(Point centre, Metres radius) {
    if (sorted_at_ != tick_) sort_into_cells();
    const auto lines = [radius](Metres middle) {
        const int64_t first = (int64_t{middle.raw} - radius.raw) >> view_cell_shift;
        return std::pair(
            first, std::min((int64_t{middle.raw} + radius.raw) >> view_cell_shift, first + view_cells_across - 1));
    };
    const auto [first_column, last_column] = lines(centre.x);
    const auto [first_row, last_row] = lines(centre.y);
    size_t count = 0;
    for (int64_t row = first_row; row <= last_row; ++row) {
        for (int64_t column = first_column; column <= last_column; ++column) {
            const uint32_t cell = view_cell(column, row);
            const auto in_cell = std::span(placed_).first(cell_starts_[cell + 1]).subspan(cell_starts_[cell]);
            if (nearby_.size() < count + in_cell.size()) nearby_.resize(count + in_cell.size());
            for (const Placed& placed : in_cell) {
                const int64_t distance_squared = length_squared(placed.position - centre);
                nearby_[count] = {placed.slot, distance_squared};
                count += distance_squared <= squared(radius) ? 1 : 0;
            }
        }
    }
    return std::span(nearby_).first(count);
}

}  // namespace borough
