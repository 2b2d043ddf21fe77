#include "content/bake/ground/ground.hpp"

namespace borough::bake {
namespace {

constexpr double doorstep = 0.5;
constexpr double longest_approach = 25;
constexpr double inferred_approach = 14;
constexpr double door_spacing = 16;
constexpr double doorless_reach = 45;  // a pavement with no building this near gets doors along its back

class DoorPlacer {
public:
    DoorPlacer(const Ground& ground, const Obstacles& obstacles, MapData& map)
        : ground_(ground), obstacles_(obstacles), map_(map), walkways_(index_walkways(map)) {
        for (const Wall& wall : map.walls) {
            if (wall.radius > 0_m) trunks_.add(to_vec(wall.from), to_vec(wall.to), wall.level);
        }
        for (uint32_t i = 0; i < map.outlines.size(); ++i) {
            if (map.outlines[i].cover != Cover::building) continue;
            for (const Line& ring : rings_of(map.outlines[i])) fronts_.add(ring, map.outlines[i].level, i);
        }
    }

    bool place_mapped(const DoorPlace& door) {
        if (door.step != Vec{})
            return place(door.at + door.step, door.level, longest_approach) ||
                   place(door.at - door.step, door.level, longest_approach);
        const std::optional<SegmentHit> wall = fronts_.nearest(door.at, door.level, 3);
        if (!wall) return !door.yields && place(door.at, door.level, longest_approach);
        const bool placed = place(wall->at - left_of(unit(wall->segment.to - wall->segment.from)) * doorstep,
                                  door.level, longest_approach);
        if (placed) entered_.insert(wall->segment.owner);
        return placed;
    }

    void infer_for_buildings() {
        for (uint32_t i = 0; i < map_.outlines.size(); ++i) {
            const Outline& outline = map_.outlines[i];
            if (outline.cover != Cover::building || entered_.contains(i)) continue;
            for (const Line& ring : rings_of(outline)) {
                for (size_t k = 1; k < ring.size(); ++k) place_along(ring[k - 1], ring[k], outline.level);
            }
        }
    }

    // For a town whose buildings are not mapped.
    void infer_for_pavements() {
        for (uint32_t i = 0; i < map_.walkways.size(); ++i) {
            const Walkway& way = map_.walkways[i];
            if (way.back.value < i || way.crossing || way.level != 0 || way.length < 20_m) continue;
            const Vec middle = mix(to_vec(map_.walk_nodes[way.from].at), to_vec(map_.walk_nodes[way.to].at), 0.5);
            const std::optional<SegmentHit> kerb = ground_.kerbs.nearest(middle, 0, 4);
            if (kerb && !fronts_.nearest(middle, 0, doorless_reach))
                place(middle + unit(middle - kerb->at) * to_double(way.half_width), 0, inferred_approach);
        }
    }

private:
    Shape rings_of(const Outline& outline) const {
        Shape rings = shape_of(map_, outline);
        for (Line& ring : rings) ring = closed(ring);
        return rings;
    }

    void place_along(Vec a, Vec b, Level level) {
        const int count = distance(a, b) < 3 ? 0 : 1 + static_cast<int>(distance(a, b) / (1.5 * door_spacing));
        for (int i = 0; i < count; ++i) {
            const Vec at = mix(a, b, (i + 0.5) / count) - left_of(unit(b - a)) * doorstep;
            if (!placed_.nearest(at, level, door_spacing / 2)) place(at, level, inferred_approach);
        }
    }

    bool place(Vec at, Level level, double reach) {
        if (obstacles_.blocked.contains(at, level) || ground_.driven.contains(at, level)) return false;
        std::multimap<double, SegmentHit> options;
        for (const Segment& segment : walkways_.near(Bounds::around(at, reach), level)) {
            const Walkway& way = map_.walkways[segment.owner];
            const Vec foot = nearest_on_segment(at, segment.from, segment.to);
            if (!way.crossing && map_.walkways[way.back.value].level == level && distance(at, foot) < reach)
                options.emplace(distance(at, foot), SegmentHit{segment, foot});
        }
        int tries = 3;
        for (auto option = options.begin(); option != options.end() && tries-- > 0; ++option) {
            const auto clear_of = [&](const Segments& segments, double gap) {
                return segments.clearance(at, option->second.at, level, gap) >= gap;
            };
            if (!clear_of(obstacles_.walls, 0.35) || !clear_of(ground_.kerbs, 0.35) ||
                !clear_of(ground_.ramp_lines, 0.35) || !clear_of(trunks_, 0.6))
                continue;
            map_.doors.push_back({to_point(at), {option->second.segment.owner}});
            placed_.add(at, at, level);
            return true;
        }
        return false;
    }

    const Ground& ground_;
    const Obstacles& obstacles_;
    MapData& map_;
    Segments walkways_;
    Segments fronts_;
    Segments trunks_;
    Segments placed_;
    std::set<uint32_t> entered_;  // outlines
};

}  // namespace

void place_doors(const Layout& layout, const Ground& ground, const Obstacles& obstacles, MapData& map) {
    DoorPlacer placer(ground, obstacles, map);
    for (const DoorPlace& door : layout.doors) {
        if (!placer.place_mapped(door)) count_skipped(map, "door with no way to a pavement");
    }
    placer.infer_for_buildings();
    if (layout.infer) placer.infer_for_pavements();
}

}  // namespace borough::bake
