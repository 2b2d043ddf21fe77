#include "sim/mechanics/neighbours.hpp"

#include <bit>
#include <numeric>

#include "sim/mechanics/health.hpp"
#include "sim/mechanics/piles.hpp"
#include "sim/mechanics/vector/body_filter.hpp"

namespace borough {

// A counting sort, which keeps slot order within a cell.
template <class Locate>
void Neighbours::sort_into(const World& world, std::span<const Slot> slots, Locate locate, Grid& grid,
                           std::vector<Neighbour>& sorted) {
    const Columns<const Body> bodies = world.table<Body>();
    const Point* positions = bodies[&Body::position];
    const auto count = static_cast<uint32_t>(slots.size());
    const uint32_t cell_count = std::bit_ceil(std::max(count + count / 2, 64U));
    grid.count = count;
    grid.cell_mask = cell_count - 1;
    grid.row_cells = integer_sqrt(cell_count) | 1;
    grid.starts.assign(cell_count + 2, 0);
    grid.x.resize(count + row_padding);
    grid.y.resize(count + row_padding);
    sorted.resize(count);
    cells_.resize(std::max<size_t>(cells_.size(), count));
    order_.resize(cells_.size());

    // Counts sit two places up, so that placing the bodies leaves each cell's start.
    uint32_t* starts = grid.starts.data();
    uint32_t* cells = cells_.data();
    Slot* order = order_.data();
    const Grid shape{.starts = {}, .row_cells = grid.row_cells, .cell_mask = grid.cell_mask};
    const auto find_cells = [&](Chunk chunk) {
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
            const Point at = locate(positions[slots[i]]);
            cells[i] = shape.cell_at(Grid::line_of(at.x), Grid::line_of(at.y));
        }
    };
    for_chunks(world.executor(), count, find_cells, 16 * chunk_rows);
    for (uint32_t i = 0; i < count; ++i) ++starts[cells[i] + 2];
    std::partial_sum(starts, starts + cell_count + 2, starts);
    // In two passes, as each waits for memory that the other has found.
    for (uint32_t i = 0; i < count; ++i) cells[i] = starts[cells[i] + 1]++;
    for (uint32_t i = 0; i < count; ++i) order[cells[i]] = slots[i];

    constexpr uint32_t fetched_ahead = 24;
    const uint8_t* is_character = world.table<Character>().untyped().present();
    for_chunks(world.executor(), count, [&](Chunk chunk) {
        // Copies, as the compiler must take a byte's store to change whatever is behind a reference.
        const auto [slot_at, place_of, character_at] = std::tuple(order, positions, is_character);
        const auto [records, x, y] = std::tuple(sorted.data(), grid.x.data(), grid.y.data());
        const Velocity* velocities = bodies[&Body::velocity];
        const Metres* radii = bodies[&Body::radius];
        const Level* levels = bodies[&Body::level];
        const BodyKind* kinds = bodies[&Body::kind];
        const Shape* shapes = bodies[&Body::shape];
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
            const Slot later = slot_at[std::min(i + fetched_ahead, chunk.end - 1)];
            prefetch(place_of + later);
            prefetch(velocities + later);
            prefetch(radii + later);
            const Slot slot = slot_at[i];
            const Point at = place_of[slot];
            records[i] = {at,           velocities[slot], slot,         radii[slot],
                          levels[slot], kinds[slot],      shapes[slot], character_at[slot] != 0};
            x[i] = locate(at).x.raw;
            y[i] = locate(at).y.raw;
        }
    });
}

// The waits for all of the areas' cells overlap, and then those for their bodies.
void Neighbours::fetch(std::span<const Box> areas) const {
    const auto each_row = [&](auto visit) {
        for (const Box& area : areas) {
            for (int32_t row = Grid::line_of(area.low.y); row <= Grid::line_of(area.high.y); ++row)
                visit(&grid_.starts[grid_.cell_at(Grid::line_of(area.low.x), row)]);
        }
    };
    each_row(prefetch);
    each_row([&](const uint32_t* start) {
        // A search reads a whole vector of places, and finds a body or two.
        for (const uint32_t entry : {*start, *start + 7}) {
            prefetch(grid_.x.data() + entry);
            prefetch(grid_.y.data() + entry);
        }
        prefetch_bytes(sorted_.data() + *start, 3 * sizeof(Neighbour));
    });
}

void Neighbours::rebuild(const World& world) {
    const Columns<const Body> bodies = world.table<Body>();
    const Condition* conditions = world.table<Health>()[&Health::condition];
    tangible_.resize(bodies.size() + row_padding);
    unusual_.resize(bodies.size() + row_padding);
    constexpr auto dead = static_cast<uint8_t>(Condition::dead);
    const auto* left_out = reinterpret_cast<const uint8_t*>(conditions);
    sleeping_.refresh(world);
    if (!sleeping_.empty()) {
        left_out_.resize(bodies.size() + row_padding);
        std::copy_n(left_out, bodies.size(), left_out_.begin());
        for (const Slot slot : sleeping_.slots()) left_out_[slot] = dead;
        left_out = left_out_.data();
    }
    const BodyFilter filter = filter_bodies(bodies, left_out, dead, small_radius, tangible_.data(), unusual_.data());
    seams_ = Seams(world.map());
    widest_small_ = filter.widest_small;
    driven_.clear();
    dead_.clear();
    for (const Slot slot : std::span(unusual_).first(filter.unusual)) {
        if (left_out[slot] != dead) driven_.push_back(slot);
        if (conditions[slot] == Condition::dead) dead_.push_back(slot);
    }
    const auto exactly = [](Point at) { return at; };
    sort_into(world, std::span(tangible_).first(filter.tangible), exactly, grid_, sorted_);
    find_surplus(world, grid_, sorted_, surplus_slots_);
    surplus_.clear();
    if (!surplus_slots_.empty()) {
        const auto is_surplus = [this](Slot slot) { return std::ranges::binary_search(surplus_slots_, slot); };
        tangible_.resize(filter.tangible);
        std::erase_if(tangible_, is_surplus);
        std::erase_if(driven_, is_surplus);
        sort_into(world, tangible_, exactly, grid_, sorted_);
        sort_into(world, surplus_slots_, exactly, surplus_grid_, surplus_);
    }
    sort_into(
        world, driven_, [](Point at) { return coarse(at); }, vehicle_grid_, vehicles_);
}

}  // namespace borough
