#pragma once

// The vector half of Neighbours.

#include <span>
#include <vector>

#include "sim/core/function_ref.hpp"
#include "sim/core/geometry.hpp"

namespace borough {

// Positions in order of cell. Rows of cells are laid end to end and wrap round, so far places may share a cell.
struct Grid {
    static constexpr int cell_shift = fraction_bits + 2;  // 4 m

    std::vector<int32_t> x;  // both are padded past `count`
    std::vector<int32_t> y;
    std::vector<uint32_t> starts{0, 0};  // of each cell in x and y
    uint32_t count = 0;
    uint32_t row_cells = 1;
    uint32_t cell_mask = 0;

    static int32_t line_of(Metres m) { return m.raw >> cell_shift; }
    uint32_t cell_at(int32_t column, int32_t row) const {
        return (static_cast<uint32_t>(row) * row_cells + static_cast<uint32_t>(column)) & cell_mask;
    }
};

// An entry, and the number of the area that it lies in.
struct Find {
    static constexpr int entry_bits = 20;

    uint32_t packed;

    uint32_t entry() const { return packed & ((1U << entry_bits) - 1); }
    uint32_t area() const { return packed >> entry_bits; }
};

// Calls take(finds) with the entries that lie in up to 4,096 areas, a batch at a time and in order of area. It may
// reorder them.
void search_grid(const Grid& grid, std::span<const Box> areas, FunctionRef<void(std::span<Find>)> take);

// Writes those entries from `begin` to `end` that have another within `reach` on both axes, which is less than a
// cell, and perhaps a few more. `found` has room for a vector more than that.
uint32_t select_crowded(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found);

}  // namespace borough
