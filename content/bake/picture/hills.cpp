#include "content/bake/picture/hills.hpp"

#include "content/bake/geometry/parallel.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

// Along the longer side of the view. This bounds the size of the picture, however many triangles the land has.
constexpr double hill_samples = 360;
constexpr int most_contours = 60;
constexpr int contours_to_an_index = 5;  // which is bolder, and has a label
constexpr int shade_coats = 6;
constexpr double shade_step = 0.11;

// Values at the corners of a square lattice.
struct Raster {
    Vec origin;
    double spacing = 1;
    int columns = 0;
    int rows = 0;
    std::vector<double> values;

    int index(int column, int row) const { return row * columns + column; }
    Vec place(int at) const { return origin + Vec{1.0 * (at % columns), std::floor(1.0 * at / columns)} * spacing; }
    double operator[](int at) const { return values[static_cast<size_t>(at)]; }
    bool is_on_border(int at) const {
        return at < columns || at >= (rows - 1) * columns || at % columns == 0 || at % columns == columns - 1;
    }
};

// Its border lies outside the view.
Raster sample_land(const Map& map, const Bounds& view) {
    const Vec size = view.high - view.low;
    Raster land;
    land.spacing = std::max(size.x, size.y) / hill_samples;
    land.origin = view.grown(2 * land.spacing).low;
    land.columns = static_cast<int>(size.x / land.spacing) + 6;
    land.rows = static_cast<int>(size.y / land.spacing) + 6;
    const auto sample = [&](size_t i) {
        return elevation_at(map, map.bounds().nearest(to_point(land.place(static_cast<int>(i)))), 0);
    };
    const auto count = static_cast<size_t>(land.columns) * static_cast<size_t>(land.rows);
    for (const Metres elevation : made_in_parallel(count, sample)) {
        // The land has holes where meshes are sunk into it.
        const bool is_in_a_hole = elevation == map.bottom() && !land.values.empty();
        land.values.push_back(is_in_a_hole ? land.values.back() : to_double(elevation));
    }
    return land;
}

// How much darker than level ground each place is, in light from the north-west.
Raster shade_of(const Raster& land) {
    Raster shade = land;
    for (int at = 0; at < land.columns * land.rows; ++at) {
        if (land.is_on_border(at)) continue;
        const Vec rise =
            Vec{land[at + 1] - land[at - 1], land[at + land.columns] - land[at - land.columns]} * (0.5 / land.spacing);
        shade.values[static_cast<size_t>(at)] = 1 - (1 + dot(rise, unit({1, -1}))) / std::sqrt(1 + dot(rise, rise));
    }
    return shade;
}

// Rings round where the values exceed the threshold, by marching squares. The border counts as beneath it.
Shape isolines(const Raster& raster, double threshold, double tolerance) {
    using LatticeEdge = std::pair<int, int>;  // the corner that is above, and the one that is not
    const auto is_above = [&](int at) { return raster[at] > threshold && !raster.is_on_border(at); };
    std::map<LatticeEdge, LatticeEdge> next;
    for (int row = 0; row + 1 < raster.rows; ++row) {
        for (int column = 0; column + 1 < raster.columns; ++column) {
            const int first = raster.index(column, row);
            const std::array square{first, first + 1, first + 1 + raster.columns, first + raster.columns};
            const auto corner = [&](size_t i) { return square[i % 4]; };
            for (size_t in = 0; in < 4; ++in) {
                if (!is_above(corner(in)) || is_above(corner(in + 1))) continue;
                size_t out = in + 1;
                while (!is_above(corner(out + 1))) ++out;
                next[{corner(in), corner(in + 1)}] = {corner(out + 1), corner(out)};
            }
        }
    }
    Shape rings;
    while (!next.empty()) {
        Line ring;
        for (auto step = next.extract(next.begin()); step; step = next.extract(step.mapped())) {
            const auto [above, beneath] = step.key();
            const double share =
                raster.is_on_border(beneath) ? 1 : (raster[above] - threshold) / (raster[above] - raster[beneath]);
            ring.push_back(mix(raster.place(above), raster.place(beneath), share));
        }
        if (ring.size() > 6) rings.push_back(simplified(ring, tolerance));
    }
    return rings;
}

void paint_shading(const Raster& land, Canvas& canvas) {
    Raster shade = shade_of(land);
    for (const char* colour : {"#28303c", "#ffffff"}) {
        for (int coat = 0; coat < shade_coats; ++coat) {
            canvas.trace_rings(isolines(shade, (coat + 0.5) * shade_step, canvas.pixel()));
            canvas.finish(colour, "none", 0, 0, R"(class="shading" fill-opacity="0.07")");
        }
        for (double& value : shade.values) value = -value;
    }
}

void label_contour(const Shape& rings, double elevation, Canvas& canvas) {
    constexpr double label_spacing = 600;  // pixels
    const Bounds room = canvas.view().grown(-20 * canvas.pixel());
    for (const Line& ring : rings) {
        const Polyline line(ring);
        const auto labels = std::lround(line.length() / canvas.pixel() / label_spacing);
        for (long i = 0; i < labels; ++i) {
            const Vec at = line.at((static_cast<double>(i) + 0.3) * line.length() / static_cast<double>(labels));
            if (!room.contains(at)) continue;
            canvas.begin_lettering(at, 1, R"(font-size="11" text-anchor="middle")");
            for (const char* style : {R"(stroke="#fff" stroke-width="3")", R"(fill="#6b4420")"})
                canvas.write(std::string(R"(<text y="4" )") + style + ">" + svg_number(elevation) + "</text>");
            canvas.end_group();
        }
    }
}

}  // namespace

double round_interval(double range, int most_steps) {
    static constexpr std::array growth{2.0, 2.0, 2.5};
    double interval = 0.5;
    for (size_t i = 0; interval * most_steps < range; ++i) interval *= growth[i % 3];
    return interval;
}

std::optional<double> paint_hills(const Map& map, Canvas& canvas) {
    const Raster land = sample_land(map, canvas.view());
    const auto [lowest, highest] = std::ranges::minmax(land.values);
    if (highest - lowest < 0.5) return std::nullopt;
    paint_shading(land, canvas);
    const double interval = round_interval(highest - lowest, most_contours);
    for (auto step = static_cast<int>(std::ceil(lowest / interval)); step * interval < highest; ++step) {
        const Shape rings = isolines(land, step * interval, canvas.pixel() / 2);
        const bool is_index = step % contours_to_an_index == 0;
        canvas.trace_rings(rings);
        canvas.finish("none", contour_colour, 0, is_index ? 1.2 : 0.5, R"(class="contour" stroke-opacity="0.8")");
        if (is_index) label_contour(rings, step * interval, canvas);
    }
    return interval;
}

}  // namespace borough::bake
