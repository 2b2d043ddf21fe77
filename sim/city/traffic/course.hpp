#pragma once

// Where a car is on its route, and the line that it is about to drive.

#include "sim/city/traffic/car.hpp"

namespace borough {

// Puts the driver on a lane with no route, or off the road if the spot has no lane.
void join_lane(Driver& driver, const Map& map, LaneSpot spot);

// Fills the window with lanes that follow, so that a car with no plan has somewhere to go.
void extend_route(Car& car, const Streets& streets);

// Where the car will be, and how far through a turn restriction, when it comes to that entry of its route.
inline Index<Lane> lane_before(const Driver& driver, uint32_t entry) {
    return entry == 0 ? driver.lane : driver.route[entry - 1];
}
Index<RestrictionStep> progress_before(const Driver& driver, uint32_t entry, const Map& map);

// Drops the route from that entry on, puts `lane` there, and asks for a new plan. If the car may not take that turn
// and may take another, it gets the other.
void divert(Car& car, uint32_t entry, Index<Lane> lane, const Streets& streets);

// Measures the car's place on its lane, going on to the next lanes as it passes their starts. Gives how far it is to
// the left of the lane, or nothing if it is no longer near it.
std::optional<Metres> track_lane(Car& car, const Streets& streets);

// The lanes ahead as straight legs. Distances are along them, from the car's centre.
class Course {
public:
    // `side` is from track_lane().
    Course(const Car& car, Metres side, Metres horizon, const Streets& streets);

    struct Leg {
        Point from;
        Direction direction;
        Metres start;
        Metres length;
        Level level;
    };
    struct Bearing {
        Metres ahead;
        Metres side;  // to the left of the lanes
        Direction direction;
    };

    // The most that the bends and speed limits ahead allow.
    Acceleration allowed() const { return allowed_; }
    Ratio steering(const Car& car) const;
    // For as far as the car steers by.
    bool is_straight() const { return dot(legs_[0].direction, leg_at(look_ahead_ * 2).direction) > 0.99_x; }
    Direction direction_now() const { return legs_[0].direction; }
    Metres side_now() const { return side_; }
    // How far to the left of the lanes the car will be by then.
    Metres side_at(Metres ahead) const;
    Point point_at(Metres ahead, Metres side) const;
    // Where the car's front corner on the left (1) or right (-1) will be. In a bend it swings wide of the lanes.
    Point front_corner_at(const Car& car, Metres ahead, int32_t side) const;
    Level level_at(Metres ahead) const { return leg_at(ahead).level; }
    Box box_up_to(Metres ahead, Metres margin) const;
    // By the nearest leg. Nothing if the point is further than `reach` from all of them.
    std::optional<Bearing> bearing_of(Point point, Metres reach) const;

private:
    static constexpr uint32_t most_legs = 40;

    void add_lane(const Car& car, const Lane& lane, Metres start, Metres horizon, const Streets& streets);
    const Leg& leg_at(Metres ahead) const;

    std::array<Leg, most_legs> legs_;
    uint32_t count_ = 0;
    Acceleration allowed_;
    Metres side_;
    Metres wanted_side_;
    Metres look_ahead_;
    Metres side_step_;
};

}  // namespace borough
