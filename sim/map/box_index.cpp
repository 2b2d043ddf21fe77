#include "sim/map/box_index.hpp"

#include <bit>
#include <numeric>

namespace borough {

uint64_t BoxIndex::cells_covered(std::span<const Box> boxes, int cell_bits) {
    const int shift = cell_bits + fraction_bits;
    const auto span = [shift](Metres low, Metres high) {
        return uint64_t{1} + ((high.raw >> shift) - (low.raw >> shift));
    };
    uint64_t cells = 0;
    for (const Box& box : boxes) cells += span(box.low.x, box.high.x) * span(box.low.y, box.high.y);
    return cells;
}

BoxIndex::BoxIndex(const std::vector<Box>& boxes, int cell_bits) {
    // Wider cells bound the memory, whatever the boxes are.
    while (cells_covered(boxes, cell_bits) > 16 * boxes.size() + 4096) ++cell_bits;
    shift_ = cell_bits + fraction_bits;
    mask_ = static_cast<uint32_t>(std::bit_ceil(2 * cells_covered(boxes, cell_bits) + 1) - 1);

    std::vector<uint32_t> last_in_bucket;
    const auto for_each_entry = [&](auto enter) {
        last_in_bucket.assign(size_t{mask_} + 1, UINT32_MAX);
        for (uint32_t i = 0; i < boxes.size(); ++i) {
            for (int32_t y = cell(boxes[i].low.y); y <= cell(boxes[i].high.y); ++y) {
                for (int32_t x = cell(boxes[i].low.x); x <= cell(boxes[i].high.x); ++x) {
                    const uint32_t b = bucket(x, y);
                    if (last_in_bucket[b] != i) enter(b, i);
                    last_in_bucket[b] = i;
                }
            }
        }
    };
    starts_.assign(size_t{mask_} + 3, 0);
    for_each_entry([&](uint32_t b, uint32_t) { ++starts_[b + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for_each_entry([&](uint32_t b, uint32_t i) { entries_[starts_[b + 1]++] = {boxes[i], i}; });
}

}  // namespace borough
