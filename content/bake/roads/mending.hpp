#pragma once

// Cars must not meet outside a junction. These steps change the plan where they would.

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

// Narrows the lanes, or else takes one away. False if there is nothing to take.
bool make_narrower(Street& street);

// Moves two roads that overlap side by side away from each other. False if they cannot be parted that way.
bool part_roads(RoadPlan& plan, uint32_t first, uint32_t second);

// Has the nearer junction of the road take in the stretch from `first` to `last`, if that is not far. Gives its arm.
std::optional<Arm> set_mouth_back(RoadPlan& plan, uint32_t road, double first, double last);

// Whether cars on the two could touch.
bool comes_near(const Line& line, const Segment& segment);

// For each turn that runs into a lane or into another junction, enlarges the junction or else bars the turn.
// False if there is no such turn.
bool mend_straying_turns(RoadPlan& plan, const Segments& lanes, bool may_enlarge);

}  // namespace borough::bake
