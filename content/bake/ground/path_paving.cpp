// The surfaces of footpaths and squares, and the ramps of footbridges and subways.

#include "content/bake/ground/ground.hpp"

namespace borough::bake {
namespace {

constexpr double square_lattice = 14;  // between the ways that people take over a square

// The level of the place where a path ends: that of a way which passes through it, or else the nearest to the
// ground of those that end there.
class MeetingLevels {
public:
    explicit MeetingLevels(const Layout& layout) {
        for (const Footpath& path : layout.footpaths) {
            for (const Vec end : {path.points.front(), path.points.back()}) best_[spot_of(end)] = {2, 0, 0};
        }
        for (const Footpath& path : layout.footpaths) offer(path.points, path.level);
        for (const Street& street : layout.streets) offer(street.points, street.level);
    }

    Level at(Vec end) const { return std::get<2>(best_.at(spot_of(end))); }

private:
    void offer(const Line& line, Level level) {
        for (size_t i = 0; i < line.size(); ++i) {
            const auto found = best_.find(spot_of(line[i]));
            if (found == best_.end()) continue;
            found->second = std::min(found->second, {i == 0 || i + 1 == line.size() ? 1 : 0, std::abs(level), level});
        }
    }

    std::map<Spot, std::tuple<int, int, Level>> best_;
};

// The first place from `from` toward `to` where a ramp is out of the way of streets and other ramps.
std::optional<double> place_path_ramp(const Polyline& course, double from, double to, const Footpath& path, Level other,
                                      Ground& ground) {
    const double sense = to > from ? 1 : -1;
    for (int step = 0; step <= std::min(20.0, (to - from) * sense - 2 * stitch_reach - 1); ++step) {
        const double along = from + sense * (stitch_reach + 0.5 + step);
        const Vec direction = unit(course.at(along + stitch_reach) - course.at(along - stitch_reach)) * sense;
        const RampPlan ramp{
            {course.at(along), direction}, other, path.level, path.width / 2, path.width / 2, {{0, path.width}}};
        const auto clear_on = [&](Level level) {
            const Vec a = ramp.beside(ramp.left);
            const Vec b = ramp.beside(-ramp.right);
            return !ground.driven.contains(ramp.centre.at, level) && ground.kerbs.clearance(a, b, level, 3) >= 3 &&
                   ground.ramp_lines.clearance(a, b, level, 3) >= 3;
        };
        if (!clear_on(other) || !clear_on(path.level)) continue;
        ground.add_ramp(ramp);
        return along;
    }
    return std::nullopt;
}

void lay_path(const Polyline& course, double from, double to, Footpath path, double overrun, Ground& ground) {
    const Shape strip = stroked(course.part(std::max(0.0, from - overrun), std::min(course.length(), to + overrun)),
                                path.width / 2, Corners::sharp);
    ground.pavement.add(strip, path.level);
    if (path.passage) ground.room.add(strip, path.level);
    if (path.level != 0) ground.decks.add(strip, path.level);
    path.points = course.part(from, to);
    ground.paths.push_back(path);
}

void pave_path(const Footpath& path, std::array<Level, 2> end_levels, Ground& ground) {
    const Polyline course(simplified(path.points, 0.1));
    if (course.length() < 0.1) return;
    const auto on_level = [&](Level level) {
        Footpath changed = path;
        changed.level = level;
        return changed;
    };
    // Too short for two ramps, it stays on the level of its ends.
    if (end_levels[0] == end_levels[1] && course.length() < 6 * stitch_reach)
        return lay_path(course, 0, course.length(), on_level(end_levels[0]), 0, ground);

    constexpr double overrun = 2 * stitch_reach;
    double from = 0;
    double to = course.length();
    if (end_levels[0] != path.level) {
        if (const auto ramp = place_path_ramp(course, from, to, path, end_levels[0], ground)) {
            lay_path(course, 0, *ramp - stitch_reach, on_level(end_levels[0]), overrun, ground);
            from = *ramp + stitch_reach;
        }
    }
    if (end_levels[1] != path.level) {
        if (const auto ramp = place_path_ramp(course, to, from, path, end_levels[1], ground)) {
            lay_path(course, *ramp + stitch_reach, course.length(), on_level(end_levels[1]), overrun, ground);
            to = *ramp - stitch_reach;
        }
    }
    lay_path(course, from, to, path, overrun, ground);
}

// People walk round a square's edge, and over it along a lattice.
void pave_square(const Area& area, Ground& ground) {
    const Shape shape = shape_of(area.points, area.holes);
    ground.pavement.add(shape, area.level);
    if (area.level != 0) ground.decks.add(shape, area.level);
    const Shape inner = grown(shape, -2, Corners::sharp);
    for (const Line& ring : inner) ground.paths.push_back({closed(ring), 4, area.level});
    if (inner.empty()) return;

    const Line& rim = area.points;
    Vec longest;
    for (size_t i = 0; i < rim.size(); ++i) {
        const Vec side = rim[(i + 1) % rim.size()] - rim[i];
        if (length(side) > length(longest)) longest = side;
    }
    const Bounds box = bounds_of(inner);
    const Vec middle = mix(box.low, box.high, 0.5);
    const double reach = distance(middle, box.high);
    const double spacing = std::max(square_lattice, reach / 16);
    const int lines = static_cast<int>(reach / spacing);
    for (const Vec along : {unit(longest), left_of(unit(longest))}) {
        for (int i = -lines; i <= lines; ++i) {
            const Vec through = middle + left_of(along) * (i * spacing);
            for (const Line& part : inside({through - along * reach, through + along * reach}, inner))
                ground.paths.push_back({part, 4, area.level});
        }
    }
}

}  // namespace

void pave_paths(const Layout& layout, Ground& ground) {
    const MeetingLevels levels(layout);
    for (const Footpath& path : layout.footpaths) {
        pave_path(path, {levels.at(path.points.front()), levels.at(path.points.back())}, ground);
    }
    for (const Area& area : layout.areas) {
        if (area.kind == Cover::square) pave_square(area, ground);
    }
}

}  // namespace borough::bake
