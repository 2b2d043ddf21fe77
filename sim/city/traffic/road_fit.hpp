#pragma once

// Where long vehicles fit, and what they sweep on the way. It is worked out from the map alone, once there is one.

#include "sim/city/traffic/road_guide.hpp"
#include "sim/mechanics/movement/vehicle_walls.hpp"

namespace borough {

// Lengths go up in steps of 3 m. Class 0 is up to 6 m, and fits every lane.
inline constexpr uint32_t size_classes = 6;
uint32_t size_class_of(Metres half_length, Metres half_width);

// How far ahead of its centre the point is that a driver keeps on the lane. So a long one's nose swings out less.
constexpr Metres steering_lead(Metres half_length) {
    return clamp((half_length - 3_m) * 1.2_x, 0_m, half_length * 0.5_x);
}

// A box whose steering point is drawn along a line, with its pivot trailing behind.
class TrailingBox {
public:
    explicit TrailingBox(const Body& start);

    void draw_to(Point steering_point);
    Body& body() { return body_; }

private:
    Body body_;
    Metres lead_;
    Metres wheelbase_;
    Point pivot_;
};

// Another lane, on which a car could touch a long vehicle that is between those two places along its own.
struct SweptLane {
    Index<Lane> lane;
    Metres from;  // far below 0 for a street's lane, which must be kept empty beforehand
    Metres to;
};

// For one class of size.
class RoadFit {
public:
    RoadFit(const World& world, uint32_t size_class, bool takes_bus_lanes);

    // Each lane that it admits leads on to another, or lies beside one that does.
    bool admits(Index<Lane> lane) const { return admitted_[lane.value]; }
    // As Lane::circuit, by those lanes alone.
    uint32_t circuit_of(Index<Lane> lane) const { return circuits_[lane.value]; }
    std::span<const SweptLane> swept_from(Index<Lane> turn) const {
        return std::span(swept_).subspan(first_swept_[turn.value],
                                         first_swept_[turn.value + 1] - first_swept_[turn.value]);
    }
    const LaneLottery& streets() const { return streets_; }

private:
    std::vector<bool> admitted_;
    std::vector<uint32_t> circuits_;
    std::vector<uint32_t> first_swept_;
    std::vector<SweptLane> swept_;
    LaneLottery streets_;
};

class RoadFits {
public:
    // Null for a vehicle that fits everywhere. This makes it if need be, so it is for serial code.
    const RoadFit* of(const World& world, const Body& body, bool takes_bus_lanes);

private:
    std::array<std::optional<RoadFit>, size_classes * 2> made_;
};

// The lanes that one vehicle may use.
struct RoadAccess {
    const Map& map;
    const RoadFit* fit;
    bool takes_bus_lanes;

    bool admits(Index<Lane> lane) const {
        return (takes_bus_lanes || !map.lanes[lane].buses_only) && (fit == nullptr || fit->admits(lane));
    }
    // Whether each can be reached from `start` without leaving the map. It visits every one that can.
    std::vector<bool> lanes_ahead(Index<Lane> start) const;
    uint32_t circuit_of(Index<Lane> lane) const {
        return fit != nullptr ? fit->circuit_of(lane) : map.lanes[lane].circuit;
    }
};

}  // namespace borough
