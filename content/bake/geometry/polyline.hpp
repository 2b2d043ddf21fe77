#pragma once

// Lines that are measured along their length.

#include "content/bake/plane.hpp"

namespace borough::bake {

struct LinePose {
    Vec at;
    Vec direction;
};

struct Projection {
    double along = 0;
    double gap = HUGE_VAL;
};

class Polyline {
public:
    Polyline() = default;
    // Needs at least one point.
    explicit Polyline(const Line& points);

    const Line& points() const { return points_; }
    double length() const { return along_.back(); }
    // It goes straight on beyond its ends.
    Vec at(double along) const;
    // Turns gradually through a corner, so that lines beside the course have no kinks.
    Vec direction(double along) const { return unit(at(along + 1) - at(along - 1)); }
    Vec beside(double along, double left) const { return at(along) + left_of(direction(along)) * left; }
    // From `from` to `to`, in either order. Left is the course's own.
    Line part(double from, double to, double left = 0) const;
    // A ring that reaches so far to either side.
    Line ribbon(double from, double to, double left, double right) const;
    // Evenly spaced, at most `step` apart, with both ends.
    Line samples(double step) const;
    Projection project(Vec p) const;

private:
    Line points_;
    std::vector<double> along_;
};

double length(const Line& line);
// Positive if the ring is anticlockwise.
double signed_area(const Line& ring);
Line closed(Line ring);
// Leaves out points that are within `tolerance` of what remains.
Line simplified(const Line& line, double tolerance);
// The parts of a line that lie in a box.
std::vector<Line> clipped(const Line& line, const Bounds& box);

}  // namespace borough::bake
