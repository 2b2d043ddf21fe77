#include "sim/mechanics/neighbours.hpp"

#include <bit>
#include <numeric>

namespace borough {

void Neighbours::rebuild(const World& world) {
    const Columns<const Body> bodies = world.table<Body>();
    const uint32_t slots = bodies.size();
    const uint32_t cells = std::bit_ceil(std::max(2 * slots, 64U));
    grid_.cell_mask = cells - 1;
    grid_.row_cells = integer_sqrt(cells) | 1;

    const Point* positions = bodies[&Body::position];
    const bool* indoors = bodies[&Body::indoors];
    const uint8_t* has_body = bodies.untyped().present();
    const uint32_t nowhere = cells;
    cell_of_slot_.resize(slots);
    grid_.starts.assign(cells + 3, 0);
    uint32_t* cell_of = cell_of_slot_.data();
    uint32_t* starts = grid_.starts.data();

    // A counting sort, which keeps slot order within a cell. Counts sit two places up, so that placing leaves starts.
    for (Slot slot = 0; slot < slots; ++slot) {
        const uint32_t cell = grid_.cell_at(Grid::line_of(positions[slot].x), Grid::line_of(positions[slot].y));
        cell_of[slot] = has_body[slot] != 0 && !indoors[slot] ? cell : nowhere;
        ++starts[cell_of[slot] + 2];
    }
    std::partial_sum(starts, starts + cells + 2, starts);
    grid_.count = starts[cells + 1];
    slot_of_entry_.resize(slots);
    for (Slot slot = 0; slot < slots; ++slot) slot_of_entry_[starts[cell_of[slot] + 1]++] = slot;

    sorted_.resize(grid_.count);
    grid_.x.resize(grid_.count + row_padding);
    grid_.y.resize(grid_.count + row_padding);
    const uint8_t* is_character = world.table<Character>().untyped().present();
    for_chunks(world.executor(), grid_.count, [&](Chunk chunk) {
        const Velocity* velocities = bodies[&Body::velocity];
        const Metres* radii = bodies[&Body::radius];
        const Level* levels = bodies[&Body::level];
        const BodyKind* kinds = bodies[&Body::kind];
        const Shape* shapes = bodies[&Body::shape];
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
            const Slot slot = slot_of_entry_[i];
            const Point at = positions[slot];
            sorted_[i] = {at,           velocities[slot], slot,         radii[slot],
                          levels[slot], kinds[slot],      shapes[slot], is_character[slot] != 0};
            grid_.x[i] = at.x.raw;
            grid_.y[i] = at.y.raw;
        }
    });
}

}  // namespace borough
