#pragma once

// An extract's edge cuts buildings, lakes and coasts open. This closes them again.

#include "content/bake/geometry/shapes.hpp"

namespace borough::bake {

// The area within the pieces of an outline, with each loose end joined straight to the nearest other.
Shape closed_directly(const std::vector<Line>& pieces);

// The same within a box, where an end that is nearer to the box's edge is led there. Which side of the pieces is
// inside cannot be told from them, so the result may as well be the rest of the box.
Shape closed_at_edge(const std::vector<Line>& pieces, const Bounds& box);

}  // namespace borough::bake
