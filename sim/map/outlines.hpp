#pragma once

// The shapes of buildings, water, parks and squares. What stops bodies is in the table of walls.

#include "sim/state/fields.hpp"

namespace borough {

enum class Cover : uint8_t { building, water, park, square };
constexpr auto choices(Cover) { return names("building", "water", "park", "square"); }

struct RingPoint {
    Point at;

    static constexpr std::string_view label = "ring_points";
    static constexpr auto fields() { return field_list(field("at", &RingPoint::at)); }
};

// Anticlockwise round an outside, and clockwise round a hole.
struct Ring {
    Slice<RingPoint> points;  // at least three

    static constexpr std::string_view label = "rings";
    static constexpr auto fields() { return field_list(field("points", &Ring::points)); }
};

struct Outline {
    Slice<Ring> rings;  // at least one
    Cover cover = Cover::building;
    Metres height;
    Level level = 0;

    static constexpr std::string_view label = "outlines";
    static constexpr auto fields() {
        using T = Outline;
        return field_list(field("rings", &T::rings), field("cover", &T::cover),
                          field("height", &T::height).not_negative(), field("level", &T::level));
    }
};

}  // namespace borough
