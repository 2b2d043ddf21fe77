#include "sim/mechanics/piles.hpp"

#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

// So that none is held in a corner for longer.
constexpr Seconds scatter_turns_after = 4_s;

struct Claimant {
    std::tuple<int32_t, int32_t, Level> square;
    uint32_t rank;  // the lowest keep their places
    Slot slot;
    uint32_t room;

    friend auto operator<=>(const Claimant&, const Claimant&) = default;
};

// Players come first, so that nobody hides in a pile, and then what others must get round.
Claimant claimant_of(const World& world, const Neighbour& body) {
    const uint32_t rank = world.table<Playable>().has(body.slot) ? 0 : is_small(body) ? 2 : 1;
    return {{body.position.x.raw >> fraction_bits, body.position.y.raw >> fraction_bits, body.level},
            rank,
            body.slot,
            is_small(body) ? 1U : 3U};
}

void add_surplus_of_cell(const World& world, std::span<const Neighbour> cell, std::vector<Slot>& surplus) {
    std::vector<Claimant> claimants;
    claimants.reserve(cell.size());
    for (const Neighbour& body : cell) claimants.push_back(claimant_of(world, body));
    std::sort(claimants.begin(), claimants.end());
    uint32_t taken = 0;
    for (size_t i = 0; i < claimants.size(); ++i) {
        if (i > 0 && claimants[i].square != claimants[i - 1].square) taken = 0;
        taken += claimants[i].room;
        if (taken > room_in_square_metre) surplus.push_back(claimants[i].slot);
    }
}

}  // namespace

void find_surplus(const World& world, const Grid& grid, std::span<const Neighbour> sorted, std::vector<Slot>& surplus) {
    surplus.clear();
    // No step is long enough to pass over a full cell.
    for (uint32_t entry = 0; entry < grid.count; entry += most_in_plain_cell) {
        const uint32_t cell = grid.cell_at(Grid::line_of({grid.x[entry]}), Grid::line_of({grid.y[entry]}));
        const uint32_t first = grid.starts[cell];
        const uint32_t count = grid.starts[cell + 1] - first;
        if (count <= most_in_plain_cell) continue;
        add_surplus_of_cell(world, sorted.subspan(first, count), surplus);
        entry = first + count - 1;
    }
    std::sort(surplus.begin(), surplus.end());
}

Direction scatter_of(const World& world, Slot slot) {
    Random random(0, world.tick() / world.ticks(scatter_turns_after), world.id_of(slot), "pile.scatter");
    const Direction way = direction_of(random.angle());
    return way * sqrt(random.between(0_x, 1_x));
}

Direction parting_of(Slot self, Slot other) {
    Random random(std::min(self, other), std::max(self, other), {}, "pile.parting");
    const Direction way = direction_of(random.angle());
    return self > other ? way : -way;
}

}  // namespace borough
