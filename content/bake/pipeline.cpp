// The stages of baking, in order.

#include "content/bake/bake.hpp"
#include "content/bake/floors/floors.hpp"
#include "content/bake/ground/ground.hpp"
#include "content/bake/height.hpp"
#include "content/bake/kerbside/kerbside.hpp"
#include "content/bake/kerbside/roadside.hpp"
#include "content/bake/roads/lanes.hpp"
#include "content/bake/walks/walk_net.hpp"

namespace borough::bake {
namespace {

// In whole metres, and round all that has been made.
void set_world_edge(const Layout& layout, const Ground& ground, MapData& map) {
    Bounds bounds = layout.bounds.empty() && layout.has_land ? Bounds::around({}, 200) : layout.bounds;
    if (layout.bounds.empty() && layout.terrain && layout.terrain->heightmap)
        bounds = layout.terrain->heightmap->bounds();
    for (const OpenBuilding& building : layout.open_buildings)
        bounds.add(Bounds::of(building.points).grown(2).low).add(Bounds::of(building.points).grown(2).high);
    for (const std::shared_ptr<const Model>& model : layout.models) {
        for (const Facet& facet : model->facets)
            bounds.add(facet.bounds().grown(1).low).add(facet.bounds().grown(1).high);
    }
    for (const Layer* layer : {&ground.pavement, &ground.shared, &ground.decks}) {
        for (const auto& [level, extent] : layer->extents()) bounds.add(extent.low).add(extent.high);
    }
    for (const Wall& wall : map.walls) {
        // The land and its cliffs go on past the edge.
        if (wall.kind == WallKind::wall) bounds.add(to_vec(wall.from)).add(to_vec(wall.to));
    }
    for (const RingPoint& point : map.ring_points) bounds.add(to_vec(point.at));
    for (const WalkNode& node : map.walk_nodes)
        bounds.add(to_vec(node.at) - Vec{0.5, 0.5}).add(to_vec(node.at) + Vec{0.5, 0.5});
    for (const LanePoint& point : map.lane_points) bounds.add(to_vec(point.at));
    for (const Door& door : map.doors) bounds.add(to_vec(door.at));
    map.facts.low = world_box.nearest(to_point({std::floor(bounds.low.x), std::floor(bounds.low.y)}));
    map.facts.high = world_box.nearest(to_point({std::ceil(bounds.high.x), std::ceil(bounds.high.y)}));
}

void lay_walkways(RoadPlan& plan, const Ground& ground, const Obstacles& obstacles, MapData& map) {
    WalkNet net(ground, obstacles);
    trace_pavements(net);
    trace_paths(net);
    stitch_ramps(net);
    add_crossings(plan, net);
    finish_walkways(net, map);
}

Result<Bytes> run_stages(Layout layout, const BakeOptions& options) {
    const auto begin = [&](std::string_view stage) {
        if (options.progress) options.progress(stage);
    };
    clear_plots(layout);
    Layout raised = layout.has_height() ? take_raised_things(layout) : Layout{};
    MapData map{layout.facts};
    map.facts.drive_on = options.drive_on.value_or(layout.facts.drive_on);
    for (const auto& [reason, count] : layout.skipped) count_skipped(map, reason, count);

    begin("planning roads and junctions");
    lay_aisles(layout);
    RoadPlan plan = plan_roads(layout, map.facts.drive_on);
    Roadside roadside(layout, plan);
    plan_bus_lanes(plan, roadside, map);
    const Result<std::vector<Bay>> bays = plan_bays(layout, plan, roadside);
    if (!bays) return bays.error();

    begin("paving");
    Ground ground;
    pave_roads(plan, ground);
    pave_paths(layout, ground);
    for (const RampPlan& ramp : ground.ramps)
        map.ramps.push_back(
            {to_point(ramp.beside(ramp.left)), to_point(ramp.beside(-ramp.right)), ramp.after, ramp.before});

    begin("raising buildings and walls");
    Obstacles obstacles = raise_obstacles(layout, ground, map);

    if (layout.has_height()) {
        set_world_edge(layout, ground, map);
        const Status given = give_height(layout, std::move(raised), plan, ground, obstacles, map, begin);
        if (!given) return given.error();
    }

    begin("tracing walkways");
    lay_walkways(plan, ground, obstacles, map);

    begin("laying lanes and signals");
    const std::vector<LaidJunction> junctions = lay_lanes(layout, plan, map);
    find_conflicts(plan, junctions, map);
    lay_restrictions(plan, junctions, map);
    plan_signals(plan, junctions, map);
    lay_parking_places(*bays, map);
    if (const Status laid = lay_bus_lines(layout, ground, obstacles, map); !laid) return laid.error();

    begin("placing props and doors");
    place_props(layout, plan, ground, obstacles, map);
    const bool is_bare_level = !layout.has_land && map.walkways.empty();
    if (!is_bare_level) place_doors(layout, ground, obstacles, map);

    begin("building the navigation mesh");
    set_world_edge(layout, ground, map);
    pave_marked_floors(ground);
    build_mesh(ground, obstacles, map);
    if (is_bare_level) {
        WalkNet net(ground, obstacles);
        trace_main_floor(map, net);
        finish_walkways(net, map);
        place_doors(layout, ground, obstacles, map);
    }
    return Map::encode(map);
}

}  // namespace

Result<std::shared_ptr<const Map>> bake_map(const Layout& layout, const BakeOptions& options) {
    if (const Status sound = check(layout); !sound) return sound.error();
    Result<Bytes> bytes = run_stages(layout, options);
    return bytes ? Map::decode(std::move(*bytes)) : bytes.error();
}

}  // namespace borough::bake
