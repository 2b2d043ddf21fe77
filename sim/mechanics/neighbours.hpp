#pragma once

#include "sim/mechanics/seams.hpp"
#include "sim/mechanics/sleeping_cars.hpp"
#include "sim/mechanics/vector/grid_search.hpp"
#include "sim/world/world.hpp"

namespace borough {

// The bodies that are outdoors, tangible and not dead, sorted into a grid by the `neighbours` system at the start of
// each tick. Cells wrap round a table that is sized by the crowd, so an empty 32 km costs nothing.
// The surplus of a pile (see piles.hpp) is kept apart, so that a search finds a bounded number in each square metre.
// So are sleeping cars, which searches find unless they say otherwise.
class Neighbours {
public:
    void rebuild(const World& world);

    // Calls visit(neighbour) for each body on the level whose centre is in the box, in the same order on any
    // processor. The asker is among them. It may be called from any thread.
    template <class F>
    void for_each(const Box& area, Level level, F visit) const {
        for_each(area, [&](const Neighbour& body) {
            if (body.level == level) visit(body);
        });
    }

    // The same on every level, as sound carries between them.
    template <class F>
    void for_each(const Box& area, F visit) const {
        for_each_awake(area, visit);
        for_each_asleep(area, visit);
    }

    // Without the sleeping cars, which is quicker.
    template <class F>
    void for_each_awake(const Box& area, F visit) const {
        find_in({&area, 1}, [&](std::span<Find> finds) {
            for (const Find find : finds) visit(sorted_[find.entry()]);
        });
    }

    // Those awake whom a seam joins to a place on that level.
    template <class F>
    void for_each_joined(const Box& area, Point at, Level level, F visit) const {
        for_each_awake(area, [&](const Neighbour& body) {
            if (seams_.join(at, level, body.position, body.level)) visit(body);
        });
    }

    // Calls visit(neighbour) for the surplus in the box, on every level. Its cost has no bound, so it is not for all of
    // a pile to call.
    template <class F>
    void for_each_surplus(const Box& area, F visit) const {
        if (!surplus_.empty()) search(surplus_grid_, area, [&](uint32_t entry) { visit(surplus_[entry]); });
    }

    // As for_each(), for driven bodies alone. They have a coarser grid, so a wide area costs little.
    template <class F>
    void for_each_vehicle(const Box& area, Level level, F visit) const {
        for_each_vehicle(area, [&](const Neighbour& vehicle) {
            if (vehicle.level == level) visit(vehicle);
        });
    }

    // The same on every level.
    template <class F>
    void for_each_vehicle(const Box& area, F visit) const {
        for_each_vehicle_awake(area, visit);
        for_each_asleep(area, visit);
    }

    template <class F>
    void for_each_vehicle_awake(const Box& area, F visit) const {
        search(vehicle_grid_, {coarse(area.low), coarse(area.high)}, [&](uint32_t entry) {
            if (area.contains(vehicles_[entry].position)) visit(vehicles_[entry]);
        });
    }

    // Searches up to 4,096 areas on every level, which is quicker than one at a time. Calls take(finds) for each batch.
    // Their entries are indexes of all(), and it may reorder them.
    template <class F>
    void find_in(std::span<const Box> areas, F take) const {
        static_assert(max_entities <= 1U << Find::entry_bits);
        if (grid_.count > most_in_cache) fetch(areas);
        search_grid(grid_, areas, take);
    }

    // Of the round bodies that are no larger than `small_radius`.
    Metres widest_small_radius() const { return widest_small_; }

    const Seams& seams() const { return seams_; }

    // In grid order.
    std::span<const Neighbour> all() const { return sorted_; }
    std::span<const Neighbour> vehicles() const { return vehicles_; }
    // These are not in the grid.
    std::span<const Neighbour> surplus() const { return surplus_; }
    const SleepingCars& sleeping() const { return sleeping_; }
    std::span<const Slot> dead() const { return dead_; }

    // Adds to `found` each index from `begin` to `end` of all() whose body has another's centre within `reach` on both
    // axes, on any level, and perhaps a few more. A quick way to skip those who are alone.
    void find_crowded(uint32_t begin, uint32_t end, Metres reach, std::vector<uint32_t>& found) const {
        const size_t before = found.size();
        found.resize(before + end - begin + row_padding);
        found.resize(before + select_crowded(grid_, begin, end, reach, found.data() + before));
    }

private:
    // A grid of no more stays in the nearer caches, so prefetching would only cost time.
    static constexpr uint32_t most_in_cache = 4096;

    static Point coarse(Point at) { return {{at.x.raw >> 4}, {at.y.raw >> 4}}; }

    void fetch(std::span<const Box> areas) const;

    template <class F>
    void for_each_asleep(const Box& area, F visit) const {
        sleeping_.for_each(area, [&](const SleepingCar& car) {
            if (area.contains(car.body.position)) visit(car.body);
        });
    }

    template <class F>
    static void search(const Grid& grid, const Box& area, F visit) {
        search_grid(grid, {&area, 1}, [&](std::span<Find> finds) {
            for (const Find find : finds) visit(find.entry());
        });
    }

    template <class Locate>
    void sort_into(const World& world, std::span<const Slot> slots, Locate locate, Grid& grid,
                   std::vector<Neighbour>& sorted);

    Seams seams_;
    Metres widest_small_;
    SleepingCars sleeping_;
    std::vector<uint8_t> left_out_;
    Grid grid_;
    std::vector<Neighbour> sorted_;
    Grid vehicle_grid_;
    std::vector<Neighbour> vehicles_;
    Grid surplus_grid_;
    std::vector<Neighbour> surplus_;
    std::vector<Slot> surplus_slots_;
    std::vector<Slot> tangible_;
    std::vector<Slot> unusual_;
    std::vector<Slot> driven_;
    std::vector<Slot> dead_;
    std::vector<uint32_t> cells_;
    std::vector<Slot> order_;
};

// Good from the `neighbours` system until the end of the tick. Fetch it outside parallel code.
inline const Neighbours& neighbours_of(const World& world) { return world.cache<Neighbours>(); }

}  // namespace borough
