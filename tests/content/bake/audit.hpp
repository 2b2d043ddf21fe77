#pragma once

// Judges a baked map by the promises in sim/map, from its tables alone.

#include <map>

#include "content/bake/bake.hpp"
#include "content/bake/geometry/polyline.hpp"

namespace borough::test {

struct RoadShape;

class Faults {
public:
    void expect(bool holds, std::string_view otherwise, bake::Vec at, Level level);
    // A line for each kind, with a few places. Empty if there are none.
    std::string text() const;

private:
    std::map<std::string_view, std::vector<std::string>> places_;
};

void audit_walkways(const Map& map, Faults& faults);
void audit_mesh(const Map& map, Faults& faults);
void audit_roads(const Map& map, Faults& faults);
void audit_kerbside(const Map& map, Faults& faults);
// Each arm can be reached from each other, and no street is without lanes.
void audit_arms(const Map& map, const RoadShape& shape, Faults& faults);
std::string faults_of(const Map& map);

// Of the length of the streets from that rank up, the share that has a lane or a turn within 7 m.
double covered_share(const Map& map, const bake::Layout& layout, bake::Rank least_rank);

// To the nearest wall, and at most `reach`.
double wall_clearance(const Map& map, bake::Vec a, bake::Vec b, Level level, double reach, bool with_props);
// The level that a body is on after it goes from a to b.
Level level_after(const Map& map, bake::Vec a, bake::Vec b, Level level);
bake::Polyline course_of(const Map& map, const Lane& lane);

}  // namespace borough::test
