#pragma once

// The line that a car follows between a parking place and its lane.

#include "sim/city/traffic/swept_path.hpp"

namespace borough {

// It is the line of the car's pivot, from the place to the lane. In reverse the car takes it from the far end.
class ParkingPath {
public:
    ParkingPath(const ParkingPlace& place, const Place& on_lane, const Chassis& chassis);

    struct Guidance {
        Metres left;  // to the end that the car is going to
        Ratio steering;
    };
    Guidance guide(const Place& car, Gear gear) const;

private:
    static constexpr int32_t pieces = 32;

    Chassis chassis_;
    std::array<Point, pieces + 1> points_;
    std::array<Angle, pieces + 1> facings_;
};

}  // namespace borough
