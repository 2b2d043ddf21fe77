#pragma once

// Areas and their unions, differences and margins, to the millimetre.

#include <map>

#include "content/bake/geometry/grid.hpp"
#include "content/bake/geometry/polyline.hpp"
#include "sim/core/function_ref.hpp"

namespace borough::bake {

// Rings that are anticlockwise round an outside and clockwise round a hole. Shapes that are appended to each other
// stand for their union.
using Shape = std::vector<Line>;

enum class Corners : uint8_t { round, sharp };

// From rings of any winding, which may cross themselves.
Shape shape_of(const Line& outside, const std::vector<Line>& holes = {});
// What lies within an odd number of the rings.
Shape within_odd_rings(const std::vector<Line>& rings);
void append(Shape& shape, const Shape& more);
Shape united(const Shape& a, const Shape& b = {});
Shape without(const Shape& a, const Shape& b);
Shape overlap(const Shape& a, const Shape& b);
// A negative margin shrinks it, and needs a shape that is united.
Shape grown(const Shape& shape, double margin, Corners corners = Corners::round);
// All within `reach` of a line, its ends included.
Shape stroked(const Line& line, double reach, Corners corners = Corners::round);
// Leaves out points that are nearly in line.
Shape tidied(const Shape& shape, double tolerance);
// Each outside with its holes.
std::vector<Shape> pieces(const Shape& shape);
std::vector<Line> outside(const Line& line, const Shape& shape);
std::vector<Line> inside(const Line& line, const Shape& shape);
// Quick, and leaves edges of no area along the box.
Line cropped(const Line& ring, const Bounds& box);
bool contains(const Shape& shape, Vec p);
Bounds bounds_of(const Shape& shape);

// Calls visit(from, to) for parts of its edge, which have the shape on their right.
void for_each_edge_part(const Shape& shape, double longest, FunctionRef<void(Vec, Vec)> visit);

// Shapes on levels, found by place.
class Layer {
public:
    void add(Shape shape, Level level);
    // All that lies in the box, cropped to it.
    Shape gather(const Bounds& box, Level level) const;
    bool contains(Vec p, Level level) const;
    const std::map<Level, Bounds>& extents() const { return extents_; }

private:
    std::vector<Shape> shapes_;
    std::vector<Bounds> bounds_;
    std::map<Level, Bounds> extents_;
    SpatialGrid grid_{32};
};

// Squares of a fixed lattice that cover `area`, cut to it.
std::vector<Bounds> tiles_over(const Bounds& area, double size);

}  // namespace borough::bake
