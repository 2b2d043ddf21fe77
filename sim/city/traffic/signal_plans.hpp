#pragma once

// What controllers need to know of the signals, worked out from the map's fixed-time plans. Times are whole seconds.

#include "sim/world/world.hpp"

namespace borough {

// A signal that the plan never lights together with this one. The intergreens run from the end of one's green to the
// start of the other's.
struct RivalSignal {
    uint32_t signal;
    int32_t intergreen_to;
    int32_t intergreen_from;
};

// One green of a fixed-time plan.
struct PlannedGreen {
    int64_t from;
    int64_t until;
};

struct SignalPlan {
    int32_t cycle = 1;
    int32_t green_from = 0;
    int32_t green = 0;
    int32_t amber = 0;
    int32_t min_green = 0;
    int32_t walking_time = 0;  // over its crossing, and 0 if it is for cars
    Slice<RivalSignal> rivals;

    bool is_for_people() const { return walking_time > 0; }
    // The last that starts at or before that second.
    PlannedGreen latest_green(int64_t second) const {
        const int64_t from = second - ((second - green_from) % cycle + cycle) % cycle;
        return {from, from + green};
    }
};

struct StopLine {
    Point at;
    Direction direction;
    Level level;
    Index<Signal> signal;
};

struct SignalPlans {
    explicit SignalPlans(const World& world);

    Rows<SignalPlan> plans;  // by signal
    Rows<RivalSignal> rivals;
    std::vector<Slice<Signal>> junctions;  // the signals of each that can be actuated
    Rows<StopLine> stop_lines;
    BoxIndex stop_line_index;
    std::vector<Index<Signal>> signal_of_walkway;  // far smaller than the walkways, which matters in a crowd
};

}  // namespace borough
