// The stages of baking, in order.

#include "content/bake/bake.hpp"
#include "content/bake/floors/floors.hpp"
#include "content/bake/ground/ground.hpp"
#include "content/bake/roads/lanes.hpp"
#include "content/bake/walks/walk_net.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

// In whole metres, and round all that has been made.
void set_world_edge(const Layout& layout, const Ground& ground, MapData& map) {
    Bounds bounds = layout.bounds.empty() && layout.has_land ? Bounds::around({}, 200) : layout.bounds;
    for (const std::shared_ptr<const Model>& model : layout.models) {
        for (const Facet& facet : model->facets)
            bounds.add(facet.bounds().grown(1).low).add(facet.bounds().grown(1).high);
    }
    for (const Layer* layer : {&ground.pavement, &ground.shared, &ground.decks}) {
        for (const auto& [level, extent] : layer->extents()) bounds.add(extent.low).add(extent.high);
    }
    for (const Wall& wall : map.walls) bounds.add(to_vec(wall.from)).add(to_vec(wall.to));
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

// The land, the meshes, and what stands on them.
Status give_height(const Layout& layout, const RoadPlan& plan, Ground& ground, Obstacles& obstacles, MapData& map,
                   FunctionRef<void(std::string_view)> begin) {
    // The world's edge may yet move out a little, and floors are found up to a tile beyond it.
    constexpr double beyond_the_edge = 20;
    set_world_edge(layout, ground, map);
    std::optional<Land> land;
    if (layout.has_land) {
        begin("grading the land");
        const Bounds world{to_vec(map.facts.low), to_vec(map.facts.high)};
        Result<Land> shaped = Land::shape(layout, plan, ground, world.grown(beyond_the_edge));
        if (!shaped) return shaped.error();
        land = std::move(*shaped);
        land->fence_cliffs(obstacles, map);
    }
    if (Status laid = lay_floors(layout, land ? &*land : nullptr, ground, obstacles, map, begin); !laid) return laid;
    if (land) {
        add_relief(raise_solids(map, [&](Vec at, Level level) { return land->elevation(at, level); }), map);
    } else if (!layout.buildings.empty() || !layout.walls.empty()) {
        const Result<std::shared_ptr<const Map>> so_far = Map::decode(Map::encode(map));
        if (!so_far) return so_far.error();
        const auto on_floors = [&](Vec at, Level level) {
            return to_double(elevation_at(**so_far, to_point(at), level));
        };
        add_relief(raise_solids(map, on_floors), map);
    }
    return {};
}

Result<Bytes> run_stages(const Layout& layout, const BakeOptions& options) {
    const auto begin = [&](std::string_view stage) {
        if (options.progress) options.progress(stage);
    };
    MapData map{layout.facts};
    map.facts.drive_on = options.drive_on.value_or(layout.facts.drive_on);
    for (const auto& [reason, count] : layout.skipped) count_skipped(map, reason, count);

    begin("planning roads and junctions");
    RoadPlan plan = plan_roads(layout, map.facts.drive_on);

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
        if (const Status given = give_height(layout, plan, ground, obstacles, map, begin); !given) return given.error();
    }

    begin("tracing walkways");
    lay_walkways(plan, ground, obstacles, map);

    begin("laying lanes and signals");
    const std::vector<LaidJunction> junctions = lay_lanes(layout, plan, map);
    find_conflicts(plan, junctions, map);
    lay_restrictions(plan, junctions, map);
    plan_signals(plan, junctions, map);

    begin("placing props and doors");
    place_props(layout, plan, ground, obstacles, map);
    place_doors(layout, ground, obstacles, map);

    begin("building the navigation mesh");
    set_world_edge(layout, ground, map);
    pave_marked_floors(ground);
    build_mesh(ground, obstacles, map);
    return Map::encode(map);
}

}  // namespace

Result<std::shared_ptr<const Map>> bake_map(const Layout& layout, const BakeOptions& options) {
    if (const Status sound = check(layout); !sound) return sound.error();
    Result<Bytes> bytes = run_stages(layout, options);
    return bytes ? Map::decode(std::move(*bytes)) : bytes.error();
}

}  // namespace borough::bake
