#include "content/bake/geometry/grid.hpp"
#include "sim/map/queries.hpp"
#include "tests/content/bake/audit.hpp"

namespace borough::test {

using namespace borough::bake;

void audit_kerbside(const Map& map, Faults& faults) {
    Segments lanes;
    for (const Lane& lane : map.lanes) {
        const std::span<const LanePoint> points = map.lane_points[lane.points];
        for (size_t i = 1; i < points.size() && !lane.outside; ++i)
            lanes.add(to_vec(points[i - 1].at), to_vec(points[i].at), points[i - 1].level);
    }
    Segments walkways;
    for (const Walkway& way : map.walkways)
        walkways.add(to_vec(map.walk_nodes[way.from].at), to_vec(map.walk_nodes[way.to].at), way.level);
    Segments doors;
    for (const Door& door : map.doors) doors.add(to_vec(door.at), to_vec(door.at), 0);
    Segments places;
    constexpr double half_width = 1;
    for (const ParkingPlace& place : map.parking_places) {
        const Vec at = to_vec(place.at);
        const Vec spine =
            heading(2 * pi * place.facing.raw / steps_per_turn) * (to_double(parking_half_length) - half_width);
        const auto keeps = [&](const Segments& others, double gap) {
            return others.clearance(at - spine, at + spine, place.level, half_width + gap) >= half_width + gap;
        };
        faults.expect(keeps(lanes, 1), "a parked car would block a lane", at, place.level);
        faults.expect(keeps(walkways, 0.2), "a parked car would block a walkway or a crossing", at, place.level);
        faults.expect(keeps(doors, 1), "a parked car would block a door", at, place.level);
        faults.expect(keeps(places, half_width), "two parking places overlap", at, place.level);
        faults.expect(wall_clearance(map, at - spine, at + spine, place.level, half_width, true) >= half_width,
                      "a wall or a prop stands in a parking place", at, place.level);
        places.add(at - spine, at + spine, place.level);
    }
}

}  // namespace borough::test
