// Two roads may be mapped nearer together than even one lane each allows. They are moved apart.

#include "content/bake/roads/mending.hpp"

namespace borough::bake {
namespace {

constexpr double parting_step = 2;
constexpr double furthest_shift = 5;  // so that the road still covers the line that was mapped
constexpr double narrowest_median = 0.3;
constexpr double taper = 1.0 / 12;

struct Beside {
    size_t sample = 0;
    double left = 0;  // how far the other road's middle is to the left
    double alignment = 0;
};

size_t steps_of(const Road& road) { return static_cast<size_t>(std::ceil(road.length() / parting_step)); }
double along_at(const Road& road, size_t sample) {
    return road.length() * static_cast<double>(sample) / static_cast<double>(steps_of(road));
}

std::vector<Beside> places_overlapping(const Road& road, const Road& other) {
    const auto has_lanes_at = [](const Road& each, double along) {
        return along > each.ends[0].mouth - parting_step && along < each.length() - each.ends[1].mouth + parting_step;
    };
    std::vector<Beside> places;
    for (size_t i = 0; i <= steps_of(road); ++i) {
        const double along = along_at(road, i);
        const Vec at = road.course.at(along);
        const Projection foot = other.course.project(at);
        if (!has_lanes_at(road, along) || !has_lanes_at(other, foot.along)) continue;
        if (foot.gap >= road.half_width() + other.half_width() || road.level_at(along) != other.level_at(foot.along))
            continue;
        const Vec direction = road.course.direction(along);
        places.push_back({i, cross(direction, other.course.at(foot.along) - at),
                          dot(direction, other.course.direction(foot.along))});
    }
    return places;
}

// With the other road on its left (1) or right (-1), it gives way by half of what is needed.
std::optional<Line> moved_aside(const Road& road, const std::vector<Beside>& places, double side, double apart) {
    constexpr double level_run = 4;
    std::vector<double> shifts(steps_of(road) + 1);
    for (const Beside& place : places) {
        const double shift = (apart - side * place.left) / 2;
        if (shift > furthest_shift || std::abs(place.alignment) < 0.7) return std::nullopt;
        for (size_t i = 0; i < shifts.size(); ++i) {
            const double away = std::abs(along_at(road, i) - along_at(road, place.sample));
            shifts[i] = std::max(shifts[i], shift - std::max(away - level_run, 0.0) * taper);
        }
    }
    Line line;
    for (size_t i = 0; i < shifts.size(); ++i) line.push_back(road.course.beside(along_at(road, i), -side * shifts[i]));
    return simplified(line, 0.02);
}

void set_course(Road& road, const Line& line) {
    for (LevelSpan& span : road.mapped_levels) span.from *= length(line) / road.length();
    road.course = Polyline(line);
}

}  // namespace

bool part_roads(RoadPlan& plan, uint32_t first, uint32_t second) {
    Road& a = plan.roads[first];
    Road& b = plan.roads[second];
    const std::vector<Beside> on_a = places_overlapping(a, b);
    const std::vector<Beside> on_b = places_overlapping(b, a);
    if (on_a.empty() || on_b.empty()) return false;
    // On one and the same line, the other is oncoming traffic.
    double left = plan.drive_on == Side::right ? 0.1 : -0.1;
    for (const Beside& place : on_a) left += place.left;
    const double side = left > 0 ? 1 : -1;
    const double apart = a.half_width() + b.half_width() + narrowest_median;
    const std::optional<Line> new_a = moved_aside(a, on_a, side, apart);
    const std::optional<Line> new_b = moved_aside(b, on_b, on_a[0].alignment > 0 ? -side : side, apart);
    if (!new_a || !new_b) return false;
    set_course(a, *new_a);
    set_course(b, *new_b);
    return true;
}

}  // namespace borough::bake
