#include "content/bake/geometry/shapes.hpp"

#include <polyclipping/clipper.hpp>

namespace borough::bake {
namespace {

namespace clip = ClipperLib;

constexpr double clip_units = 1024;  // to the metre

clip::Path to_path(const Line& line) {
    clip::Path path;
    path.reserve(line.size());
    for (const Vec p : line) path.emplace_back(std::llround(p.x * clip_units), std::llround(p.y * clip_units));
    return path;
}

clip::Paths to_paths(const Shape& shape) {
    clip::Paths paths;
    for (const Line& ring : shape) paths.push_back(to_path(ring));
    return paths;
}

Line to_line(const clip::Path& path) {
    Line line;
    line.reserve(path.size());
    for (const clip::IntPoint& p : path)
        line.push_back({static_cast<double>(p.X) / clip_units, static_cast<double>(p.Y) / clip_units});
    return line;
}

Shape to_shape(const clip::Paths& paths) {
    Shape shape;
    for (const clip::Path& path : paths) {
        if (path.size() > 1) shape.push_back(to_line(path));
    }
    return shape;
}

Shape combine(clip::ClipType operation, const Shape& a, const Shape& b, clip::PolyFillType fill = clip::pftNonZero) {
    clip::Clipper clipper;
    clipper.AddPaths(to_paths(a), clip::ptSubject, true);
    clipper.AddPaths(to_paths(b), clip::ptClip, true);
    clip::Paths solution;
    clipper.Execute(operation, solution, fill, fill);
    return to_shape(solution);
}

Shape offset_paths(const Shape& paths, double margin, Corners corners, clip::EndType ends) {
    clip::ClipperOffset offset(1.5, 0.06 * clip_units);
    offset.AddPaths(to_paths(paths), corners == Corners::round ? clip::jtRound : clip::jtMiter, ends);
    clip::Paths solution;
    offset.Execute(solution, margin * clip_units);
    return to_shape(solution);
}

// Cuts the line where it meets the shape's edges. Unlike Clipper, it keeps the line's points and direction.
std::vector<Line> stretches(const Line& line, const Shape& shape, bool within) {
    std::vector<Line> parts;
    for (size_t i = 1; i < line.size(); ++i) {
        const Vec a = line[i - 1];
        const Vec b = line[i];
        std::vector<double> shares{0, 1};
        for (const Line& ring : shape) {
            for (size_t k = 0; k < ring.size(); ++k) {
                if (const auto share = crossing_share(a, b, ring[k], ring[(k + 1) % ring.size()]))
                    shares.push_back(*share);
            }
        }
        std::sort(shares.begin(), shares.end());
        for (size_t k = 1; k < shares.size(); ++k) {
            const Vec from = shares[k - 1] > 0 ? mix(a, b, shares[k - 1]) : a;
            const Vec to = shares[k] < 1 ? mix(a, b, shares[k]) : b;
            if (from == to || contains(shape, mix(from, to, 0.5)) != within) continue;
            if (parts.empty() || parts.back().back() != from) parts.push_back({from});
            parts.back().push_back(to);
        }
    }
    for (Line& part : parts) part = simplified(part, 1e-3);
    return parts;
}

}  // namespace

Shape shape_of(const Line& outside, const std::vector<Line>& holes) {
    Shape cut;
    for (const Line& hole : holes) append(cut, united({hole}));
    return without({outside}, cut);
}

Shape within_odd_rings(const std::vector<Line>& rings) { return combine(clip::ctUnion, rings, {}, clip::pftEvenOdd); }

void append(Shape& shape, const Shape& more) { shape.insert(shape.end(), more.begin(), more.end()); }

Shape united(const Shape& a, const Shape& b) { return combine(clip::ctUnion, a, b); }
Shape without(const Shape& a, const Shape& b) { return combine(clip::ctDifference, a, b); }
Shape overlap(const Shape& a, const Shape& b) { return combine(clip::ctIntersection, a, b); }

Shape grown(const Shape& shape, double margin, Corners corners) {
    return offset_paths(shape, margin, corners, clip::etClosedPolygon);
}

Shape stroked(const Line& line, double reach, Corners corners) {
    return offset_paths({line}, reach, corners, corners == Corners::round ? clip::etOpenRound : clip::etOpenSquare);
}

Shape tidied(const Shape& shape, double tolerance) {
    Shape result;
    for (Line ring : shape) {
        // The lowest point is a true corner, so the ring can start there.
        const auto lower = [](Vec a, Vec b) { return std::pair(a.y, a.x) < std::pair(b.y, b.x); };
        std::rotate(ring.begin(), std::min_element(ring.begin(), ring.end(), lower), ring.end());
        ring = simplified(closed(ring), tolerance);
        ring.pop_back();
        if (ring.size() > 2) result.push_back(std::move(ring));
    }
    return result;
}

std::vector<Shape> pieces(const Shape& shape) {
    std::vector<Shape> result;
    for (const Line& ring : shape) {
        if (signed_area(ring) > 0) result.push_back({ring});
    }
    std::stable_sort(result.begin(), result.end(),
                     [](const Shape& a, const Shape& b) { return signed_area(a[0]) < signed_area(b[0]); });
    for (const Line& ring : shape) {
        if (signed_area(ring) >= 0) continue;
        const Vec just_within = mix(ring[0], ring[1], 0.5) - left_of(unit(ring[1] - ring[0])) * 1e-4;
        const auto owner = std::find_if(result.begin(), result.end(),
                                        [&](const Shape& piece) { return contains({piece[0]}, just_within); });
        if (owner != result.end()) owner->push_back(ring);
    }
    return result;
}

std::vector<Line> outside(const Line& line, const Shape& shape) { return stretches(line, shape, false); }
std::vector<Line> inside(const Line& line, const Shape& shape) { return stretches(line, shape, true); }

Line cropped(const Line& ring, const Bounds& box) {
    Line result = ring;
    const auto cut = [&](double Vec::*axis, double limit, double sign) {
        if (std::all_of(result.begin(), result.end(), [&](Vec p) { return sign * (p.*axis - limit) >= 0; })) return;
        Line kept;
        Vec from = result.back();
        for (const Vec to : result) {
            const double before = sign * (from.*axis - limit);
            const double after = sign * (to.*axis - limit);
            if ((before < 0) != (after < 0)) kept.emplace_back(mix(from, to, before / (before - after))).*axis = limit;
            if (after >= 0) kept.push_back(to);
            from = to;
        }
        result = std::move(kept);
    };
    for (const auto axis : {&Vec::x, &Vec::y}) {
        cut(axis, box.low.*axis, 1);
        cut(axis, box.high.*axis, -1);
    }
    return result;
}

bool contains(const Shape& shape, Vec p) {
    int winding = 0;
    for (const Line& ring : shape) {
        Vec from = ring.back();
        for (const Vec to : ring) {
            if ((from.y > p.y) != (to.y > p.y) && (cross(to - from, p - from) > 0) == (to.y > from.y))
                winding += to.y > from.y ? 1 : -1;
            from = to;
        }
    }
    return winding != 0;
}

Bounds bounds_of(const Shape& shape) {
    Bounds bounds;
    for (const Line& ring : shape) {
        for (const Vec p : ring) bounds.add(p);
    }
    return bounds;
}

void for_each_edge_part(const Shape& shape, double longest, FunctionRef<void(Vec, Vec)> visit) {
    for (const Line& ring : shape) {
        for (size_t i = 0; i < ring.size(); ++i) {
            const Line points = Polyline({ring[(i + 1) % ring.size()], ring[i]}).samples(longest);
            for (size_t k = 1; k < points.size(); ++k) visit(points[k - 1], points[k]);
        }
    }
}

void Layer::add(Shape shape, Level level) {
    if (shape.empty()) return;
    bounds_.push_back(bounds_of(shape));
    extents_[level].add(bounds_.back().low).add(bounds_.back().high);
    grid_.add(static_cast<uint32_t>(shapes_.size()), bounds_.back(), level);
    shapes_.push_back(std::move(shape));
}

Shape Layer::gather(const Bounds& box, Level level) const {
    Shape found;
    for (const uint32_t i : grid_.near(box, level)) {
        if (!box.overlaps(bounds_[i])) continue;
        for (const Line& ring : shapes_[i]) {
            if (Line part = cropped(ring, box); part.size() > 2) found.push_back(std::move(part));
        }
    }
    return found;
}

bool Layer::contains(Vec p, Level level) const {
    bool found = false;
    grid_.for_each({p, p}, level,
                   [&](uint32_t i) { found = found || (bounds_[i].contains(p) && bake::contains(shapes_[i], p)); });
    return found;
}

std::vector<Bounds> tiles_over(const Bounds& area, double size) {
    std::vector<Bounds> tiles;
    const auto first = [&](double value) { return static_cast<int>(std::floor(value / size)); };
    for (int y = first(area.low.y); y * size < area.high.y; ++y) {
        for (int x = first(area.low.x); x * size < area.high.x; ++x) {
            tiles.push_back({{std::max(x * size, area.low.x), std::max(y * size, area.low.y)},
                             {std::min((x + 1) * size, area.high.x), std::min((y + 1) * size, area.high.y)}});
        }
    }
    return tiles;
}

}  // namespace borough::bake
