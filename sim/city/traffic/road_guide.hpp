#pragma once

// What drivers need to know of the lanes, worked out from the map alone.

#include "sim/mechanics/placing.hpp"

namespace borough {

// The straight piece of lane that starts at a lane point.
struct Stretch {
    Direction direction;
    Quantity<-1, 0> bend;  // the curvature at that point
};

struct LaneSpot {
    Index<Lane> lane;
    Metres along;
};

// A car that is left further than this from any lane stays parked.
inline constexpr Metres lane_reach = 3_m;

inline bool is_turn(const Lane& lane) { return lane.turn != Turn::none; }

inline bool is_exit(const Map& map, const Lane& lane) {
    return map.lanes[map.lane_links[lane.next].back().lane].outside;
}

inline bool leads_to(const Map& map, Index<Lane> from, Index<Lane> to) {
    for (const LaneLink& link : map.lane_links[map.lanes[from].next]) {
        if (link.lane == to) return true;
    }
    return false;
}

// A turn's own limit is that of its tightest bend. Drivers judge bends for themselves, so they go by the street beyond.
inline Speed limit_on(const Map& map, const Lane& lane) {
    return is_turn(lane) ? map.lanes[map.lane_links[lane.next.first].lane].speed_limit : lane.speed_limit;
}

// What entering the lane does to a car's progress through the turn restrictions.
inline RestrictionStep restriction_on(const Map& map, const Lane& lane, Index<RestrictionStep> progress) {
    RestrictionStep found{.after = is_turn(lane) ? Index<RestrictionStep>{} : progress};
    for (const RestrictionStep& step : map.restriction_steps[lane.restrictions]) {
        if (step.before == progress) return step;
        if (!step.before) found = step;
    }
    return found;
}

// The row of lane_points that starts the stretch which holds that place.
uint32_t stretch_at(const Map& map, const Lane& lane, Metres along);

// By length, and with a liking for faster ones.
int64_t weight_of_street(const Lane& lane);

// Lanes to draw from, each with its own chance.
struct LaneLottery {
    std::vector<Index<Lane>> lanes;
    std::vector<int64_t> weight_up_to;

    void add(Index<Lane> lane, int64_t weight);
    // None if it is empty.
    Index<Lane> draw(Random& random) const;
};

class RoadGuide {
public:
    explicit RoadGuide(const World& world);

    const Stretch& stretch(uint32_t lane_point) const { return stretches_[lane_point]; }
    // With no other traffic, and the mean wait at its signal.
    uint32_t travel_ms(Index<Lane> lane) const { return travel_ms_[lane.value]; }
    Point end_of(Index<Lane> lane) const { return ends_[lane.value]; }
    void prefetch_lane(Index<Lane> lane) const {
        prefetch(&travel_ms_[lane.value]);
        prefetch(&ends_[lane.value]);
    }
    Place place_at(const Map& map, LaneSpot spot) const;

    // The lanes of streets that are worth driving on, which leaves out scraps that join nothing.
    std::span<const Index<Lane>> streets() const { return streets_.lanes; }
    // One of them, by weight. None if there are none.
    Index<Lane> draw_street(Random& random) const { return streets_.draw(random); }

    // None if the map has no exits.
    Index<Lane> outside() const { return outside_; }
    Index<Lane> draw_entrance(Random& random) const { return entrances_.draw(random); }
    // The longest circuit from which the lane can be reached without leaving the map.
    uint32_t fed_by(Index<Lane> lane) const { return outside_ ? fed_by_[lane.value] : no_circuit; }

    // The nearest within reach, with a liking for lanes that run the way the car faces. It scans every lane.
    LaneSpot nearest(const Map& map, const Place& place, Metres reach) const;

private:
    void measure_bends(const Map& map);
    void list_streets(const Map& map);
    void list_entrances(const Map& map);
    void follow_circuits(const Map& map);

    std::vector<Stretch> stretches_;
    std::vector<uint32_t> travel_ms_;
    std::vector<Point> ends_;
    LaneLottery streets_;
    Index<Lane> outside_;
    LaneLottery entrances_;
    std::vector<uint32_t> fed_by_;
};

}  // namespace borough
