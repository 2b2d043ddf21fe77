#pragma once

// Where cars park and buses stop.

#include "sim/map/roads.hpp"

namespace borough {

// The longest and widest that a parking place holds.
inline constexpr Metres parking_half_length = 2.8_m;
inline constexpr Metres parking_half_width = 1.05_m;

// A car backs in from the lane, and drives out forward. Places are in order of lane, and then along it.
struct ParkingPlace {
    Point at;
    Level level = 0;
    Angle facing;
    Index<Lane> lane;
    Metres along;  // where the car stands before it backs in

    static constexpr std::string_view label = "parking_places";
    static constexpr auto fields() {
        using T = ParkingPlace;
        return field_list(field("at", &T::at), field("level", &T::level), field("facing", &T::facing),
                          field("lane", &T::lane).required(), field("along", &T::along).not_negative());
    }
};

struct BusStop {
    Name name;
    Point at;  // where people wait
    Level level = 0;
    Index<Lane> lane;
    Metres along;

    static constexpr std::string_view label = "bus_stops";
    static constexpr auto fields() {
        using T = BusStop;
        return field_list(field("name", &T::name), field("at", &T::at), field("level", &T::level),
                          field("lane", &T::lane).required(), field("along", &T::along).not_negative());
    }
};

struct BusCall {
    Index<BusStop> stop;

    static constexpr std::string_view label = "bus_calls";
    static constexpr auto fields() { return field_list(field("stop", &BusCall::stop).required()); }
};

inline constexpr uint32_t max_line_calls = 250;

struct BusLine {
    Name name;
    Slice<BusCall> calls;  // in order; at least two
    uint16_t buses = 0;    // of its own, which go round and round
    Name prefab;           // of those; empty for the built-in bus

    static constexpr std::string_view label = "bus_lines";
    static constexpr auto fields() {
        using T = BusLine;
        return field_list(field("name", &T::name), field("calls", &T::calls),
                          field("buses", &T::buses).range(0U, max_line_calls), field("prefab", &T::prefab));
    }
};

}  // namespace borough
