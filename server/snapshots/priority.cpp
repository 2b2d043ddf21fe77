#include "server/snapshots/priority.hpp"

#include <cmath>
#include <limits>

namespace borough {
namespace {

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

}  // namespace

float urgency_of(SnapshotFrame& frame, const ViewSlot& view_slot, Point centre) {
    constexpr float nearest_metres = 10;
    const auto waited = static_cast<float>(frame.tick() - view_slot.sent_at);
    if (!view_slot.id) return waited / nearest_metres;
    const Offset apart = frame.track(view_slot.id.slot).position - centre;
    const bool is_own = apart == Offset{};
    if (is_own) return std::numeric_limits<float>::max();
    const float metres = std::sqrt(static_cast<float>(length_squared(apart))) / fixed_one;
    return waited * (frame.is_important(view_slot.id.slot) ? importance : 1) / (metres + nearest_metres);
}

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

}  // namespace borough
