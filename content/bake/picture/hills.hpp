#pragma once

// The lie of the land, as hill shading and contours.

#include "content/bake/picture/canvas.hpp"
#include "sim/map/map.hpp"

namespace borough::bake {

inline constexpr std::string_view contour_colour = "#9a6b3c";

// The least of 0.5, 1, 2, 5, 10, 20 and so on that divides the range into no more steps than that.
double round_interval(double range, int most_steps);

// Gives the interval between contours, or none if the land in view is level.
std::optional<double> paint_hills(const Map& map, Canvas& canvas);

}  // namespace borough::bake
