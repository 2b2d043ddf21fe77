#include "tests/content/bake/audit.hpp"

namespace borough::test {

using namespace borough::bake;

void Faults::expect(bool holds, std::string_view otherwise, Vec at, Level level) {
    if (holds) return;
    places_[otherwise].push_back(" (" + std::to_string(std::lround(at.x)) + " " + std::to_string(std::lround(at.y)) +
                                 " level " + std::to_string(level) + ")");
}

std::string Faults::text() const {
    std::string text;
    for (const auto& [fault, places] : places_) {
        text += std::to_string(places.size()) + " times " + std::string(fault) + ":";
        for (size_t i = 0; i < places.size(); i += places.size() / 5 + 1) text += places[i];
        text += "\n";
    }
    return text;
}

std::string faults_of(const Map& map) {
    Faults faults;
    audit_walkways(map, faults);
    audit_mesh(map, faults);
    audit_roads(map, faults);
    audit_kerbside(map, faults);
    return faults.text();
}

double wall_clearance(const Map& map, Vec a, Vec b, Level level, double reach, bool with_props) {
    map.wall_index().for_each(Box::spanning(to_point(a), to_point(b), to_fixed(reach)), [&](uint32_t i) {
        const Wall& wall = map.walls[i];
        if (wall.level == level && (with_props || wall.radius == 0_m))
            reach =
                std::min(reach, segment_distance(a, b, to_vec(wall.from), to_vec(wall.to)) - to_double(wall.radius));
    });
    return reach;
}

Level level_after(const Map& map, Vec a, Vec b, Level level) {
    std::multimap<double, const Ramp*> crossed;
    map.ramp_index().for_each(Box::spanning(to_point(a), to_point(b)), [&](uint32_t i) {
        if (const auto share = crossing_share(a, b, to_vec(map.ramps[i].from), to_vec(map.ramps[i].to)))
            crossed.emplace(*share, &map.ramps[i]);
    });
    for (const auto& [share, ramp] : crossed) {
        const bool leftward = cross(to_vec(ramp->to - ramp->from), b - a) > 0;
        if (level == (leftward ? ramp->right_level : ramp->left_level))
            level = leftward ? ramp->left_level : ramp->right_level;
    }
    return level;
}

Polyline course_of(const Map& map, const Lane& lane) {
    Line line;
    for (const LanePoint& point : map.lane_points[lane.points]) line.push_back(to_vec(point.at));
    return Polyline(line);
}

}  // namespace borough::test
