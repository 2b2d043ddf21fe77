#pragma once

// Lanes that drivers have found they cannot get along, and what follows from that for the lanes round them.

#include "sim/city/traffic/road_guide.hpp"

namespace borough {

// It holds until the obstacle moves or goes, or until it is time for somebody to try again.
struct Closure {
    Index<Lane> lane;
    Metres along;
    EntityId obstacle;
    Point obstacle_at;
    Tick until = 0;

    static constexpr std::string_view label = "closures";
    static constexpr auto fields() {
        using T = Closure;
        return field_list(field("lane", &T::lane).working(), field("along", &T::along).working(),
                          field("obstacle", &T::obstacle).working(), field("obstacle_at", &T::obstacle_at).working(),
                          field("until", &T::until).working());
    }
};

// One more takes the place of the oldest.
inline constexpr uint32_t max_closures = 1024;

// Drivers know of it from the next tick.
void add_closure(World& world, LaneSpot spot, EntityId obstacle);

// The lanes that lead to each lane. It is made only once somebody has to go backward.
class Feeders {
public:
    explicit Feeders(const World& world);

    std::span<const Index<Lane>> of(Index<Lane> lane) const {
        return std::span(feeders_).subspan(firsts_[lane.value], firsts_[lane.value + 1] - firsts_[lane.value]);
    }

private:
    std::vector<uint32_t> firsts_;
    std::vector<Index<Lane>> feeders_;
};

// Whether a car can back from one to the other, as it cannot to the roads beyond the map.
bool adjoins(const Map& map, Index<Lane> feeder, Index<Lane> lane);

class Closures {
public:
    // Part of the `lanes` system. It lifts the closures that no longer hold.
    void update(World& world);

    bool any() const { return !spots_.empty(); }
    // Whether the lane is closed, or every way on from it leads to one that is.
    bool is_blind(Index<Lane> lane) const { return any() && blind_[lane.value]; }
    // The same for a car that is on it, and may be past the closure.
    bool is_shut(const Map& map, LaneSpot spot) const;
    // Along the lane, to its next closure.
    std::optional<Metres> distance_ahead(LaneSpot spot) const;
    // The lane to back into, on the shortest way to one that is not blind, or off the map. None if there is no such
    // way.
    Index<Lane> way_back(const Map& map, LaneSpot spot) const;

private:
    void find_blind_lanes(const Map& map, const Feeders& feeders);
    void find_ways_back(const Map& map, const Feeders& feeders);
    bool has_way_on(const Map& map, Index<Lane> lane) const;
    // The closures on the lane, in order along it.
    std::span<const LaneSpot> on(Index<Lane> lane) const;

    std::vector<LaneSpot> by_row_;
    std::vector<LaneSpot> spots_;  // sorted
    std::vector<Index<Lane>> blind_lanes_;
    std::vector<bool> blind_;            // by lane
    std::vector<Index<Lane>> way_back_;  // by lane
};

}  // namespace borough
