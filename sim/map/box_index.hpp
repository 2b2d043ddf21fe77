#pragma once

#include <span>
#include <vector>

#include "sim/core/geometry.hpp"
#include "sim/core/min_max.hpp"
#include "sim/core/prefetch.hpp"

namespace borough {

// Finds the things of a map that are near a place. Cells are hashed into buckets, so its memory follows the number
// of things and not the area.
class BoxIndex {
public:
    BoxIndex() = default;
    // Cells are 2^cell_bits metres wide.
    BoxIndex(const std::vector<Box>& boxes, int cell_bits);

    // How many cells the boxes cover, which is what building costs.
    static uint64_t cells_covered(std::span<const Box> boxes, int cell_bits);

    // Calls visit(i) once for each box that overlaps `area`, in an order that depends on the boxes and `area` only.
    template <class F>
    void for_each(const Box& area, F visit) const {
        for (int32_t y = cell(area.low.y); y <= cell(area.high.y); ++y) {
            for (int32_t x = cell(area.low.x); x <= cell(area.high.x); ++x) {
                const uint32_t b = bucket(x, y);
                for (uint32_t i = starts_[b]; i < starts_[b + 1]; ++i) {
                    const Box& box = entries_[i].box;
                    const Point corner{max(box.low.x, area.low.x), max(box.low.y, area.low.y)};
                    // Only the cell that holds the overlap's corner reports it. The terms are joined without
                    // branches, as each would be hard to predict.
                    const int32_t is_apart = static_cast<int32_t>(corner.x > min(box.high.x, area.high.x)) |
                                             static_cast<int32_t>(corner.y > min(box.high.y, area.high.y));
                    if ((is_apart | (cell(corner.x) ^ x) | (cell(corner.y) ^ y)) == 0) visit(entries_[i].item);
                }
            }
        }
    }

    // For one who is about to search several small areas. It calls the first for all of them and then the second, so
    // that their waits for memory overlap.
    void prefetch_buckets(const Box& area) const {
        for (int32_t y = cell(area.low.y); y <= cell(area.high.y); ++y) prefetch(&starts_[bucket(cell(area.low.x), y)]);
    }
    void prefetch_entries(const Box& area) const {
        constexpr size_t usual_bytes = 128;
        for (int32_t y = cell(area.low.y); y <= cell(area.high.y); ++y)
            prefetch_bytes(entries_.data() + starts_[bucket(cell(area.low.x), y)], usual_bytes);
    }

private:
    int32_t cell(Metres m) const { return m.raw >> shift_; }
    uint32_t bucket(int32_t x, int32_t y) const {
        return (static_cast<uint32_t>(y) * 0x9e3779b1U + static_cast<uint32_t>(x)) & mask_;
    }

    struct Entry {
        Box box;
        uint32_t item;
    };

    std::vector<uint32_t> starts_{0, 0};
    std::vector<Entry> entries_;  // by bucket
    uint32_t mask_ = 0;
    int shift_ = 30;
};

}  // namespace borough
