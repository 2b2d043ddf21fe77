#include "sim/mechanics/vector/grid_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/grid_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/mechanics/vector/chosen_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A row of a search rarely holds more bodies than this.
using SearchLanes = hn::CappedTag<int32_t, 8>;
using SearchInts = hn::Vec<SearchLanes>;

// Calls take(first, x, y, mask) for each vector of one row's entries, from `done` on, until it returns false.
// Says whether the row was finished.
template <class Take>
HWY_INLINE bool scan_row(const Grid& grid, const Box& area, int32_t row, uint32_t& done, Take take) {
    const SearchLanes d;
    const int32_t column = Grid::line_of(area.low.x);
    const uint32_t cell_count = grid.cell_mask + 1;
    const uint32_t first = grid.cell_at(column, row);
    const uint32_t last = first + HWY_MIN(static_cast<uint32_t>(Grid::line_of(area.high.x) - column + 1), cell_count);
    const uint32_t begin = grid.starts[first];
    const uint32_t end =
        HWY_LIKELY(last <= cell_count) ? grid.starts[last] : grid.count + grid.starts[last - cell_count];

    // Held to the row, so that a body in a cell that two rows share is found once.
    const int32_t row_low = row * (1 << Grid::cell_shift);
    const auto below = hn::Set(d, HWY_MAX(area.low.y.raw, row_low) - 1);
    const auto above = hn::Set(d, HWY_MIN(area.high.y.raw, row_low + (1 << Grid::cell_shift) - 1) + 1);
    const auto west = hn::Set(d, area.low.x.raw - 1);
    const auto east = hn::Set(d, area.high.x.raw + 1);
    // An empty row is scanned too, with no lanes, which costs less than a mispredicted branch.
    do {
        const uint32_t at = begin + done >= grid.count ? begin + done - grid.count : begin + done;
        const uint32_t lanes =
            HWY_MIN(HWY_MIN(end - begin - done, grid.count - at), static_cast<uint32_t>(hn::Lanes(d)));
        const auto x = hn::LoadU(d, grid.x.data() + at);
        const auto y = hn::LoadU(d, grid.y.data() + at);
        const auto inside =
            hn::And(hn::And(hn::Gt(x, west), hn::Lt(x, east)), hn::And(hn::Gt(y, below), hn::Lt(y, above)));
        done += lanes;
        if (!take(at, x, y, hn::And(inside, hn::FirstN(d, lanes)))) return begin + done >= end;
    } while (begin + done < end);
    return true;
}

uint32_t continue_search_lanes(const Grid& grid, GridSearch& search, uint32_t* found) {
    const SearchLanes d;
    uint32_t count = 0;
    const auto take = [&](uint32_t first, SearchInts, SearchInts, hn::Mask<SearchLanes> inside) HWY_ATTR {
        count += store_chosen(d, inside, first, found + count);
        return count < search_batch;
    };
    GridSearch state = search;
    while (state.row <= state.last_row && count < search_batch &&
           scan_row(grid, state.area, state.row, state.done, take)) {
        ++state.row;
        state.done = 0;
    }
    search = state;
    return count;
}

uint32_t select_crowded_lanes(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    const SearchLanes d;
    // In steps of a millimetre so that the squares fit, with a step to spare on each axis for the rounding.
    constexpr int coarse_bits = 6;
    const int32_t coarse_reach = (reach.raw >> coarse_bits) + 3;
    const SearchInts reach_squared = hn::Set(d, coarse_reach * coarse_reach);
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; ++i) {
        const Box area = Box::around({{grid.x[i]}, {grid.y[i]}}, reach);
        size_t near = 0;
        const auto take = [&](uint32_t, SearchInts x, SearchInts y, hn::Mask<SearchLanes> inside) HWY_ATTR {
            const auto coarse = [&](SearchInts v, int32_t own) HWY_ATTR {
                return hn::ShiftRight<coarse_bits>(
                    hn::Sub(hn::IfThenElse(inside, v, hn::Set(d, own)), hn::Set(d, own)));
            };
            const SearchInts dx = coarse(x, grid.x[i]);
            const SearchInts dy = coarse(y, grid.y[i]);
            near += hn::CountTrue(d, hn::And(inside, hn::Lt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), reach_squared)));
            return true;
        };
        for (int32_t row = Grid::line_of(area.low.y); row <= Grid::line_of(area.high.y); ++row) {
            uint32_t done = 0;
            scan_row(grid, area, row, done, take);
        }
        found[count] = i;
        count += near > 1 ? 1 : 0;
    }
    return count;
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace borough {

HWY_EXPORT(continue_search_lanes);
HWY_EXPORT(select_crowded_lanes);

uint32_t continue_search(const Grid& grid, GridSearch& search, uint32_t* found) {
    return HWY_DYNAMIC_DISPATCH(continue_search_lanes)(grid, search, found);
}

uint32_t select_crowded(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    return HWY_DYNAMIC_DISPATCH(select_crowded_lanes)(grid, begin, end, reach, found);
}

}  // namespace borough
#endif
