#include "sim/map/map.hpp"

#include "sim/state/archive.hpp"
#include "sim/state/digest.hpp"

namespace borough {

Bytes Map::encode(const MapData& data) {
    size_t tables = 1;
    for_each_table(data, [&](const auto&) { ++tables; });
    Bytes bytes(map_header_size);
    ArchiveWriter writer(bytes, tables);
    write_structs(writer, schema_of<MapFacts>(), &data.facts, 1);
    for_each_table(
        data, [&]<class T>(const Rows<T>& rows) { write_structs(writer, schema_of<T>(), rows.data(), rows.size()); });
    seal_map(bytes);
    return bytes;
}

Result<std::shared_ptr<const Map>> Map::decode(Bytes bytes) {
    const Result<ByteView> tables = unseal_map(bytes);
    if (!tables) return tables.error();
    const Result<Archive> archive = Archive::parse(*tables);
    if (!archive) return archive.error();
    auto map = std::make_shared<Map>();
    const auto stored_rows = [&](std::string_view name) {
        return archive->find(name) ? archive->find(name)->rows : 0U;
    };
    if (stored_rows(MapFacts::label) != 1) return Error{"the map has no facts"};
    // A table with most of its columns left out would take far more memory than it does bytes.
    uint64_t memory = 0;
    for_each_table(*map, [&]<class T>(const Rows<T>&) { memory += uint64_t{stored_rows(T::label)} * sizeof(T); });
    if (memory > 8 * uint64_t{bytes.size()}) return Error{"the map's tables lack most of their columns"};
    Status read = read_structs(*archive->find(MapFacts::label), schema_of<MapFacts>(), &map->facts, stored_rows);
    for_each_table(*map, [&]<class T>(Rows<T>& rows) {
        rows.resize(stored_rows(T::label));
        if (read && !rows.empty())
            read = read_structs(*archive->find(T::label), schema_of<T>(), rows.data(), stored_rows);
    });
    if (!read) return read.error();
    if (const Status sound = check_map(*map); !sound) return sound.error();
    map->hash_ = digest(bytes);
    map->bytes_ = std::move(bytes);
    map->build_indexes();
    if (map->has_height()) map->index_relief();
    return std::shared_ptr<const Map>(std::move(map));
}

uint32_t Map::row_count(std::string_view table) const {
    size_t count = 0;
    for_each_table(*this, [&]<class T>(const Rows<T>& rows) { count = T::label == table ? rows.size() : count; });
    return static_cast<uint32_t>(count);
}

void Map::build_indexes() {
    const auto index = [](const auto& rows, int cell_bits, auto box_of) {
        std::vector<Box> boxes;
        boxes.reserve(rows.size());
        for (const auto& row : rows) boxes.push_back(box_of(row));
        return BoxIndex(boxes, cell_bits);
    };
    wall_index_ = index(walls, 3, [](const Wall& wall) { return Box::spanning(wall.from, wall.to, wall.radius); });
    ramp_index_ = index(ramps, 4, [](const Ramp& ramp) { return Box::spanning(ramp.from, ramp.to); });
    prop_index_ = index(props, 4, [](const Prop& prop) { return Box{prop.at, prop.at}; });
    door_index_ = index(doors, 5, [](const Door& door) { return Box{door.at, door.at}; });
    walkway_index_ = index(walkways, 4, [this](const Walkway& way) {
        return Box::spanning(walk_nodes[way.from].at, walk_nodes[way.to].at, way.half_width);
    });
    const auto grow = [](Box& box, Point p) {
        box = {{min(box.low.x, p.x), min(box.low.y, p.y)}, {max(box.high.x, p.x), max(box.high.y, p.y)}};
    };
    outline_index_ = index(outlines, 5, [&](const Outline& outline) {
        Box box{world_box.high, world_box.low};
        for (const Ring& ring : rings[outline.rings]) {
            for (const RingPoint& point : ring_points[ring.points]) grow(box, point.at);
        }
        return box;
    });
    cell_index_ = index(nav_cells, 3, [&](const NavCell& cell) {
        Box box{world_box.high, world_box.low};
        for (const NavEdge& edge : nav_edges[cell.edges]) grow(box, edge.from);
        return box;
    });
}

void Map::index_relief() {
    bottom_ = std::ranges::min(vertices, {}, &Vertex::elevation).elevation - 1_m;
    solids_ = Bvh(vertices, triangles);
    std::vector<Box> boxes;
    for (const Triangle& triangle : triangles) {
        if (!triangle.is_underfoot()) continue;
        const std::array corners{vertices[triangle.corners[0]], vertices[triangle.corners[1]],
                                 vertices[triangle.corners[2]]};
        const Box side = Box::spanning(corners[0].at, corners[1].at);
        boxes.push_back({Box::spanning(side.low, corners[2].at).low, Box::spanning(side.high, corners[2].at).high});
        underfoot_.push_back({corners, triangle.face, triangle.level});
    }
    underfoot_index_ = BoxIndex(boxes, 2);
}

}  // namespace borough
