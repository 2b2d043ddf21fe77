#include "server/snapshots/view_grid.hpp"

#include <numeric>

#include "sim/mechanics/body.hpp"

namespace borough {
namespace {

// Cells of 32 m wrap round a square table, so an empty 32 km costs nothing.
constexpr int view_cell_shift = fraction_bits + 5;
constexpr int32_t view_cells_across = 128;
constexpr uint32_t slots_per_shard = 32 * chunk_rows;

uint32_t view_cell(int64_t column, int64_t row) {
    return static_cast<uint32_t>((row & (view_cells_across - 1)) * view_cells_across +
                                 (column & (view_cells_across - 1)));
}

uint32_t view_cell(Point at) { return view_cell(at.x.raw >> view_cell_shift, at.y.raw >> view_cell_shift); }

// The first and the last, which are never a whole table apart.
std::pair<int64_t, int64_t> view_lines(Metres middle, Metres radius) {
    const int64_t first = (int64_t{middle.raw} - radius.raw) >> view_cell_shift;
    const int64_t last = (int64_t{middle.raw} + radius.raw) >> view_cell_shift;
    return {first, std::min(last, first + view_cells_across - 1)};
}

}  // namespace

// A counting sort. Counts sit two places up, so that placing leaves the starts.
void ViewGrid::Shard::sort(const World& world, Chunk slots) {
    const Columns<const Body> bodies = world.table<Body>();
    const Point* positions = bodies[&Body::position];
    const bool* indoors = bodies[&Body::indoors];
    const uint8_t* has_body = bodies.untyped().present();
    const auto for_each_outdoors = [&](auto visit) {
        for (Slot slot = slots.begin; slot < slots.end; ++slot) {
            if (has_body[slot] != 0 && !indoors[slot]) visit(slot, view_cell(positions[slot]));
        }
    };
    cell_starts.assign(view_cells_across * view_cells_across + 2, 0);
    for_each_outdoors([&](Slot, uint32_t cell) { ++cell_starts[cell + 2]; });
    std::partial_sum(cell_starts.begin(), cell_starts.end(), cell_starts.begin());
    placed.resize(cell_starts.back());
    for_each_outdoors([&](Slot slot, uint32_t cell) { placed[cell_starts[cell + 1]++] = {positions[slot], slot}; });
}

void ViewGrid::rebuild(const World& world) {
    const uint32_t slots = world.table<Body>().size();
    shards_.resize(chunk_count(slots, slots_per_shard));
    const auto sort_shard = [&](Chunk chunk) { shards_[chunk.index].sort(world, chunk); };
    for_chunks(world.executor(), slots, sort_shard, slots_per_shard);
}

std::span<ViewGrid::Nearby> ViewGrid::find_near(Point centre, Metres radius, std::vector<Nearby>& scratch) const {
    const std::pair columns = view_lines(centre.x, radius);
    const std::pair rows = view_lines(centre.y, radius);
    size_t count = 0;
    const auto take = [&](std::span<const Placed> inside) {
        if (scratch.size() < count + inside.size()) scratch.resize(count + inside.size());
        for (const Placed& placed : inside) {
            const int64_t distance_squared = length_squared(placed.position - centre);
            scratch[count] = {placed.slot, distance_squared};
            count += distance_squared <= squared(radius) ? 1 : 0;
        }
    };
    const auto for_each_run = [&](auto visit) {
        for (int64_t row = rows.first; row <= rows.second; ++row) {
            // A row's cells lie together, unless they wrap.
            for (int64_t column = columns.first; column <= columns.second;) {
                const int64_t last = std::min(columns.second, column | (view_cells_across - 1));
                for (const Shard& shard : shards_) visit(shard.between(view_cell(column, row), view_cell(last, row)));
                column = last + 1;
            }
        }
    };
    for_each_run([](std::span<const Placed> inside) { prefetch_bytes(inside.data(), 8 * sizeof(Placed)); });
    for_each_run(take);
    return std::span(scratch).first(count);
}

}  // namespace borough
