#pragma once

// A way from one arm of a junction to another, before lanes are chosen.

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

struct Movement {
    Arm from;
    Arm to;
    std::vector<Arm> through;  // inner roads, each by the end that it is entered at
    double angle = 0;          // positive away from the kerb, and pi for a turn back
    bool smooth = false;       // it needs no swinging out
    bool used = false;
    double from_setback = 0;  // behind the mouths, for trying what more room would do
    double to_setback = 0;
};

// Nothing if it would have to swing out and may not.
std::optional<Line> turn_curve(const RoadPlan& plan, const Movement& movement, int from_lane, int to_lane,
                               bool may_swing);
bool is_smooth(const RoadPlan& plan, const Movement& movement);

// The movement with the least setbacks that make it smooth. Only one that is used may take up the whole of a road.
std::optional<Movement> with_room(const RoadPlan& plan, Movement movement);

}  // namespace borough::bake
