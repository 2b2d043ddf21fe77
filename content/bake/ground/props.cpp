#include "content/bake/ground/ground.hpp"

namespace borough::bake {
namespace {

constexpr double kerb_setback = 0.4;  // from the kerb to a prop's side
constexpr double passing_room = 0.9;  // that a prop leaves on one side of a walkway
constexpr double inferred_spacing = 24;

class PropPlacer {
public:
    PropPlacer(const Layout& layout, const Ground& ground, Obstacles& obstacles, MapData& map)
        : ground_(ground), obstacles_(obstacles), map_(map), walkways_(index_walkways(map)) {
        for (const std::vector<PropType>& list : {built_in_prop_kinds(), layout.prop_kinds}) {
            for (const PropType& type : list) {
                const auto [found, is_new] = kinds_.emplace(type.name, count_of(map.prop_kinds));
                if (is_new) map.prop_kinds.emplace_back();
                map.prop_kinds[found->second] = {Name::of(type.name), to_fixed(type.radius), type.scented};
            }
        }
    }

    bool place(PropPlace prop) {
        const uint32_t kind = kinds_.at(prop.kind);
        const double radius = to_double(map_.prop_kinds[kind].radius);
        if (prop.yields) {
            prop.at = off_the_road(prop.at, prop.level, radius);
            if (!fits(prop.at, prop.level, radius)) return false;
        }
        const Point at = to_point(prop.at);
        map_.props.push_back({at, prop.level, {kind}});
        placed_.add(prop.at, prop.at, prop.level);
        if (radius == 0) return true;
        map_.walls.push_back(
            {at, at, to_fixed(radius), prop.kind == "hydrant" || prop.kind == "bin" ? 1_m : 3_m, prop.level});
        obstacles_.blocked.add({Bounds::around(prop.at, radius + to_double(mesh_clearance)).ring()}, prop.level);
        return true;
    }

    // Lines the kerbs of the streets that have nothing beside them.
    void infer(const RoadPlan& plan) {
        static constexpr std::array kinds{"lamp_post", "tree", "hydrant", "lamp_post", "tree", "bin", "tree"};
        const Segments mapped = placed_;
        size_t turn = 0;
        for (const Road& road : plan.roads) {
            const int count =
                road.inner || road.shared() ? 0 : static_cast<int>(road.lane_room() / inferred_spacing + 0.3);
            for (int i = 0; i < 2 * count; ++i) {
                const int side = i < count ? 1 : -1;
                const double along = road.ends[0].stop + road.lane_room() * (i % count + 0.5 + 0.15 * side) / count;
                double kerb = road.half_width();
                for (const Layby& layby : road.laybys)
                    kerb += layby.side == side && along >= layby.from && along <= layby.to ? layby.depth : 0;
                const Vec at = road.course.beside(along, side * (kerb + kerb_setback));
                if (road.walk_width(side) >= 2 && road.level_at(along) == 0 && !mapped.nearest(at, 0, inferred_spacing))
                    place({kinds[turn++ % kinds.size()], at, 0, true});
            }
        }
    }

private:
    Vec off_the_road(Vec at, Level level, double radius) const {
        const std::optional<SegmentHit> kerb = ground_.kerbs.nearest(at, level, 2.5);
        if (!kerb || (kerb->gap >= radius + kerb_setback && !ground_.driven.contains(at, level))) return at;
        return kerb->at - left_of(unit(kerb->segment.to - kerb->segment.from)) * (radius + kerb_setback + 0.01);
    }

    bool fits(Vec at, Level level, double radius) const {
        const auto clear_of = [&](const Segments& segments, double gap) {
            return !segments.nearest(at, level, radius + gap);
        };
        if (ground_.driven.contains(at, level) || obstacles_.blocked.contains(at, level) ||
            !clear_of(ground_.kerbs, kerb_setback - 0.05) || !clear_of(ground_.ramp_lines, 1) ||
            !clear_of(placed_, 1) || ground_.mesh_floors.contains(at, level) ||
            (level != 0 && !ground_.decks.contains(at, level)))
            return false;
        const std::vector<Segment> near = walkways_.near(Bounds::around(at, 4), level);
        return std::all_of(near.begin(), near.end(), [&](const Segment& segment) {
            const Walkway& way = map_.walkways[segment.owner];
            const double gap = distance(at, nearest_on_segment(at, segment.from, segment.to)) - radius;
            const double half_width = to_double(way.half_width);
            return way.crossing ? gap >= half_width
                                : gap >= half_width || (gap + half_width >= passing_room && gap >= 0.15);
        });
    }

    const Ground& ground_;
    Obstacles& obstacles_;
    MapData& map_;
    Segments walkways_;
    Segments placed_;
    std::map<std::string, uint32_t> kinds_;
};

}  // namespace

void place_props(const Layout& layout, const RoadPlan& plan, const Ground& ground, Obstacles& obstacles, MapData& map) {
    PropPlacer placer(layout, ground, obstacles, map);
    for (const PropPlace& prop : layout.props) {
        if (!placer.place(prop)) count_skipped(map, "prop in the way of cars or people");
    }
    if (layout.infer) placer.infer(plan);
}

}  // namespace borough::bake
