#include "content/bake/picture/canvas.hpp"

#include <array>
#include <cstdio>

#include "sim/map/map.hpp"

namespace borough::bake {

std::string svg_number(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.7g", std::round(value * 100) / 100 + 0.0);
    return text.data();
}

std::string xml_text(std::string_view text) {
    const bool sound = is_utf8(text);
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
            escaped += "&#" + std::to_string(c) + ";";
        } else if (const auto byte = static_cast<uint8_t>(c); byte >= ' ' && (sound || byte < 127)) {
            escaped += c;
        }
    }
    return escaped;
}

Canvas::Canvas(const Bounds& view, int width, int footer) : view_(view), pixel_((view.high.x - view.low.x) / width) {
    const Vec size = view_.high - view_.low;
    const std::string across = svg_number(size.x);
    const std::string down = svg_number(size.y + footer * pixel_);
    svg_ = R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + std::to_string(width) + "\" height=\"" +
           svg_number(std::ceil(size.y / pixel_) + footer) + "\" viewBox=\"0 0 " + across + " " + down +
           "\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n<rect width=\"" + across + "\" height=\"" + down +
           "\" fill=\"#e9e6d8\"/>\n";
}

void Canvas::trace(const Line& line) {
    if (!view_.grown(5).overlaps(Bounds::of(line))) return;
    for (const Vec& p : line)
        paths_.back() +=
            (&p == line.data() ? "M" : " ") + svg_number(p.x - view_.low.x) + " " + svg_number(view_.high.y - p.y);
}

void Canvas::trace_rings(const Shape& shape) {
    for (const Line& ring : shape) trace(closed(ring));
}

void Canvas::allow_break() {
    if (paths_.back().size() > 50000) paths_.emplace_back();
}

void Canvas::finish(std::string_view fill, std::string_view stroke, double metres, double pixels,
                    std::string_view more) {
    for (const std::string& path : paths_) {
        if (path.empty()) continue;
        svg_ += "<path fill=\"" + xml_text(fill) + "\" stroke=\"" + xml_text(stroke) + "\" stroke-width=\"" +
                std::to_string(std::max(metres, pixels * pixel_)) + "\" " + std::string(more) + " d=\"" + path +
                "\"/>\n";
    }
    paths_ = {""};
}

void Canvas::begin_clipped(const Shape& shape) {
    const std::string name = "clip" + std::to_string(++clips_);
    trace_rings(shape);
    svg_ += "<clipPath id=\"" + name + "\"><path d=\"" + paths_.back() + "\"/></clipPath>\n";
    svg_ += "<g clip-path=\"url(#" + name + ")\">\n";
    paths_ = {""};
}

void Canvas::begin_lettering(Vec at, double pixels, std::string_view attributes) {
    svg_ += "<g transform=\"translate(" + svg_number(at.x - view_.low.x) + " " + svg_number(view_.high.y - at.y) +
            ") scale(" + std::to_string(pixels * pixel_) + R"svg()" font-family="sans-serif" )svg" +
            std::string(attributes) + ">";
}

}  // namespace borough::bake
