#pragma once

// Writing SVG in the map's metres. Lines are traced, and then painted together.

#include <string>

#include "content/bake/geometry/shapes.hpp"

namespace borough::bake {

std::string svg_number(double value);
std::string xml_text(std::string_view text);

class Canvas {
public:
    // Both sizes are in pixels. The footer is a strip beneath the view.
    Canvas(const Bounds& view, int width, int footer);

    const Bounds& view() const { return view_; }
    // In metres.
    double pixel() const { return pixel_; }

    void trace(const Line& line);
    void trace(Point a, Point b) { trace({to_vec(a), to_vec(b)}); }
    void trace_rings(const Shape& shape);
    // Viewers limit the length of an attribute.
    void allow_break();
    // Paints what has been traced. No line is thinner than `pixels`.
    void finish(std::string_view fill, std::string_view stroke, double metres, double pixels,
                std::string_view more = "");

    // Opens a group that shows only within the shape.
    void begin_clipped(const Shape& shape);
    // Opens a group whose unit is so many pixels, with its origin at the place and y downward.
    void begin_lettering(Vec at, double pixels, std::string_view attributes);
    void end_group() { svg_ += "</g>\n"; }
    void write(std::string_view markup) { svg_ += markup; }

    std::string whole() const { return svg_ + "</svg>\n"; }

private:
    Bounds view_;
    double pixel_;
    std::string svg_;
    std::vector<std::string> paths_{""};
    int clips_ = 0;
};

}  // namespace borough::bake
