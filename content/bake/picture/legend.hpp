#pragma once

// The strip beneath a map with height, which says what its colours and lines mean.

#include "content/bake/picture/floor_plan.hpp"

namespace borough::bake {

// Both are in pixels.
int legend_height(int width);

void paint_legend(const FloorPlan& plan, std::optional<double> contour_interval, Canvas& canvas);

}  // namespace borough::bake
