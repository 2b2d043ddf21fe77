#include "sim/mechanics/vector/grid_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/grid_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <utility>

#include "sim/mechanics/vector/chosen_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Calls visit(begin, end) with the entries of a run of cells, and again for any part of it that wraps round.
template <class Visit>
HWY_INLINE void for_entries_of(const uint32_t* starts, uint32_t cell_count, uint32_t first, uint32_t cells,
                               Visit visit) {
    visit(starts[first], starts[HWY_MIN(first + cells, cell_count)]);
    if (HWY_UNLIKELY(first + cells > cell_count)) visit(0U, starts[first + cells - cell_count]);
}

void search_grid_lanes(const Grid& grid, std::span<const Box> areas, FunctionRef<void(std::span<Find>)> take) {
    // A row of a search rarely holds more bodies than this.
    constexpr uint32_t most_lanes = 8;
    constexpr uint32_t batch = 256;
    const hn::CappedTag<int32_t, most_lanes> d;
    const auto lanes = static_cast<uint32_t>(hn::Lanes(d));
    // Copies, as the compiler must take a vector's store to change whatever is behind a reference.
    const uint32_t* starts = grid.starts.data();
    const int32_t* xs = grid.x.data();
    const int32_t* ys = grid.y.data();
    const uint32_t row_cells = grid.row_cells;
    const uint32_t cell_mask = grid.cell_mask;
    std::array<Find, batch + most_lanes> found;
    uint32_t count = 0;
    uint32_t area_bits = 0;
    for (const Box area : areas) {
        const auto west = hn::Set(d, area.low.x.raw - 1);
        const auto east = hn::Set(d, area.high.x.raw + 1);
        const auto south = hn::Set(d, area.low.y.raw - 1);
        const auto north = hn::Set(d, area.high.y.raw + 1);
        const int32_t column = Grid::line_of(area.low.x);
        const uint32_t cells = HWY_MIN(static_cast<uint32_t>(Grid::line_of(area.high.x) - column + 1), cell_mask + 1);
        uint32_t first = grid.cell_at(column, Grid::line_of(area.low.y));
        for (int32_t row = Grid::line_of(area.low.y); row <= Grid::line_of(area.high.y); ++row) {
            const auto scan = [&](uint32_t at, uint32_t end) HWY_ATTR {
                // An empty row is scanned too, with no lanes, which costs less than a mispredicted branch.
                do {
                    const auto x = hn::LoadU(d, xs + at);
                    const auto y = hn::LoadU(d, ys + at);
                    const auto inside =
                        hn::And(hn::And(hn::Gt(x, west), hn::Lt(x, east)), hn::And(hn::Gt(y, south), hn::Lt(y, north)));
                    // So that a body in a cell that two rows share is found once.
                    const auto in_row = hn::Eq(hn::ShiftRight<Grid::cell_shift>(y), hn::Set(d, row));
                    const auto chosen = hn::And(hn::And(inside, in_row), hn::FirstN(d, HWY_MIN(end - at, lanes)));
                    count += store_chosen(d, chosen, at | area_bits, &found[count].packed);
                    if (HWY_UNLIKELY(count >= batch)) take(std::span(found).first(std::exchange(count, 0)));
                    at += lanes;
                } while (at < end);
            };
            for_entries_of(starts, cell_mask + 1, first, cells, scan);
            first = (first + row_cells) & cell_mask;
        }
        area_bits += 1U << Find::entry_bits;
    }
    if (count > 0) take(std::span(found).first(count));
}

// A vector of entries covers a run of cells, so all that could be near them lie in three runs: theirs, and those above
// and below. Trying each of those against the whole vector takes fewer branches than a search for each entry.
uint32_t select_crowded_lanes(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    const hn::CappedTag<int32_t, 16> d;
    const hn::RebindToUnsigned<decltype(d)> du;
    // With this offset, the gaps from -reach to reach wrap round to the lowest numbers, so one comparison finds them.
    const auto offset = hn::Set(du, 0x80000000U + static_cast<uint32_t>(reach.raw));
    const auto beyond = hn::Set(d, INT32_MIN + 2 * reach.raw + 1);
    const auto gap = [&](auto own, int32_t other)
                         HWY_ATTR { return hn::BitCast(d, hn::Sub(own, hn::Set(du, static_cast<uint32_t>(other)))); };
    const uint32_t cell_count = grid.cell_mask + 1;
    const auto cell_of = [&](uint32_t i) {
        return grid.cell_at(Grid::line_of({grid.x[i]}), Grid::line_of({grid.y[i]}));
    };
    uint32_t count = 0;
    for (uint32_t at = begin; at < end; at += static_cast<uint32_t>(hn::Lanes(d))) {
        const uint32_t lanes = HWY_MIN(end - at, static_cast<uint32_t>(hn::Lanes(d)));
        const auto x = hn::Add(hn::BitCast(du, hn::LoadU(d, grid.x.data() + at)), offset);
        const auto y = hn::Add(hn::BitCast(du, hn::LoadU(d, grid.y.data() + at)), offset);
        auto near = hn::Zero(d);
        const auto try_entries = [&](uint32_t first, uint32_t last) HWY_ATTR {
            for (uint32_t i = first; i < last; ++i) {
                const auto is_near = hn::Lt(hn::Max(gap(x, grid.x[i]), gap(y, grid.y[i])), beyond);
                near = hn::IfThenElse(is_near, hn::Add(near, hn::Set(d, 1)), near);
            }
        };
        const uint32_t west = cell_of(at) - 1;
        const uint32_t cells = HWY_MIN(cell_of(at + lanes - 1) + 2 - west, cell_count);
        for (const uint32_t run : {west - grid.row_cells, west, west + grid.row_cells})
            for_entries_of(grid.starts.data(), cell_count, run & grid.cell_mask, cells, try_entries);
        // Each finds itself.
        count += store_chosen(d, hn::And(hn::Gt(near, hn::Set(d, 1)), hn::FirstN(d, lanes)), at, found + count);
    }
    return count;
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace borough {

HWY_EXPORT(search_grid_lanes);
HWY_EXPORT(select_crowded_lanes);

void search_grid(const Grid& grid, std::span<const Box> areas, FunctionRef<void(std::span<Find>)> take) {
    HWY_DYNAMIC_DISPATCH(search_grid_lanes)(grid, areas, take);
}

uint32_t select_crowded(const Grid& grid, uint32_t begin, uint32_t end, Metres reach, uint32_t* found) {
    return HWY_DYNAMIC_DISPATCH(select_crowded_lanes)(grid, begin, end, reach, found);
}

}  // namespace borough
#endif
