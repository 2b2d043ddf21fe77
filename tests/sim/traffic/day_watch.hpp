#pragma once

// What a visitor would notice of an ordinary day, from a look at everybody once a second.

#include <map>
#include <string>

#include "sim/mechanics/body.hpp"
#include "sim/world/world.hpp"

namespace borough::test {

class DayWatch {
public:
    struct Figure {
        std::string name;
        double value;
        double lowest;
        double highest;

        bool holds() const { return value >= lowest && value <= highest; }
    };
    struct Sighting {
        Tick tick;
        EntityId who;
        Point at;
    };

    // Call it after every tick.
    void watch(const World& world);
    std::vector<Figure> figures() const;

    std::map<std::string, std::vector<Sighting>> faults;  // by the name of the figure

private:
    enum Kind : uint8_t { pedestrian, dog, car };
    struct Track {
        EntityId id;
        Kind kind = pedestrian;
        Tick seen = 0;
        Point at;
        Point anchor;  // where it last was 3 m from the anchor before
        Tick anchored = 0;
    };

    void look(const World& world);
    void look_at(const World& world, EntityId id, Kind kind);
    void find_overlaps(const World& world);
    void note(const World& world, const std::string& figure, EntityId id);

    std::vector<Track> tracks_;  // by slot
    std::array<double, 3> samples_{};
    std::array<double, 3> metres_{};
    double walked_dogs_ = 0;
};

// Whether two cars' boxes overlap, once `margin` is taken off each side.
bool boxes_overlap(const Body& a, const Body& b, Metres margin = {});

}  // namespace borough::test
