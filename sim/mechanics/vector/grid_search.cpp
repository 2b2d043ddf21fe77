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

// Calls take(first, mask) for each vector of one row's entries, from `done` on, until it returns false.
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
        if (!take(at, hn::And(inside, hn::FirstN(d, lanes)))) return begin + done >= end;
    } while (begin + done < end);
    return true;
}

uint32_t continue_search_lanes(const Grid& grid, GridSearch& search, uint32_t* found) {
    const SearchLanes d;
    uint32_t count = 0;
    const auto take = [&](uint32_t first, hn::Mask<SearchLanes> inside) HWY_ATTR {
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

// A vector of entries covers a run of cells, so all that could be near them lie in three runs: theirs, and those above
// and below. Trying each of those against the whole vector takes fewer branches than a search for each entry.
uint32_t select_crowded_lanes(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    const SearchLanes d;
    // In steps of a millimetre, rounded down, so that the squares fit.
    constexpr int coarse_bits = 6;
    const int32_t coarse_reach = (reach.raw >> coarse_bits) + 1;
    const SearchInts limit = hn::Set(d, coarse_reach);
    const SearchInts limit_squared = hn::Set(d, coarse_reach * coarse_reach);
    const uint32_t cell_count = grid.cell_mask + 1;
    const auto cell_of = [&](uint32_t i) {
        return grid.cell_at(Grid::line_of({grid.x[i]}), Grid::line_of({grid.y[i]}));
    };
    uint32_t count = 0;
    for (uint32_t at = begin; at < end; at += static_cast<uint32_t>(hn::Lanes(d))) {
        const uint32_t lanes = HWY_MIN(end - at, static_cast<uint32_t>(hn::Lanes(d)));
        const SearchInts x = hn::LoadU(d, grid.x.data() + at);
        const SearchInts y = hn::LoadU(d, grid.y.data() + at);
        SearchInts near = hn::Zero(d);
        const auto try_entries = [&](uint32_t first, uint32_t last) HWY_ATTR {
            for (uint32_t i = first; i < last; ++i) {
                const SearchInts dx =
                    hn::Min(hn::ShiftRight<coarse_bits>(hn::Abs(hn::Sub(x, hn::Set(d, grid.x[i])))), limit);
                const SearchInts dy =
                    hn::Min(hn::ShiftRight<coarse_bits>(hn::Abs(hn::Sub(y, hn::Set(d, grid.y[i])))), limit);
                near =
                    hn::Sub(near, hn::VecFromMask(d, hn::Lt(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), limit_squared)));
            }
        };
        const uint32_t west = cell_of(at) - 1;
        const uint32_t cells = HWY_MIN(cell_of(at + lanes - 1) + 2 - west, cell_count);
        for (const uint32_t run : {west - grid.row_cells, west, west + grid.row_cells}) {
            const uint32_t first = run & grid.cell_mask;
            try_entries(grid.starts[first], grid.starts[HWY_MIN(first + cells, cell_count)]);
            if (HWY_UNLIKELY(first + cells > cell_count)) try_entries(0, grid.starts[first + cells - cell_count]);
        }
        // Each finds itself.
        count += store_chosen(d, hn::And(hn::Gt(near, hn::Set(d, 1)), hn::FirstN(d, lanes)), at, found + count);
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
