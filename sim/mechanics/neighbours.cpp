#include "sim/mechanics/neighbours.hpp"

#include <bit>
#include <numeric>

#include "sim/mechanics/health.hpp"

namespace borough {

// A counting sort, which keeps slot order within a cell.
template <class Locate>
void Neighbours::sort_into(const World& world, const std::vector<Slot>& slots, Locate locate, Grid& grid,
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
    for_chunks(
        world.executor(), count,
        [&](Chunk chunk) {
            for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
                const Point at = locate(positions[slots[i]]);
                cells_[i] = grid.cell_at(Grid::line_of(at.x), Grid::line_of(at.y));
            }
        },
        chunk_rows * 8);
    for (uint32_t i = 0; i < count; ++i) ++starts[cells_[i] + 2];
    std::partial_sum(starts, starts + cell_count + 2, starts);
    for (uint32_t i = 0; i < count; ++i) order_[starts[cells_[i] + 1]++] = slots[i];

    const uint8_t* is_character = world.table<Character>().untyped().present();
    for_chunks(world.executor(), count, [&](Chunk chunk) {
        const Velocity* velocities = bodies[&Body::velocity];
        const Metres* radii = bodies[&Body::radius];
        const Level* levels = bodies[&Body::level];
        const BodyKind* kinds = bodies[&Body::kind];
        const Shape* shapes = bodies[&Body::shape];
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
            const Slot slot = order_[i];
            const Point at = positions[slot];
            sorted[i] = {at,           velocities[slot], slot,         radii[slot],
                         levels[slot], kinds[slot],      shapes[slot], is_character[slot] != 0};
            grid.x[i] = locate(at).x.raw;
            grid.y[i] = locate(at).y.raw;
        }
    });
}

void Neighbours::rebuild(const World& world) {
    const Columns<const Body> bodies = world.table<Body>();
    const bool* indoors = bodies[&Body::indoors];
    const BodyKind* kinds = bodies[&Body::kind];
    const uint8_t* has_body = bodies.untyped().present();
    const Condition* conditions = world.table<Health>()[&Health::condition];
    const uint32_t slots = bodies.size();
    outdoors_.resize(slots);
    driven_.clear();
    dead_.clear();
    const Metres* radii = bodies[&Body::radius];
    Slot* const outdoors = outdoors_.data();
    Metres widest;
    uint32_t count = 0;
    for (Slot slot = 0; slot < slots; ++slot) {
        const bool is_out = has_body[slot] > static_cast<uint8_t>(indoors[slot]);
        const bool is_dead = conditions[slot] == Condition::dead;
        outdoors[count] = slot;
        widest = std::max(widest, radii[slot] <= small_radius ? radii[slot] : 0_m);
        count += is_out && !is_dead && kinds[slot] != BodyKind::intangible ? 1 : 0;
        if (is_out && (is_dead || kinds[slot] == BodyKind::driven)) (is_dead ? dead_ : driven_).push_back(slot);
    }
    outdoors_.resize(count);
    widest_small_ = widest;
    sort_into(
        world, outdoors_, [](Point at) { return at; }, grid_, sorted_);
    sort_into(
        world, driven_, [](Point at) { return coarse(at); }, vehicle_grid_, vehicles_);
}

}  // namespace borough
