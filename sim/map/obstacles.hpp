#pragma once

// What bodies run into.

#include "sim/state/fields.hpp"

namespace borough {

// A `rim` and a `drop` end a floor of a mesh, which lies to their left, and stop nothing that comes from behind.
// A rim has something solid beyond it, of the wall's height. A drop has a fall, and stops only those who mind it.
enum class WallKind : uint8_t { wall, rim, drop };
constexpr auto choices(WallKind) { return names("wall", "rim", "drop"); }

// A thin wall, solid from both sides: a side of a building, a fence, a shore or a parapet.
// With a radius and both ends at one place, it is the trunk of a prop.
struct Wall {
    Point from;
    Point to;
    Metres radius;
    Metres height = 3_m;  // 0 stops bodies but not sight or shots, as a shore does
    Level level = 0;
    WallKind kind = WallKind::wall;

    static constexpr std::string_view label = "walls";
    static constexpr auto fields() {
        using T = Wall;
        return field_list(field("from", &T::from), field("to", &T::to), field("radius", &T::radius).range(0_m, 2_m),
                          field("height", &T::height).not_negative(), field("level", &T::level),
                          field("kind", &T::kind));
    }
};

// The line across the mouth of a bridge or tunnel, or between two levels of a mesh. A body whose centre crosses it
// goes from one side's level to the other's.
struct Ramp {
    Point from;
    Point to;
    Level left_level = 0;
    Level right_level = 0;

    static constexpr std::string_view label = "ramps";
    static constexpr auto fields() {
        using T = Ramp;
        return field_list(field("from", &T::from), field("to", &T::to), field("left_level", &T::left_level),
                          field("right_level", &T::right_level));
    }
};

struct PropKind {
    Name name;
    Metres radius = 0.15_m;
    bool scented = true;  // dogs stop to sniff it

    static constexpr std::string_view label = "prop_kinds";
    static constexpr auto fields() {
        using T = PropKind;
        return field_list(field("name", &T::name), field("radius", &T::radius).range(0_m, 2_m),
                          field("scented", &T::scented));
    }
};

struct Prop {
    Point at;
    Level level = 0;
    Index<PropKind> kind;

    static constexpr std::string_view label = "props";
    static constexpr auto fields() {
        return field_list(field("at", &Prop::at), field("level", &Prop::level), field("kind", &Prop::kind).required());
    }
};

// The opening that a gate closes. No wall stands in it.
struct Gateway {
    Name name;
    Point from;
    Point to;
    Level level = 0;

    static constexpr std::string_view label = "gateways";
    static constexpr auto fields() {
        using T = Gateway;
        return field_list(field("name", &T::name), field("from", &T::from), field("to", &T::to),
                          field("level", &T::level));
    }
};

}  // namespace borough
