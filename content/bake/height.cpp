#include "content/bake/height.hpp"

#include "content/bake/floors/floors.hpp"
#include "content/bake/floors/site.hpp"
#include "content/bake/geometry/convex.hpp"
#include "content/bake/open_building.hpp"
#include "content/bake/terrain/solids.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

// A neighbour that is only touched stays.
constexpr double party_wall = 0.75;

bool lies_within(const Line& ring, const Shape& shape) {
    // An upright face has no area, and overlaps nothing.
    const auto is_inside = [&](Vec at) { return contains(shape, at); };
    return std::ranges::any_of(ring, is_inside) || !overlap({ring}, shape).empty();
}

Status add_insides(Layout& layout, const Land* land) {
    for (const OpenBuilding& building : layout.open_buildings) {
        Result<Model> model = build_inside(building, layout, land);
        if (!model) return model.error();
        layout.models.push_back(std::make_shared<const Model>(std::move(*model)));
    }
    for (const OpenBuilding& building : layout.open_buildings)
        std::erase_if(layout.doors, [&](const DoorPlace& door) { return opens_into(door, building); });
    return {};
}

void add_fixtures(const Model& model, const Land* land, Layout& raised) {
    for (const Fixture& fixture : model.fixtures) {
        const Vec at = fixture.foot.plan();
        const double elevation = fixture.foot.z + lift_of(model, land);
        if (fixture.kind == Fixture::Kind::door)
            raised.doors.push_back({.at = at, .elevation = elevation, .step = fixture.reach});
        if (fixture.kind == Fixture::Kind::gate)
            raised.gates.push_back({fixture.name, at - fixture.reach, at + fixture.reach, 0, elevation});
        if (fixture.kind == Fixture::Kind::prop) raised.props.push_back({fixture.name, at, 0, false, elevation});
    }
}

void find_levels(Layout& raised, const Map& floors, MapData& map) {
    const auto settle = [&](auto& things, std::string_view what, auto place_of) {
        const size_t lost = std::erase_if(things, [&](auto& thing) {
            const std::optional<Footing> ground =
                ground_nearest(floors, {to_point(place_of(thing)), to_fixed(thing.elevation.value_or(0))});
            thing.level = ground ? ground->level : no_floor;
            return !ground;
        });
        count_skipped(map, std::string(what) + " with no floor within a metre", static_cast<uint32_t>(lost));
    };
    settle(raised.walls, "wall", [](const Barrier& wall) { return mix(wall.points[0], wall.points[1], 0.5); });
    settle(raised.gates, "gate", [](const GatePlace& gate) { return mix(gate.from, gate.to, 0.5); });
    settle(raised.props, "prop", [](const PropPlace& prop) { return prop.at; });
    settle(raised.doors, "door", [](const DoorPlace& door) { return door.at + door.step; });
}

// Names must differ, and a mesh that is placed twice has the same ones twice.
void number_gates(std::vector<GatePlace>& gates, const MapData& map) {
    std::set<std::string> taken;
    for (const Gateway& gateway : map.gateways) taken.emplace(gateway.name.view());
    std::map<std::string, int> last_number;
    for (GatePlace& gate : gates) {
        const std::string stem = gate.name;
        while (!stem.empty() && !taken.insert(gate.name).second)
            gate.name = stem + "_" + std::to_string(++last_number[stem] + 1);
    }
}

}  // namespace

void clear_plots(Layout& layout) {
    if (layout.buildings.empty() || (layout.models.empty() && layout.open_buildings.empty()) || !layout.has_land)
        return;
    SpatialGrid grid(32);
    std::vector<Shape> cores;
    for (const Building& building : layout.buildings) {
        grid.add(count_of(cores), Bounds::of(building.points), building.level);
        cores.push_back(grown(shape_of(building.points, building.courtyards), -party_wall, Corners::sharp));
    }
    std::vector<bool> is_replaced(cores.size());
    const auto cover = [&](const Line& ring) {
        const Bounds bounds = Bounds::of(ring);
        grid.for_each(bounds, 0, [&](uint32_t i) {
            if (!is_replaced[i] && bounds.overlaps(bounds_of(cores[i]))) is_replaced[i] = lies_within(ring, cores[i]);
        });
    };
    for (const std::shared_ptr<const Model>& model : layout.models) {
        for (const Facet& facet : model->facets) cover(seen_from_above(convex_of(facet)));
    }
    for (const OpenBuilding& building : layout.open_buildings) cover(building.points);

    std::vector<Building> kept;
    for (size_t i = 0; i < cores.size(); ++i) {
        if (is_replaced[i]) ++layout.skipped["building that a mesh or a building with an inside replaces"];
        if (!is_replaced[i]) kept.push_back(std::move(layout.buildings[i]));
    }
    layout.buildings = std::move(kept);
}

Layout take_raised_things(Layout& layout) {
    for (DoorPlace& door : layout.doors) {
        const auto is_its = [&](const OpenBuilding& building) { return opens_into(door, building); };
        if (std::ranges::any_of(layout.open_buildings, is_its)) door.elevation.reset();
    }
    Layout raised;
    const auto take = [&](auto list) {
        const auto is_raised = [](const auto& thing) { return thing.elevation.has_value(); };
        std::ranges::copy_if(layout.*list, std::back_inserter(raised.*list), is_raised);
        std::erase_if(layout.*list, is_raised);
    };
    take(&Layout::walls);
    take(&Layout::gates);
    take(&Layout::props);
    take(&Layout::doors);
    return raised;
}

Status give_height(Layout& layout, Layout raised, const RoadPlan& plan, Ground& ground, Obstacles& obstacles,
                   MapData& map, FunctionRef<void(std::string_view stage)> begin) {
    std::optional<Land> shaped;
    if (layout.has_land) {
        begin("grading the land");
        Result<Land> made = Land::shape(layout, plan, ground, map, begin);
        if (!made) return made.error();
        shaped = std::move(*made);
    }
    const Land* land = shaped ? &*shaped : nullptr;
    if (Status built = add_insides(layout, land); !built) return built;
    if (Status laid = lay_floors(layout, land, ground, obstacles, map, begin); !laid) return laid;

    for (const std::shared_ptr<const Model>& model : layout.models) add_fixtures(*model, land, raised);
    std::shared_ptr<const Map> floors;
    if (!raised.empty() || (land == nullptr && (!layout.buildings.empty() || !layout.walls.empty()))) {
        const Result<std::shared_ptr<const Map>> so_far = Map::decode(Map::encode(map));
        if (!so_far) return so_far.error();
        floors = *so_far;
        find_levels(raised, *floors, map);
    }
    number_gates(raised.gates, map);
    raise_barriers(raised, ground, obstacles, map);
    layout.props.insert(layout.props.end(), raised.props.begin(), raised.props.end());
    layout.doors.insert(layout.doors.end(), raised.doors.begin(), raised.doors.end());
    add_relief(raise_solids(map, land, floors.get()), map);
    return {};
}

}  // namespace borough::bake
