#include "server/snapshots/priority.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace borough {
namespace {

// What a record costs on top when its neighbours are left out: a skip, and a baseline of its own.
constexpr uint32_t scattered_bits = 10;
// Important things count as this much more urgent.
constexpr float importance = 4;

// Positive floats are in the order of their bits, so the top ones sort them roughly: eight bands to each doubling.
constexpr int band_shift = 20;
constexpr uint32_t lowest_band = std::bit_cast<uint32_t>(0x1p-16F) >> band_shift;
constexpr uint32_t band_count = 256;

uint32_t band_of(const Ranking::Entry& entry) {
    const uint32_t band = std::bit_cast<uint32_t>(entry.urgency) >> band_shift;
    return std::clamp(band, lowest_band, lowest_band + band_count - 1) - lowest_band;
}

bool is_unchanged(const SnapshotFrame& frame, const ViewSlot& view_slot) {
    if (view_slot.state != ViewSlot::State::present) return false;
    const EntityTrack& track = frame.tracks()[view_slot.id.slot];
    return track.since <= view_slot.baseline && has_fields_and_link(view_slot, track);
}

// The time since it was last sent over its distance, so near and important things go first and none starves.
float urgency_of(SnapshotFrame& frame, const ViewSlot& view_slot, const AreaOfInterest& area) {
    constexpr float nearest_metres = 10;
    const auto waited = static_cast<float>(frame.tick() - view_slot.sent_at);
    if (!view_slot.id) return waited / nearest_metres;
    if (view_slot.id == area.own || view_slot.id == area.vehicle) return std::numeric_limits<float>::max();
    const Offset apart = frame.track(view_slot.id.slot).position - area.centre;
    const float metres = std::sqrt(static_cast<float>(length_squared(apart))) / fixed_one;
    return waited * (frame.is_important(view_slot.id.slot) ? importance : 1) / (metres + nearest_metres);
}

}  // namespace

// Only the band in which the bits run out has to be sorted.
std::span<const Ranking::Entry> Ranking::most_urgent(int64_t bits) {
    std::array<uint32_t, band_count> band_bits{};
    for (const Entry& entry : entries_) band_bits[band_of(entry)] += entry.bits;
    uint32_t margin = band_count - 1;
    for (; margin > 0 && band_bits[margin] < bits; --margin) bits -= band_bits[margin];

    chosen_.resize(entries_.size());
    marginal_.clear();
    size_t count = 0;
    for (const Entry& entry : entries_) {
        chosen_[count] = entry;
        count += band_of(entry) > margin ? 1 : 0;
        if (band_of(entry) == margin) marginal_.push_back(entry);
    }
    std::ranges::sort(marginal_, {}, [](const Entry& entry) { return std::pair(-entry.urgency, entry.handle); });
    for (const Entry& entry : marginal_) {
        if (bits <= 0) break;
        chosen_[count++] = entry;
        bits -= entry.bits;
    }
    return std::span(chosen_).first(count);
}

// A client that has a parked car need not hear of it again. A few among others cost less to confirm than to skip.
void Selection::begin(const SnapshotFrame& frame, std::span<const ViewSlot> handles) {
    fates.assign(handles.size(), Fate::sent);
    cost_bits.resize(handles.size());
    if (!frame.has_parked_cars()) return;
    const auto is_quiet = [&](const ViewSlot& view_slot) {
        if (view_slot.state == ViewSlot::State::free) return true;
        return is_unchanged(frame, view_slot) && frame.is_parked(view_slot.id.slot);
    };
    for (size_t first = 0; first < handles.size(); ++first) {
        size_t end = first;
        while (end < handles.size() && is_quiet(handles[end])) ++end;
        if (end == handles.size() || end - first > scattered_bits)
            std::fill_n(fates.data() + first, end - first, Fate::needless);
        first = end;
    }
}

// A little too much, as what a snapshot leaves of its allowance is kept for the next.
void Selection::guess_costs(const SnapshotFrame& frame, std::span<const ViewSlot> handles) {
    constexpr size_t change_bits = 48;
    constexpr size_t whole_bits = 128;
    for (size_t handle = 0; handle < handles.size(); ++handle) {
        const ViewSlot& view_slot = handles[handle];
        size_t bits = 1;
        if (view_slot.state == ViewSlot::State::present) {
            const EntityTrack& track = frame.tracks()[view_slot.id.slot];
            if (track.since > view_slot.baseline) bits = view_slot.baseline == 0 ? whole_bits : change_bits;
            if (track.fields_since != 0 && !has_fields_and_link(view_slot, track))
                bits += 8 * (frame.fields(view_slot.id.slot).packed.size() + 2);
        }
        cost_bits[handle] = static_cast<uint16_t>(bits);
    }
}

// A run of unchanged entities with one baseline goes or waits as one. Split up, each would need a baseline of its own,
// and a still scene would fill the budget for ever.
void Selection::keep_most_urgent(SnapshotFrame& frame, std::span<const ViewSlot> handles, const AreaOfInterest& area,
                                 int64_t bits) {
    constexpr size_t longest_run = 128;
    ranking_.clear();
    Tick run_baseline = 0;
    for (size_t handle = 0; handle < handles.size(); ++handle) {
        const ViewSlot& view_slot = handles[handle];
        const bool is_wanted = view_slot.state != ViewSlot::State::free && fates[handle] != Fate::needless;
        const Tick baseline = is_wanted && is_unchanged(frame, view_slot) ? view_slot.baseline : 0;
        const bool runs_on =
            std::exchange(run_baseline, baseline) == baseline && baseline != 0 && handle % longest_run != 0;
        if (!is_wanted) continue;
        fates[handle] = runs_on ? Fate::as_the_one_before : Fate::deferred;
        const float urgency = urgency_of(frame, view_slot, area);
        if (runs_on) {
            ranking_.add_to_last(urgency, 1);
        } else {
            ranking_.add(static_cast<Handle>(handle), urgency, cost_bits[handle] + scattered_bits);
        }
    }
    for (const Ranking::Entry& chosen : ranking_.most_urgent(bits)) fates[chosen.handle] = Fate::sent;
    for (size_t handle = 1; handle < handles.size(); ++handle) {
        if (fates[handle] == Fate::as_the_one_before) fates[handle] = fates[handle - 1];
    }
}

}  // namespace borough
