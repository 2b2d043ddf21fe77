#pragma once

// Bodies that paths go round.

#include "sim/map/rounded_box.hpp"
#include "sim/mechanics/neighbours.hpp"

namespace borough {

class Registry;

struct StandingBody {
    RoundedBox shape;
    Ratio mass;  // the greatest there is, for one that nothing moves
    Slot slot = 0;
    Level level = 0;

    // Whether a circle that goes straight there touches it, perhaps across a seam.
    bool is_in_the_way(const Map& map, Point from, Point to, Level on, Metres radius) const;
    // Whether it, with that much room round it, is on the level or reaches over a seam onto it.
    bool reaches(const Map& map, Level other, Metres berth) const;

    friend bool operator==(const StandingBody&, const StandingBody&) = default;
};

RoundedBox shape_of(const Body& body);

inline bool is_at_rest(Velocity velocity) { return length_squared(velocity) < squared(0.1_mps); }

// The solid bodies at rest, as they were at the start of the tick. Characters, platforms and cars in traffic are left
// out, so an ordinary town has none.
class StandingBodies {
public:
    // After the neighbours have been rebuilt.
    void refresh(const World& world);

    bool empty() const { return bodies_.empty() && !has_sleeping(); }
    // Sleeping cars aside, which are clear of every lane and walkway.
    bool has_loose() const { return !bodies_.empty(); }
    // Whether every body is a character, a gate, a car in traffic or a sleeping one.
    bool is_ordinary_town() const { return is_ordinary_town_; }

    // On any level. It may be called from any thread.
    template <class F>
    void for_each(const Box& area, F visit) const {
        if (!bodies_.empty()) index_.for_each(area, [&](uint32_t i) { visit(bodies_[i]); });
        if (has_sleeping()) sleeping_->for_each(area, [&](const SleepingCar& car) { visit(as_standing(car)); });
    }
    // Whether a circle that goes straight there touches one.
    bool stand_between(Point from, Point to, Level level, Metres radius) const {
        return !empty() && any_touches(from, to, level, radius);
    }

    // Of all bodies but characters, whether they stand or not. It allows for the corners of a wide one.
    Metres largest_half_size() const { return largest_half_size_; }

private:
    static StandingBody as_standing(const SleepingCar& car) {
        return {car.shape, Ratio::max(), car.body.slot, car.body.level};
    }
    bool has_sleeping() const { return sleeping_ != nullptr && !sleeping_->empty(); }
    void search(const World& world);
    bool any_touches(Point from, Point to, Level level, Metres radius) const;

    const Map* map_ = nullptr;
    const SleepingCars* sleeping_ = nullptr;
    std::vector<StandingBody> bodies_;
    std::vector<StandingBody> latest_;
    BoxIndex index_;
    Metres largest_half_size_;
    bool is_ordinary_town_ = true;
};

// What stands in the way of one character.
struct Obstructions {
    const World& world;
    const StandingBodies& standing;
    Body walker;
    Point goal;
    bool shoves = false;  // so what it can shove is no obstruction
    // Only once it has been held up: the waiting cars and heavier characters near it then count as well.
    const Neighbours* neighbours = nullptr;

    bool are_none() const { return standing.empty() && neighbours == nullptr; }
    bool can_shove(const StandingBody& body) const { return body.mass <= walker.mass; }
    // On any level.
    void for_each(const Box& area, FunctionRef<void(const StandingBody&)> visit) const;
    bool stand_between(Point from, Point to, Level level, Metres radius) const;
    // Changes when one that reaches into the area comes, goes or is moved. Never 0.
    uint32_t digest(const Box& area) const;
};

// Whether the walker is up against a waiting car or a character that it cannot shove.
bool is_held_up(const World& world, const Neighbours& neighbours, const Body& walker);

// The prefab `obstacle`.
void register_obstacles(Registry& registry);

}  // namespace borough
