#pragma once

// Finding somewhere to stand.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

struct Place {
    Point at;
    Level level = 0;
    Angle facing;
};

// `along` from the walkway's start, and `aside` to the left of its centre line.
Place place_on(const Map& map, Index<Walkway> walkway, Metres along, Metres aside);

// The pavements of the map's largest walking network, laid end to end, for drawing places evenly.
class Pavements {
public:
    explicit Pavements(const World& world);

    bool empty() const { return ways_.empty(); }
    int64_t area_m2() const { return ends_.empty() ? 0 : ends_.back() >> fraction_bits; }

    struct Spot {
        Index<Walkway> walkway;
        Metres along;
        Metres aside;
    };
    // From the `part`th of `parts` equal shares of the area, so that a crowd is spread with nobody on top of another.
    Spot draw(const Map& map, Random& random, uint32_t part = 0, uint32_t parts = 1) const;

private:
    std::vector<Index<Walkway>> ways_;
    std::vector<int64_t> ends_;  // the area up to the end of each, in Q16.16
};

// An error if no body can be there.
Status check_place(const Map& map, Point at, Level level);

void put_at(World& world, EntityId entity, const Place& place);

// For Registry::on(), after the command `place`: the time to bring along whatever is attached.
struct Teleported {
    EntityId entity;

    static constexpr std::string_view label = "teleported";
};

// The spawn hook of Body: a pavement, or open ground where the map has none.
Status place_body(Spawning& spawning);

}  // namespace borough
