#include "content/bake/ground/ground.hpp"

namespace borough::bake {

void Ground::add_ramp(const RampPlan& ramp) {
    const Polyline line({ramp.beside(ramp.left), ramp.beside(-ramp.right)});
    for (const Level level : {ramp.before, ramp.after}) {
        ramp_lines.add(line.points(), level, count_of(ramps));
        room.add({line.ribbon(0, line.length(), stitch_reach + 1.5, stitch_reach + 1.5)}, level);
    }
    ramps.push_back(ramp);
}

void count_skipped(MapData& map, std::string_view reason, uint32_t count) {
    if (count == 0) return;
    auto row = std::find_if(map.skipped.begin(), map.skipped.end(),
                            [&](const Skipped& s) { return s.reason.view() >= reason; });
    if (row == map.skipped.end() || row->reason.view() != reason) row = map.skipped.insert(row, {Name::of(reason)});
    row->count += count;
}

Shape shape_of(const MapData& map, const Outline& outline) {
    Shape shape;
    for (const Ring& ring : map.rings[outline.rings]) {
        Line& line = shape.emplace_back();
        for (const RingPoint& point : map.ring_points[ring.points]) line.push_back(to_vec(point.at));
    }
    return shape;
}

Segments index_walkways(const MapData& map) {
    Segments segments;
    for (uint32_t i = 0; i < map.walkways.size(); ++i) {
        const Walkway& way = map.walkways[i];
        if (way.back.value > i)
            segments.add(to_vec(map.walk_nodes[way.from].at), to_vec(map.walk_nodes[way.to].at), way.level, i);
    }
    return segments;
}

}  // namespace borough::bake
