#pragma once

// Where people walk: a graph of straight strips, with the crossings and doors on it.

#include "sim/map/roads.hpp"
#include "sim/map/surface.hpp"

namespace borough {

struct WalkNode;

// A place where people cross a carriageway. Its walkways may be several; each names it.
struct Crossing {
    Point from;  // kerb to kerb
    Point to;
    Metres half_width = 1.5_m;
    Level level = 0;
    Index<Signal> signal;  // for people, and none where they look for a gap

    static constexpr std::string_view label = "crossings";
    static constexpr auto fields() {
        using T = Crossing;
        return field_list(field("from", &T::from), field("to", &T::to),
                          field("half_width", &T::half_width).range(0_m, 20_m), field("level", &T::level),
                          field("signal", &T::signal));
    }
};

// A straight strip, in one direction. No wall of its level comes within `half_width` of its centre line, and only
// a crossing or a shared street has carriageway within that reach. Props may stand in it.
struct Walkway {
    Index<WalkNode> from;
    Index<WalkNode> to;
    Index<Walkway> back;  // the same strip, the other way
    Direction direction;
    Metres length;
    Metres half_width = 1.5_m;
    Level level = 0;
    Surface surface = Surface::pavement;
    Index<Crossing> crossing;

    static constexpr std::string_view label = "walkways";
    static constexpr auto fields();
};

struct WalkNode {
    Point at;
    Slice<Walkway> out;    // from 1 to 255
    uint32_t network = 0;  // nodes that can reach each other have the same number, and 0 is the largest network

    static constexpr std::string_view label = "walk_nodes";
    static constexpr auto fields() {
        return field_list(field("at", &WalkNode::at), field("out", &WalkNode::out),
                          field("network", &WalkNode::network));
    }
};

constexpr auto Walkway::fields() {
    using T = Walkway;
    return field_list(field("from", &T::from).required(), field("to", &T::to).required(),
                      field("back", &T::back).required(), field("direction", &T::direction).range(-1_x, 1_x),
                      field("length", &T::length).range(0_m, 1000_m),
                      field("half_width", &T::half_width).range(0_m, 20_m), field("level", &T::level),
                      field("surface", &T::surface), field("crossing", &T::crossing));
}

// A way into a building. `at` is half a metre outside the wall, and a person can walk straight to it from the
// nearest point of its walkway, without meeting a wall or a carriageway.
struct Door {
    Point at;
    Index<Walkway> walkway;

    static constexpr std::string_view label = "doors";
    static constexpr auto fields() {
        return field_list(field("at", &Door::at), field("walkway", &Door::walkway).required());
    }
};

}  // namespace borough
