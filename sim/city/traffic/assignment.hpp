#pragma once

// A car's task, as its driver needs it.

#include "sim/map/roads.hpp"

namespace borough {

struct Assignment {
    Tick of_task = 0;  // when the task was given
    Index<Lane> lane;  // where to stop; with none, it stops as soon as it is out of a junction
    Metres along;
    Speed speed;          // 0 leaves it to the speed limits
    bool urgent = false;  // it speeds, and runs red lights with care
    bool halts = false;   // it is near enough already
    Tick aim_at = 0;      // when it next looks for where to stop
    Tick left_at = 0;     // when a player was last at the wheel, or it was wrecked; else 0

    static constexpr std::string_view label = "assignment";
    static constexpr auto fields() {
        using T = Assignment;
        return field_list(field("of_task", &T::of_task).working(), field("lane", &T::lane).working(),
                          field("along", &T::along).working(), field("speed", &T::speed).working(),
                          field("urgent", &T::urgent).working(), field("halts", &T::halts).working(),
                          field("aim_at", &T::aim_at).working(), field("left_at", &T::left_at).working());
    }
};

}  // namespace borough
