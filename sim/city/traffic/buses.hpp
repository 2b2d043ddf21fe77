#pragma once

// Vehicles that run lines, and call at their stops.

#include "sim/map/kerbside.hpp"
#include "sim/world/registry.hpp"

namespace borough {

struct Bus {
    Index<BusLine> line;
    uint8_t call = 0;         // that it is going to, or is at
    bool keeps_line = false;  // it is the line's own; any other takes a new line at the end of one
    Tick arrived_at = 0;      // 0 while it is on its way
    Tick until = 0;           // it leaves this call out, or next looks for a line

    static constexpr std::string_view label = "bus";
    static constexpr auto fields() {
        using T = Bus;
        return field_list(field("line", &T::line).working(), field("call", &T::call).working(),
                          field("keeps_line", &T::keeps_line).working(), field("arrived_at", &T::arrived_at).working(),
                          field("until", &T::until).working());
    }
};

struct BusCalled {
    Name line;
    Name stop;

    static constexpr std::string_view label = "bus_stop";
    static constexpr auto fields() {
        return field_list(field("line", &BusCalled::line), field("stop", &BusCalled::stop));
    }
};

// The component, the lines' own buses, and the `buses` system.
void register_buses(Registry& registry);

}  // namespace borough
