#include "content/bake/geometry/curves.hpp"

namespace borough::bake {
namespace {

constexpr double arc_step = 10 * degree;

Vec rotated(Vec v, double angle) { return v * std::cos(angle) + left_of(v) * std::sin(angle); }

// `sense` is 1 for anticlockwise and -1 for clockwise.
void append_arc(Line& line, Vec centre, Vec to, double sense) {
    const Vec spoke = line.back() - centre;
    double sweep = sense * angle_between(spoke, to - centre);
    if (sweep < -1e-6) sweep += 2 * pi;
    const int steps = static_cast<int>(std::ceil(sweep / arc_step));
    for (int i = 1; i < steps; ++i) line.push_back(centre + rotated(spoke, sense * sweep * i / steps));
    line.push_back(to);
}

// Two corners that are too close to be rounded apart become one.
void merge_close_corners(Line& line, double radius) {
    const auto turn = [&](size_t i) { return std::abs(angle_between(line[i] - line[i - 1], line[i + 1] - line[i])); };
    for (size_t i = 1; i + 2 < line.size();) {
        const double side = distance(line[i], line[i + 1]);
        if (side < 4 && side < radius / 2 * (std::tan(turn(i) / 2) + std::tan(turn(i + 1) / 2))) {
            line[i] = mix(line[i], line[i + 1], 0.5);
            line.erase(line.begin() + static_cast<ptrdiff_t>(i) + 1);
        } else {
            ++i;
        }
    }
}

}  // namespace

Line bend_between(LinePose from, LinePose to) {
    const Vec chord = to.at - from.at;
    const double turn = std::abs(angle_between(from.direction, to.direction));
    const double sine = cross(from.direction, to.direction);
    Line line{from.at};
    Vec end = to.at;
    if (std::abs(sine) > 0.3) {
        // The longer leg of a corner begins straight, which leaves a circular arc.
        const double before = cross(chord, to.direction) / sine;
        const double after = cross(from.direction, chord) / sine;
        if (after > 0 && before > after + 0.3) line.push_back(from.at + from.direction * (before - after));
        if (before > 0 && after > before + 0.3) end = to.at - to.direction * (after - before);
    }
    const Vec start = line.back();
    const double handle = distance(start, end) / (3 * std::pow(std::cos(turn / 4), 2));
    const Vec first = start + from.direction * handle;
    const Vec second = end - to.direction * handle;
    constexpr int steps = 16;
    for (int i = 1; i <= steps; ++i) {
        const double t = static_cast<double>(i) / steps;
        const double u = 1 - t;
        line.push_back(start * (u * u * u) + first * (3 * u * u * t) + second * (3 * u * t * t) + end * (t * t * t));
    }
    if (end != to.at) line.push_back(to.at);
    return line;
}

Line swing_between(LinePose from, LinePose to, double radius) {
    Line best;
    const auto offer = [&](Line line, Vec centre, double sense) {
        append_arc(line, centre, to.at, sense);
        if (best.empty() || length(line) < length(best)) best = std::move(line);
    };
    for (const double first : {1.0, -1.0}) {
        for (const double last : {1.0, -1.0}) {
            const Vec a = from.at + left_of(from.direction) * (first * radius);
            const Vec b = to.at + left_of(to.direction) * (last * radius);
            const double apart = distance(a, b);
            if (first == last || apart >= 2 * radius) {
                const Vec tangent = rotated(unit(b - a), first == last ? 0 : first * std::asin(2 * radius / apart));
                Line line{from.at};
                append_arc(line, a, a - left_of(tangent) * (first * radius), first);
                line.push_back(b - left_of(tangent) * (last * radius));
                offer(line, b, last);
            }
            if (first != last || apart >= 4 * radius) continue;
            const Vec middle = a + rotated(unit(b - a), first * std::acos(apart / (4 * radius))) * (2 * radius);
            Line line{from.at};
            append_arc(line, a, mix(a, middle, 0.5), first);
            append_arc(line, middle, mix(middle, b, 0.5), -first);
            offer(line, b, last);
        }
    }
    return Polyline(best).points();
}

Line rounded(Line line, double radius) {
    merge_close_corners(line, radius);
    std::vector<double> turns(line.size());
    std::vector<double> wanted(line.size());
    for (size_t i = 1; i + 1 < line.size(); ++i) {
        turns[i] = angle_between(line[i] - line[i - 1], line[i + 1] - line[i]);
        if (std::abs(turns[i]) > arc_step / 2) wanted[i] = radius * std::tan(std::min(std::abs(turns[i]), 3.1) / 2);
    }
    Line result{line.front()};
    for (size_t i = 1; i + 1 < line.size(); ++i) {
        if (wanted[i] == 0) {
            result.push_back(line[i]);
            continue;
        }
        const double share = std::min({1.0, distance(line[i - 1], line[i]) / (wanted[i - 1] + wanted[i]),
                                       distance(line[i], line[i + 1]) / (wanted[i] + wanted[i + 1])});
        const double setback = wanted[i] * share;
        const Vec in = unit(line[i] - line[i - 1]);
        result.push_back(line[i] - in * setback);
        append_arc(result, result.back() + left_of(in) * (setback / std::tan(turns[i] / 2)),
                   line[i] + unit(line[i + 1] - line[i]) * setback, turns[i] > 0 ? 1 : -1);
    }
    result.push_back(line.back());
    return result;
}

Line relaxed(Line line, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        const Line before = line;
        for (size_t i = 2; i + 2 < line.size(); ++i)
            line[i] = mix(before[i], mix(before[i - 1], before[i + 1], 0.5), 0.5);
    }
    return line;
}

Bend tightest_bend(const Line& line) {
    const Polyline course(line);
    const Line points = course.samples(0.75);
    const double step = course.length() / static_cast<double>(points.size() - 1);
    Bend bend;
    for (size_t i = 2; i + 2 < points.size(); ++i) {
        const Vec before = points[i] - points[i - 2];
        const double turn = std::abs(angle_between(before, points[i + 2] - points[i]));
        if (turn > 1e-6 && length(before) / turn < bend.radius)
            bend = {length(before) / turn, step * static_cast<double>(i)};
    }
    return bend;
}

}  // namespace borough::bake
