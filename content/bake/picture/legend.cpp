#include "content/bake/picture/legend.hpp"

#include "content/bake/picture/hills.hpp"

namespace borough::bake {
namespace {

// In the legend's own units, which are pixels unless the picture is too narrow for that.
constexpr double legend_across = 900;
constexpr double legend_down = 64;
constexpr double swatch_width = 44;

double legend_scale(double width) { return std::min(1.0, width / legend_across); }

std::string svg_rect(Vec corner, Vec size, std::string_view colour) {
    return "<rect x=\"" + svg_number(corner.x) + "\" y=\"" + svg_number(corner.y) + "\" width=\"" + svg_number(size.x) +
           "\" height=\"" + svg_number(size.y) + "\" fill=\"" + std::string(colour) + "\"/>";
}

std::string svg_words(Vec at, const std::string& words) {
    return "<text x=\"" + svg_number(at.x) + "\" y=\"" + svg_number(at.y) + "\">" + words + "</text>";
}

}  // namespace

int legend_height(int width) { return static_cast<int>(std::ceil(legend_down * legend_scale(width))); }

void paint_legend(const FloorPlan& plan, std::optional<double> contour_interval, Canvas& canvas) {
    const double width = (canvas.view().high.x - canvas.view().low.x) / canvas.pixel();
    const double scale = legend_scale(width);
    canvas.begin_lettering(canvas.view().low, scale, R"(class="legend" font-size="13" fill="#222")");
    canvas.write(svg_rect({}, {width / scale, 2 * legend_down}, "#ffffff"));

    double left = 12;
    const auto add_key = [&](std::string_view colour, double thickness, const std::string& words) {
        canvas.write(svg_rect({left, 16 - thickness / 2}, {22, thickness}, colour) + svg_words({left + 28, 20}, words));
        left += 44 + 7 * static_cast<double>(words.size());
    };
    if (contour_interval) add_key(contour_colour, 1.5, "contours every " + svg_number(*contour_interval) + " m");
    if (std::ranges::any_of(plan.levels, [](const auto& level) { return !level.second.tints.empty(); })) {
        add_key(rim_colour, 2, "rim (a wall)");
        add_key(drop_colour, 2, "drop (a fall)");
        add_key(cut_off_colour, 12, "out of reach");
    }
    add_key(seam_colour, 2, "seam between levels");

    for (int band = 0; band < plan.scale.bands; ++band) {
        const Vec corner{12 + band * swatch_width, 32};
        canvas.write(svg_rect(corner, {swatch_width, 22}, plan.scale.colour(band)));
        canvas.write(svg_words(corner + Vec{3, 16}, svg_number(plan.scale.bottom_of(band))));
    }
    if (plan.scale.bands > 0)
        canvas.write(svg_words({20 + plan.scale.bands * swatch_width, 48}, "elevation of floors, in metres"));
    canvas.end_group();
}

}  // namespace borough::bake
