// The surfaces of streets. They are laid under the lanes and turns, so that cars are on the road by construction.

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/ground/ground.hpp"

namespace borough::bake {
namespace {

constexpr double kerb_radius = 3;
constexpr double turn_half_width = 1.6;
constexpr double smallest_island = 60;  // square metres
constexpr double pavement_room = 2.3;   // that is kept clear of whatever yields
constexpr double bare_room = 0.6;       // beside a street that nobody walks along
// A level goes on past its ramp, so that a car has changed level before its nose meets the deck's end.
constexpr double stub_length = 4;
constexpr double apron_length = 2.5;  // beyond a lane that ends with no turn, for the front half of a car

struct Paving {
    Level level = 0;
    bool shared = false;
    Shape driven;
    Shape walked;  // with what is driven
    Shape room;
    Shape deck;
};

double room_beside(double walk_width) { return walk_width > 0 ? pavement_room : bare_room; }

// With a margin round its outer edge.
Shape layby_shape(const Road& road, const Layby& layby, double margin) {
    const double ramp = layby.taper + (layby.taper > 0 ? margin / 2 : 0);
    Line ring = road.course.part(layby.from - ramp + layby.taper, layby.to + ramp - layby.taper,
                                 layby.side * (road.half_width() + layby.depth + margin));
    const Line inner = road.course.part(layby.to + ramp, layby.from - ramp, layby.side * (road.half_width() - 0.1));
    if (margin > 0 && layby.taper > 0)
        ring.push_back(road.course.beside(layby.to + ramp, layby.side * (road.half_width() + margin)));
    ring.insert(ring.end(), inner.begin(), inner.end());
    if (margin > 0 && layby.taper > 0)
        ring.push_back(road.course.beside(layby.from - ramp, layby.side * (road.half_width() + margin)));
    return shape_of(ring);
}

void add_laybys(const Road& road, Paving& paving, double from, double to) {
    for (const Layby& layby : road.laybys) {
        if (paving.level != 0 || layby.from < from || layby.to > to) continue;
        paving.driven = united(paving.driven, layby_shape(road, layby, 0));
        paving.walked = united(paving.walked, layby_shape(road, layby, road.walk_width(layby)));
        paving.room = united(paving.room, layby_shape(road, layby, room_beside(road.walk_width(layby))));
    }
}

std::vector<Paving> road_pavings(const Road& road) {
    std::vector<Paving> pavings;
    if (road.inner) return pavings;
    for (size_t k = 0; k < road.levels.size(); ++k) {
        const double from = k == 0 ? road.ends[0].mouth : road.levels[k].from - stub_length;
        const double to =
            k + 1 == road.levels.size() ? road.length() - road.ends[1].mouth : road.span_end(k) + stub_length;
        if (to - from < 0.1) continue;
        const auto strip = [&](auto margin) {
            return united({road.course.ribbon(from, to, road.half_width() + margin(road.walk_width(1)),
                                              road.half_width() + margin(road.walk_width(-1)))});
        };
        const Level level = road.levels[k].level;
        pavings.push_back({level, road.shared(), strip([](double) { return 0.0; }), strip([](double w) { return w; }),
                           strip(room_beside),
                           level == 0 ? Shape{} : strip([](double w) { return std::max(w, bare_room); })});
        add_laybys(road, pavings.back(), from, to);
    }
    return pavings;
}

// A bus lane is beside its road's ribbon, so nothing else would close the seam where its turn ends.
Line overlapping_lanes(Line curve) {
    curve.insert(curve.begin(), curve[0] + unit(curve[0] - curve[1]) * 0.5);
    curve.push_back(curve.back() + unit(curve.back() - curve[curve.size() - 2]) * 0.5);
    return curve;
}

Paving junction_paving(const RoadPlan& plan, const JunctionPlan& junction) {
    Paving paving{junction.level, true};
    Shape roads;
    double narrowest = HUGE_VAL;
    const auto add_road = [&](const Road& road, double from, double to) {
        append(roads, united({road.course.ribbon(from, to, road.half_width(), road.half_width())}));
        append(paving.walked, united({road.course.ribbon(from, to, road.half_width() + road.walk_width(1),
                                                         road.half_width() + road.walk_width(-1))}));
        paving.shared &= road.shared();
        for (const int side : {1, -1}) {
            if (road.walk_width(side) > 0)
                narrowest = std::min(narrowest, std::max(road.walk_width(side), road.shared() ? 3.0 : 0.0));
        }
    };
    for (const Arm arm : junction.arms) {
        const Road& road = plan.roads[arm.road];
        const bool is_open_end = plan.is_dead_end(arm) && junction.turns.empty() && !road.closed;
        add_road(road, road.from_end(arm.end, is_open_end ? plan[arm].mouth - apron_length : 0),
                 road.from_end(arm.end, std::min(plan[arm].mouth + 0.5, road.length())));
    }
    for (const uint32_t inner : junction.inner_roads) add_road(plan.roads[inner], 0, plan.roads[inner].length());
    for (const TurnPlan& turn : junction.turns) {
        const Polyline curve(turn.buses_only ? overlapping_lanes(turn.curve) : turn.curve);
        append(roads, united({curve.ribbon(0, curve.length(), turn_half_width, turn_half_width)}));
    }
    roads = united(roads);
    const Shape filled = grown(grown(roads, kerb_radius), -kerb_radius - 0.07);
    paving.driven = tidied(united(roads, filled), 0.04);
    std::erase_if(paving.driven,
                  [](const Line& ring) { return signed_area(ring) < 0 && signed_area(ring) > -smallest_island; });
    paving.driven = united(paving.driven);

    double width = paving.shared ? verge_width : narrowest;
    if (narrowest == HUGE_VAL) width = 0;
    paving.walked = tidied(united(paving.walked, grown(paving.driven, std::max(width - 0.05, 0.0))), 0.04);
    paving.room = grown(paving.driven, room_beside(width));
    if (junction.level != 0) paving.deck = united(paving.walked, grown(paving.driven, bare_room));
    return paving;
}

void lay(Paving& paving, Ground& ground) {
    for (const Line& ring : paving.driven) ground.kerbs.add(closed(ring), paving.level);
    if (!paving.shared) ground.carriageway.add(paving.driven, paving.level);
    (paving.shared ? ground.shared : ground.pavement).add(std::move(paving.walked), paving.level);
    ground.driven.add(std::move(paving.driven), paving.level);
    ground.room.add(std::move(paving.room), paving.level);
    ground.decks.add(std::move(paving.deck), paving.level);
}

// It spans the deck, but stops short of any other road, whose cars would change level too.
RampPlan road_ramp(const RoadPlan& plan, const Segments& roads, uint32_t index, size_t span) {
    const Road& road = plan.roads[index];
    const double along = road.levels[span].from;
    RampPlan ramp{
        {road.course.at(along), road.course.direction(along)}, road.levels[span - 1].level, road.levels[span].level};
    for (const int side : {1, -1}) {
        const double width = road.walk_width(side);
        double reach = road.half_width() + std::max(width, bare_room);
        for (const Level level : {ramp.before, ramp.after}) {
            for (const Segment& other : roads.near(Bounds::around(ramp.centre.at, reach + 20), level)) {
                const double keep_off = plan.roads[other.owner].half_width() - 0.5;
                while (other.owner != index && reach > road.half_width() - 0.3 &&
                       segment_distance(ramp.centre.at, ramp.beside(side * reach), other.from, other.to) < keep_off)
                    reach -= 0.25;
            }
        }
        (side > 0 ? ramp.left : ramp.right) = reach;
        const double spanned = std::min(width, reach - road.half_width());
        if (spanned > 1) ramp.tracks.push_back({side * (road.half_width() + spanned / 2), spanned});
    }
    return ramp;
}

}  // namespace

void pave_roads(const RoadPlan& plan, Ground& ground) {
    for (auto& pavings : made_in_parallel(plan.roads.size(), [&](size_t i) { return road_pavings(plan.roads[i]); })) {
        for (Paving& paving : pavings) lay(paving, ground);
    }
    for (Paving& paving :
         made_in_parallel(plan.junctions.size(), [&](size_t i) { return junction_paving(plan, plan.junctions[i]); }))
        lay(paving, ground);

    const Segments roads = index_roads(plan);
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        const Road& road = plan.roads[i];
        for (const Layby& layby : road.laybys) {
            ground.sides.add(road.course.part(layby.from, layby.to, layby.side * (road.half_width() + layby.depth)), 0,
                             static_cast<uint32_t>(std::lround(road.walk_width(layby) * 100)));
        }
        for (size_t k = 0; k < road.levels.size(); ++k) {
            if (k > 0) ground.add_ramp(road_ramp(plan, roads, i, k));
            for (const int side : {1, -1}) {
                ground.sides.add(road.course.part(road.levels[k].from, road.span_end(k), side * road.half_width()),
                                 road.levels[k].level, static_cast<uint32_t>(std::lround(road.walk_width(side) * 100)));
            }
        }
    }
}

}  // namespace borough::bake
