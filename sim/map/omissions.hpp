#pragma once

// What the source had and the map has not.

#include "sim/state/fields.hpp"

namespace borough {

// How many things of the source were left out for one reason.
struct Skipped {
    Name reason;
    uint32_t count = 0;

    static constexpr std::string_view label = "skipped";
    static constexpr auto fields() {
        return field_list(field("reason", &Skipped::reason), field("count", &Skipped::count));
    }
};

struct OmissionPoint {
    Point at;

    static constexpr std::string_view label = "omission_points";
    static constexpr auto fields() { return field_list(field("at", &OmissionPoint::at)); }
};

// A stretch of street or path that was left out, or that has no lanes.
struct Omission {
    Name reason;
    int64_t way = 0;  // its id in OpenStreetMap, or 0
    Metres length;
    Slice<OmissionPoint> points;

    static constexpr std::string_view label = "omissions";
    static constexpr auto fields() {
        using T = Omission;
        return field_list(field("reason", &T::reason), field("way", &T::way),
                          field("length", &T::length).not_negative(), field("points", &T::points));
    }
};

}  // namespace borough
