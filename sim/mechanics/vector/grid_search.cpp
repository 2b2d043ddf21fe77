#include "sim/mechanics/vector/grid_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/grid_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/core/prefetch.hpp"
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

// The waits for all of the areas' cells overlap, and then those for their entries.
HWY_INLINE void fetch_areas(const Grid& grid, std::span<const Box> areas) {
    const auto each_row = [&](auto fetch) {
        for (const Box& area : areas) {
            fetch(grid.starts[grid.cell_at(Grid::line_of(area.low.x), Grid::line_of(area.low.y))]);
            fetch(grid.starts[grid.cell_at(Grid::line_of(area.low.x), Grid::line_of(area.high.y))]);
        }
    };
    each_row([&](uint32_t first) {
        prefetch(grid.x.data() + first);
        prefetch(grid.y.data() + first);
    });
}

uint32_t continue_joint_search_lanes(const Grid& grid, JointSearch& search, Find* found) {
    const SearchLanes d;
    if (search.area == 0) fetch_areas(grid, search.areas);
    uint32_t count = 0;
    uint32_t next_area = search.area;
    const auto take = [&](uint32_t first, hn::Mask<SearchLanes> inside) HWY_ATTR {
        count += store_chosen(d, inside, first | (next_area - 1) << Find::entry_bits, &found[count].packed);
        return count < JointSearch::batch;
    };
    GridSearch state = search.within_area;
    while (count < JointSearch::batch) {
        if (state.row > state.last_row) {
            if (next_area == search.areas.size()) break;
            state = begin_search(search.areas[next_area++]);
        }
        if (!scan_row(grid, state.area, state.row, state.done, take)) break;
        ++state.row;
        state.done = 0;
    }
    search.area = next_area;
    search.within_area = state;
    return count;
}

// A vector of entries covers a run of cells, so all that could be near them lie in three runs: theirs, and those above
// and below. Trying each of those against the whole vector takes fewer branches than a search for each entry.
uint32_t select_crowded_lanes(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    const SearchLanes d;
    const hn::RebindToUnsigned<SearchLanes> du;
    // With this offset, the gaps from -reach to reach wrap round to the lowest numbers, so one comparison finds them.
    const auto offset = hn::Set(du, 0x80000000U + static_cast<uint32_t>(reach.raw));
    const SearchInts beyond = hn::Set(d, INT32_MIN + 2 * reach.raw + 1);
    const auto is_near = [&](auto own, int32_t other) HWY_ATTR {
        return hn::Lt(hn::BitCast(d, hn::Sub(own, hn::Set(du, static_cast<uint32_t>(other)))), beyond);
    };
    const uint32_t cell_count = grid.cell_mask + 1;
    const auto cell_of = [&](uint32_t i) {
        return grid.cell_at(Grid::line_of({grid.x[i]}), Grid::line_of({grid.y[i]}));
    };
    uint32_t count = 0;
    for (uint32_t at = begin; at < end; at += static_cast<uint32_t>(hn::Lanes(d))) {
        const uint32_t lanes = HWY_MIN(end - at, static_cast<uint32_t>(hn::Lanes(d)));
        const auto x = hn::Add(hn::BitCast(du, hn::LoadU(d, grid.x.data() + at)), offset);
        const auto y = hn::Add(hn::BitCast(du, hn::LoadU(d, grid.y.data() + at)), offset);
        SearchInts near = hn::Zero(d);
        const auto try_entries = [&](uint32_t first, uint32_t last) HWY_ATTR {
            for (uint32_t i = first; i < last; ++i)
                near = hn::Sub(near, hn::VecFromMask(d, hn::And(is_near(x, grid.x[i]), is_near(y, grid.y[i]))));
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
HWY_EXPORT(continue_joint_search_lanes);
HWY_EXPORT(select_crowded_lanes);

uint32_t continue_search(const Grid& grid, GridSearch& search, uint32_t* found) {
    return HWY_DYNAMIC_DISPATCH(continue_search_lanes)(grid, search, found);
}

uint32_t continue_search(const Grid& grid, JointSearch& search, Find* found) {
    return HWY_DYNAMIC_DISPATCH(continue_joint_search_lanes)(grid, search, found);
}

uint32_t select_crowded(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    return HWY_DYNAMIC_DISPATCH(select_crowded_lanes)(grid, begin, end, reach, found);
}

}  // namespace borough
#endif
