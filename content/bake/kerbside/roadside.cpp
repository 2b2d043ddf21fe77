#include "content/bake/kerbside/roadside.hpp"

namespace borough::bake {

bool Plot::touches(const Segment& segment, double margin) const {
    const auto local = [&](Vec p) {
        return Vec{dot(kerb.direction, p - kerb.at), side * cross(kerb.direction, p - kerb.at)};
    };
    const Bounds box{{-half_length, 0}, {half_length, depth}};
    const Vec from = local(segment.from);
    const Vec to = local(segment.to);
    const Line ring = closed(box.ring());
    for (size_t i = 1; i < ring.size(); ++i) {
        if (segment_distance(from, to, ring[i - 1], ring[i]) <= margin) return true;
    }
    return box.contains(from);
}

bool Plot::touches(const Segments& segments, double margin) const {
    return std::ranges::any_of(segments.near(bounds(margin), 0),
                               [&](const Segment& one) { return touches(one, margin); });
}

Plot plot_beside(const Road& road, double along, int side, double half_length, double depth) {
    return {
        {road.course.beside(along, side * road.half_width()), road.course.direction(along)}, side, half_length, depth};
}

Obstructions::Obstructions(const Layout& layout) : bounds_(layout.bounds) {
    for (const Building& building : layout.buildings) {
        (building.yields ? yielding_ : fixed_).add(closed(building.points), building.level);
        covered_.add(shape_of(building.points, building.courtyards), building.level);
        for (const Line& ring : building.courtyards)
            (building.yields ? yielding_ : fixed_).add(closed(ring), building.level);
    }
    for (const OpenBuilding& building : layout.open_buildings) fixed_.add(closed(building.points), 0);
    for (const Barrier& wall : layout.walls) (wall.yields ? yielding_ : fixed_).add(wall.points, wall.level);
    for (const GatePlace& gate : layout.gates) fixed_.add(gate.from, gate.to, gate.level);
    for (const Area& area : layout.areas) {
        if (area.kind != Cover::water) continue;
        fixed_.add(closed(area.points), area.level);
        for (const Line& ring : area.holes) fixed_.add(closed(ring), area.level);
    }
    for (const PropPlace& prop : layout.props) {
        if (!prop.yields) fixed_.add(prop.at, prop.at, prop.level);
    }
    for (const DoorPlace& door : layout.doors) fixed_.add(door.at, door.at, door.level);
}

bool Obstructions::leave_room_for(const Plot& plot, double margin, double cut) const {
    const Plot whole = plot.deeper(margin);
    const bool is_on_the_map = bounds_.empty() || (bounds_.contains(whole.at(-whole.half_length, whole.depth)) &&
                                                   bounds_.contains(whole.at(whole.half_length, whole.depth)));
    return is_on_the_map && !whole.touches(fixed_, 0.05) &&
           !plot.deeper(std::max(margin - cut, 0.3)).touches(yielding_, 0) && !covered_.contains(plot.centre(), 0);
}

Roadside::Roadside(const Layout& layout, const RoadPlan& plan) : layout_(layout), plan_(plan), obstructions_(layout) {
    for (uint32_t i = 0; i < layout.streets.size(); ++i)
        streets_.add(layout.streets[i].points, layout.streets[i].level, i);
    // A road that comes to the ground anywhere may be on a bank or in a cutting elsewhere.
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        if (std::ranges::count(plan.roads[i].levels, 0, &LevelSpan::level) > 0)
            roads_.add(plan.roads[i].course.points(), 0, i);
    }
    for (const JunctionPlan& junction : plan.junctions) {
        for (const TurnPlan& turn : junction.turns) turns_.add(turn.curve, junction.level);
    }
}

Kerbside Roadside::tags_at(const Plot& plot) const {
    constexpr double widest_half_road = 16;
    std::pair<double, Kerbside> nearest{widest_half_road, {}};
    for (const Segment& segment : streets_.near(Bounds::around(plot.kerb.at, widest_half_road), 0)) {
        const double alignment = dot(unit(segment.to - segment.from), plot.kerb.direction);
        const Vec foot = nearest_on_segment(plot.kerb.at, segment.from, segment.to);
        const bool is_behind_kerb = cross(plot.kerb.direction, foot - plot.kerb.at) * plot.side < 0;
        if (std::abs(alignment) < 0.8 || !is_behind_kerb || distance(foot, plot.kerb.at) >= nearest.first) continue;
        const Street& street = layout_.streets[segment.owner];
        nearest = {distance(foot, plot.kerb.at), alignment * plot.side > 0 ? street.left : street.right};
    }
    return nearest.second;
}

bool Roadside::has_room(const Plot& plot, uint32_t road, double pavement, bool is_mapped) const {
    const double margin = pavement > 0 ? 2.3 : 0.6;
    if (!obstructions_.leave_room_for(plot, margin, is_mapped ? 2 : 0.4)) return false;
    const Plot whole = plot.deeper(margin);
    const auto is_in_the_way = [&](const Segment& other) {
        // Its own road may come back past it, round a hairpin.
        return whole.touches(other, plan_.roads[other.owner].half_width() + (other.owner == road ? -0.4 : 0.4));
    };
    return std::ranges::none_of(roads_.near(whole.bounds(20), 0), is_in_the_way) && !plot.touches(turns_, 1) &&
           !is_claimed(whole, road, 0.4);
}

bool Roadside::is_claimed(const Plot& plot, uint32_t road, double margin) const {
    const Plot middle{plot.kerb, plot.side, 0.5, plot.depth};
    return std::ranges::any_of(claimed_.near(plot.bounds(margin), 0), [&](const Segment& edge) {
        return edge.owner == road ? middle.touches(edge, 0) : plot.touches(edge, margin);
    });
}

void Roadside::claim(const Plot& plot, uint32_t road) {
    const double half = plot.half_length;
    claimed_.add({plot.at(-half, 0), plot.at(-half, plot.depth), plot.at(half, plot.depth), plot.at(half, 0)}, 0, road);
}

}  // namespace borough::bake
