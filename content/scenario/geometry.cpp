#include "content/scenario/geometry.hpp"

namespace borough::scenario {
namespace {

using bake::Line;
using bake::Vec;

constexpr size_t max_line_points = 10'000;
constexpr size_t max_prop_kinds = 200;
constexpr double max_height = 1000;

enum class GeometryKind : uint8_t { line, ring };

std::optional<Vec> as_point(TableReader& reader, const Node& node, std::string_view key) {
    if (node.kind != Node::Kind::list || node.items.size() != 2) {
        reader.report(node, "a point of " + in_quotes(key) + " must be [x, y], not " + node.shown());
        return std::nullopt;
    }
    const auto is_sound = [&](const Node& n) {
        return reader.is_number(n, key, -bake::max_coordinate, bake::max_coordinate);
    };
    if (std::count_if(node.items.begin(), node.items.end(), is_sound) != 2) return std::nullopt;
    return Vec{node.items[0].number, node.items[1].number};
}

// A point may be repeated, and a ring may end where it began.
Line as_line(TableReader& reader, const Node& node, std::string_view key, GeometryKind figure) {
    const bool listed = node.kind == Node::Kind::list && node.items.size() <= max_line_points &&
                        (node.items.empty() || node.items[0].kind != Node::Kind::number);
    if (!reader.expect(listed, node, key,
                       "a list of up to " + std::to_string(max_line_points) + " points, as in [[0, 0], [10, 0]]"))
        return {};
    Line line;
    bool sound = true;
    for (const Node& item : node.items) {
        const std::optional<Vec> point = as_point(reader, item, key);
        sound = sound && point;
        if (point && (line.empty() || line.back() != *point)) line.push_back(*point);
    }
    if (figure == GeometryKind::ring && line.size() > 1 && line.front() == line.back()) line.pop_back();
    if (const size_t fewest = figure == GeometryKind::ring ? 3 : 2; sound && line.size() < fewest)
        reader.report(node, in_quotes(key) + " needs at least " + std::to_string(fewest) + " different points");
    return line;
}

Line read_line(TableReader& reader, GeometryKind figure) {
    const Node* node = reader.need("points");
    return node != nullptr ? as_line(reader, *node, "points", figure) : Line{};
}

std::vector<Line> read_holes(TableReader& reader, std::string_view key) {
    std::vector<Line> holes;
    const Node* node = reader.take(key);
    if (node == nullptr || !reader.expect(node->kind == Node::Kind::list, *node, key, "a list of outlines"))
        return holes;
    for (const Node& item : node->items) holes.push_back(as_line(reader, item, key, GeometryKind::ring));
    return holes;
}

Line read_ends(TableReader& reader) {
    const std::optional<Vec> from = read_point(reader, "from");
    const std::optional<Vec> to = read_point(reader, "to");
    if (from && from == to) reader.report(*reader.table().find("to"), R"("from" and "to" are the same point)");
    return {from.value_or(Vec{}), to.value_or(Vec{})};
}

std::string read_name(TableReader& reader, std::string_view key = "name") {
    std::string name;
    reader.text(key, name);
    if (name.size() > Name::capacity)
        reader.report(*reader.table().find(key),
                      in_quotes(key) + " may have " + std::to_string(Name::capacity) + " bytes at most");
    return name;
}

void read_street(TableReader& reader, bake::Street& street) {
    street.points = read_line(reader, GeometryKind::line);
    bool one_way = false;
    reader.flag("one_way", one_way);
    reader.whole("lanes", street.lanes_forward, 1, bake::max_lanes);
    street.lanes_backward = one_way ? 0 : street.lanes_forward;
    reader.number("lane_width", street.lane_width, 2.5, 10);
    reader.number("speed_limit", street.speed_limit_kmh, 1, 1000);
    reader.number("pavement", street.pavement_left, 0, 40);
    street.pavement_right = street.pavement_left;
    bool has_parking = false;
    reader.flag("parking", has_parking);
    if (reader.table().find("parking") != nullptr)
        street.left.parking = has_parking ? bake::KerbParking::along : bake::KerbParking::none;
    reader.flag("bus_lane", street.left.bus_lane);
    if (has_parking && street.left.bus_lane)
        reader.report(*reader.table().find("parking"), "a street with a bus lane can have no parking");
    street.right = street.left;
}

void read_transit_line(TableReader& reader, bake::TransitLine& line, Diagnostics& mistakes) {
    reader.need("name");
    line.name = read_name(reader);
    line.prefab = read_name(reader, "prefab");
    line.buses = 1;
    reader.whole("buses", line.buses, 0, max_line_calls);
    const Node* stops = reader.need("stops");
    const bool is_listed = stops != nullptr && stops->kind == Node::Kind::list && stops->items.size() >= 2 &&
                           stops->items.size() <= max_line_calls;
    if (stops == nullptr ||
        !reader.expect(is_listed, *stops, "stops",
                       "a list of 2 to 250 stops, as in [[0, 5], { name = \"Market\", at = [200, 5] }]"))
        return;
    for (const Node& item : stops->items) {
        if (item.kind != Node::Kind::table) {
            line.stops.push_back({"", as_point(reader, item, "stops").value_or(Vec{})});
            continue;
        }
        TableReader stop(item, "stop", mistakes);
        line.stops.push_back({read_name(stop), read_point(stop, "at").value_or(Vec{})});
        stop.finish();
    }
}

void read_area(TableReader& reader, bake::Area& area) {
    area.points = read_line(reader, GeometryKind::ring);
    area.holes = read_holes(reader, "holes");
    area.kind = std::array{Cover::square, Cover::park,
                           Cover::water}[reader.choice("kind", {"square", "park", "water"}).value_or(0)];
}

// GIS programs write `floors` and `elevation` with meanings of their own.
bool is_own_key(const Node& table, std::string_view key) {
    const Node* node = table.find(key);
    return node != nullptr && !node->foreign;
}

// Gives nothing for a solid one.
std::optional<bake::OpenBuilding> read_inside(TableReader& reader, const bake::Building& building) {
    bool has_inside = is_own_key(reader.table(), "floors");
    const Node* inside = reader.table().find("inside");
    if (inside == nullptr || !inside->foreign || inside->kind == Node::Kind::flag) reader.flag("inside", has_inside);
    if (!has_inside) return std::nullopt;
    bake::OpenBuilding open{building.points, building.courtyards};
    double height = 0;
    reader.number("height", height, 0, max_height);
    open.floors = std::clamp(static_cast<int>(height / open.floor_height), 1, bake::max_floors);
    reader.whole("floors", open.floors, 1, bake::max_floors);
    if (height > 0) open.floor_height = height / open.floors;
    if (open.floor_height < 2.5 || open.floor_height > 10)
        reader.report(*reader.table().find("height"), "\"height\" must give each floor from 2.5 to 10 m");
    open.elevation = read_elevation(reader);
    if (const Node* level = reader.table().find("level"); level != nullptr && level->number != 0)
        reader.report(*level, "a building with an inside is raised by \"elevation\", and not by \"level\"");
    return open;
}

class GeometryReader {
public:
    TableReader& root;
    Diagnostics& mistakes;
    Diagnostics& warnings;
    mutable std::set<std::string> ignored;  // each is warned of once

    template <class T, class Read>
    void each(std::string_view key, std::vector<T>& things, Read read) const {
        for (const Node* table : root.tables(key)) {
            TableReader reader(*table, key, mistakes);
            T& thing = things.emplace_back();
            read(reader, thing);
            if constexpr (requires { thing.elevation; }) {
                if (is_own_key(*table, "elevation")) thing.elevation = read_elevation(reader);
            }
            if constexpr (requires { thing.height; }) {
                finish(reader, key, thing.level, &thing.height);
            } else {
                finish(reader, key, thing.level, nullptr);
            }
        }
    }

    // The built-in kinds may be changed, and keep what is not given.
    std::vector<bake::PropType> prop_kinds() const {
        std::vector<bake::PropType> kinds;
        for (const Node* table : root.tables("prop_kind", max_prop_kinds)) {
            TableReader reader(*table, "prop_kind", mistakes);
            reader.need("name");
            bake::PropType& kind = kinds.emplace_back(bake::PropType{read_name(reader)});
            for (const bake::PropType& built_in : bake::built_in_prop_kinds()) {
                if (same_keyword(built_in.name, kind.name)) kind = built_in;
            }
            reader.number("radius", kind.radius, 0, 2);
            reader.flag("scented", kind.scented);
            finish_keys(reader, "prop_kind");
        }
        return kinds;
    }

private:
    void finish(TableReader& reader, std::string_view key, Level& level, double* height) const {
        double unused = 0;
        reader.whole("level", level, -bake::max_level, bake::max_level);
        reader.number("height", height != nullptr ? *height : unused, 0, max_height);
        if (unused != 0) {
            warnings.emplace(reader.table().find("height")->place,
                             "\"height\" has no effect on [[" + std::string(key) + "]]; \"level\" raises or lowers it");
        }
        finish_keys(reader, key);
    }

    void finish_keys(TableReader& reader, std::string_view what) const {
        constexpr size_t most_warnings = 20;
        reader.finish();
        for (const Node& item : reader.table().items) {
            if (!item.foreign || reader.was_asked_for(item) || ignored.size() >= most_warnings) continue;
            const std::string warning = "the " + std::string(what) + " property " + in_quotes(item.key) + " is ignored";
            if (ignored.insert(warning).second) warnings.emplace(item.place, warning);
        }
    }
};

}  // namespace

std::optional<Vec> read_point(TableReader& reader, std::string_view key) {
    const Node* node = reader.need(key);
    return node != nullptr ? as_point(reader, *node, key) : std::nullopt;
}

std::optional<double> read_elevation(TableReader& reader) {
    const double limit = bake::to_double(max_elevation);
    const Node* node = reader.take("elevation");
    if (node == nullptr || !reader.is_number(*node, "elevation", -limit, limit)) return std::nullopt;
    return node->number;
}

bake::Layout read_geometry(TableReader& root, Diagnostics& mistakes, Diagnostics& warnings) {
    const GeometryReader geometry{root, mistakes, warnings};
    bake::Layout layout;
    geometry.each("street", layout.streets, read_street);
    geometry.each("area", layout.areas, read_area);
    geometry.each("footpath", layout.footpaths, [](TableReader& reader, bake::Footpath& path) {
        path.points = read_line(reader, GeometryKind::line);
        reader.number("width", path.width, 1, 40);
    });
    geometry.each("building", layout.buildings, [&](TableReader& reader, bake::Building& building) {
        building.points = read_line(reader, GeometryKind::ring);
        building.courtyards = read_holes(reader, "holes");
        if (std::optional<bake::OpenBuilding> open = read_inside(reader, building)) {
            layout.open_buildings.push_back(std::move(*open));
            building.points.clear();
        }
    });
    std::erase_if(layout.buildings, [](const bake::Building& building) { return building.points.empty(); });
    geometry.each("wall", layout.walls, [](TableReader& reader, bake::Barrier& wall) {
        wall.points = reader.take("points") != nullptr ? read_line(reader, GeometryKind::line) : read_ends(reader);
    });

    std::set<std::string> gate_names;
    geometry.each("gate", layout.gates, [&](TableReader& reader, bake::GatePlace& gate) {
        const Line ends = read_ends(reader);
        gate = {read_name(reader), ends[0], ends[1]};
        if (!gate.name.empty() && !gate_names.insert(gate.name).second)
            reader.report(*reader.table().find("name"), "another gate is named " + in_quotes(gate.name));
    });

    layout.prop_kinds = geometry.prop_kinds();
    const std::vector<bake::PropType> built_in = bake::built_in_prop_kinds();
    std::vector<std::string_view> kinds;
    for (const auto* list : {&built_in, &std::as_const(layout.prop_kinds)}) {
        for (const bake::PropType& kind : *list) kinds.emplace_back(kind.name);
    }
    geometry.each("prop", layout.props, [&](TableReader& reader, bake::PropPlace& prop) {
        prop.kind = kinds[reader.choice("kind", kinds).value_or(0)];
        prop.at = read_point(reader, "at").value_or(Vec{});
    });

    const auto read_at = [](TableReader& reader, auto& thing) { thing.at = read_point(reader, "at").value_or(Vec{}); };
    geometry.each("door", layout.doors, read_at);
    geometry.each("signal", layout.signals, read_at);
    geometry.each("parking", layout.parking_spots, read_at);
    geometry.each("car_park", layout.car_parks, [](TableReader& reader, bake::CarPark& park) {
        park.points = read_line(reader, GeometryKind::ring);
    });
    geometry.each("line", layout.lines,
                  [&](TableReader& reader, bake::TransitLine& line) { read_transit_line(reader, line, mistakes); });
    geometry.each("crossing", layout.crossings, [&](TableReader& reader, bake::CrossingPlace& crossing) {
        read_at(reader, crossing);
        reader.flag("signalled", crossing.signalled);
    });
    return layout;
}

}  // namespace borough::scenario
