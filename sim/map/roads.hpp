#pragma once

// Where cars go: lanes, the junctions between them, and their signals.

#include "sim/state/fields.hpp"

namespace borough {

struct Lane;
struct Junction;

// One light of a fixed-time plan. It is a function of the time alone, so clients work it out for themselves.
struct Signal {
    Point at;
    Level level = 0;
    Seconds cycle = 60_s;
    Seconds green_from;  // into the cycle
    Seconds green;
    Seconds amber;  // follows the green

    static constexpr std::string_view label = "signals";
    static constexpr auto fields() {
        using T = Signal;
        return field_list(field("at", &T::at), field("level", &T::level), field("cycle", &T::cycle).range(1_s, 600_s),
                          field("green_from", &T::green_from).range(0_s, 600_s),
                          field("green", &T::green).range(0_s, 600_s), field("amber", &T::amber).range(0_s, 600_s));
    }
};

struct LanePoint {
    Point at;
    Metres along;     // from the lane's start
    Level level = 0;  // of the stretch that starts here

    static constexpr std::string_view label = "lane_points";
    static constexpr auto fields() {
        using T = LanePoint;
        return field_list(field("at", &T::at), field("along", &T::along).not_negative(), field("level", &T::level));
    }
};

struct LaneLink {
    Index<Lane> lane;

    static constexpr std::string_view label = "lane_links";
    static constexpr auto fields();
};

// Where a turn crosses or merges with another turn of the same junction. Turns that leave one lane have none.
struct Conflict {
    Index<Lane> other;
    Metres along;
    Metres other_along;
    bool gives_way = false;  // to the other
    Metres enter;  // between these two, the centre of a car on this turn is near enough to touch one on the other
    Metres leave;

    static constexpr std::string_view label = "conflicts";
    static constexpr auto fields();
};

// Follows a car through the turn restrictions that span several junctions. The car remembers one step as its progress.
// At a turn, the turn's step for that progress applies, or else its step for none, or else the progress is forgotten.
struct RestrictionStep {
    Index<RestrictionStep> before;
    Index<RestrictionStep> after;
    bool forbidden = false;

    static constexpr std::string_view label = "restriction_steps";
    static constexpr auto fields();
};

enum class Turn : uint8_t { none, straight, left, right, back };
constexpr auto choices(Turn) { return names("none", "straight", "left", "right", "back"); }

// Of a lane to which a car cannot come back without leaving the map.
inline constexpr uint32_t no_circuit = UINT32_MAX;

// A line that cars follow. A street's lane ends at a stop line; a turn is a lane that leads through a junction.
struct Lane {
    Slice<LanePoint> points;  // at least two
    Metres length;
    Metres width = 3.25_m;
    Speed speed_limit = 13.89_mps;
    Slice<LaneLink> next;  // never empty, and every lane can be reached from every other of the same network
    uint32_t network = 0;
    // Lanes that can be reached from each other without leaving the map have the same number.
    uint32_t circuit = 0;
    // One lane stands for all roads beyond the map, and no car is ever on it. It is the last `next` of each exit, and
    // its own are the entrances. It lies on top of another lane, so that it adds nothing to a drawing.
    bool outside = false;
    Index<Lane> left;  // beside this one, in the same direction
    Index<Lane> right;
    Turn turn = Turn::none;  // this and the rest are for turns
    Index<Junction> junction;
    Index<Signal> signal;  // that lets cars into this turn
    Slice<Conflict> conflicts;
    Slice<RestrictionStep> restrictions;
    bool stop_sign = false;  // cars come to a halt before they take this turn
    bool buses_only =
        false;  // a bus lane, or a turn into or out of one. Cars have their own ways through every junction

    static constexpr std::string_view label = "lanes";
    static constexpr auto fields();
};

struct Junction {
    Point at;
    Level level = 0;
    Slice<Lane> turns;

    static constexpr std::string_view label = "junctions";
    static constexpr auto fields() {
        return field_list(field("at", &Junction::at), field("level", &Junction::level),
                          field("turns", &Junction::turns));
    }
};

constexpr auto LaneLink::fields() { return field_list(field("lane", &LaneLink::lane).required()); }

constexpr auto Conflict::fields() {
    using T = Conflict;
    return field_list(field("other", &T::other).required(), field("along", &T::along).not_negative(),
                      field("other_along", &T::other_along).not_negative(), field("gives_way", &T::gives_way),
                      field("enter", &T::enter).not_negative(), field("leave", &T::leave).not_negative());
}

constexpr auto RestrictionStep::fields() {
    using T = RestrictionStep;
    return field_list(field("before", &T::before), field("after", &T::after), field("forbidden", &T::forbidden));
}

constexpr auto Lane::fields() {
    using T = Lane;
    return field_list(
        field("points", &T::points), field("length", &T::length).not_negative(),
        field("width", &T::width).range(1_m, 10_m), field("speed_limit", &T::speed_limit).range(1_mps, 45_mps),
        field("next", &T::next), field("network", &T::network), field("left", &T::left), field("right", &T::right),
        field("turn", &T::turn), field("junction", &T::junction), field("signal", &T::signal),
        field("conflicts", &T::conflicts), field("restrictions", &T::restrictions), field("stop_sign", &T::stop_sign),
        field("circuit", &T::circuit), field("outside", &T::outside), field("buses_only", &T::buses_only));
}

enum class Light : uint8_t { red, green, amber };

struct SignalState {
    Light light;
    Seconds left;  // until it changes
};

SignalState signal_state(const Signal& signal, Tick tick, uint32_t tick_rate);

}  // namespace borough
