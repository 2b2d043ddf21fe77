#include "tools/bake/bake.hpp"

namespace borough::bake {

std::string default_cache_folder() { return {}; }

Result<std::shared_ptr<const Map>> load_map(const MapSource& source, const Layout& extra, const BakeOptions& options) {
    if (source.kind != MapSource::Kind::open) return Error{"only the open map can be baked so far"};
    return bake_map(extra, options);
}

Result<std::shared_ptr<const Map>> bake_map(const Layout& layout, const BakeOptions&) {
    if (const Status sound = check(layout); !sound) return sound.error();
    MapData data;
    const auto add_wall = [&](Vec a, Vec b, double height, Level level) {
        data.walls.push_back({to_point(a), to_point(b), {}, to_fixed(height), level});
    };
    for (const Barrier& wall : layout.walls) {
        for (size_t i = 1; i < wall.points.size(); ++i)
            add_wall(wall.points[i - 1], wall.points[i], wall.height, wall.level);
    }
    for (const Building& house : layout.buildings) {
        for (size_t i = 0; i < house.points.size(); ++i)
            add_wall(house.points[i], house.points[(i + 1) % house.points.size()], house.height, house.level);
    }
    for (const GatePlace& gate : layout.gates)
        data.gateways.push_back({Name::of(gate.name), to_point(gate.from), to_point(gate.to), gate.level});
    return Map::decode(Map::encode(data));
}

}  // namespace borough::bake
