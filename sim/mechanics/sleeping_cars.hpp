#pragma once

// Cars that have settled in parking places. The places never move, so nothing is sorted for them at each tick.

#include "sim/map/rounded_box.hpp"
#include "sim/mechanics/neighbour.hpp"
#include "sim/world/world.hpp"

namespace borough {

// Whether the box is so well within the place that no traffic can touch it.
bool stands_true(const Body& box, const ParkingPlace& place);

struct SleepingCar {
    Neighbour body;
    RoundedBox shape;
    Box bounds;
};

// As they were at the start of the tick. What it gives depends on the world's state alone, and any thread may read it.
class SleepingCars {
public:
    void refresh(const World& world);

    bool empty() const { return slots_.empty(); }
    bool has(Slot slot) const { return slot < berths_.size() && sleeps(berths_[slot].place, slot); }
    const SleepingCar& at(Slot slot) const { return cars_[slot]; }
    std::span<const Slot> slots() const { return slots_; }
    Metres largest_half_length() const { return largest_half_length_; }

    // Those whose bounds overlap the area, on any level.
    template <class F>
    void for_each(const Box& area, F visit) const {
        if (empty()) return;
        places_.for_each(area, [&](uint32_t place) {
            const Slot slot = sleepers_[place];
            if (slot != no_row && boxes_overlap(cars_[slot].bounds, area)) visit(cars_[slot]);
        });
    }

private:
    // What a slot's car was when its place was looked for.
    struct Berth {
        Point position;
        Metres half_length;
        Metres radius;
        Angle facing;
        Level level = 0;
        uint32_t place = no_row;
    };

    bool sleeps(uint32_t place, Slot slot) const { return place != no_row && sleepers_[place] == slot; }
    void index_places(const Map& map);
    void find_place(const Map& map, Slot slot, const Body& body);

    BoxIndex places_;
    std::vector<Slot> sleepers_;  // by place
    std::vector<Berth> berths_;   // by slot, as is the next
    std::vector<SleepingCar> cars_;
    std::vector<Slot> slots_;
    Metres largest_half_length_;
};

}  // namespace borough
