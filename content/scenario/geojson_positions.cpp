#include "content/scenario/geojson.hpp"

#include "content/bake/osm/earth.hpp"
#include "content/scenario/json_document.hpp"
#include "content/scenario/table_reader.hpp"

namespace borough::scenario {
namespace {

constexpr std::string_view metres_hint = R"(. If the file is in metres, give it "units": "metres" beside its "type")";

bool is_position(const Node& node) {
    const auto is_number = [](const Node& item) { return item.kind == Node::Kind::number; };
    return node.kind == Node::Kind::list && node.items.size() >= 2 &&
           std::all_of(node.items.begin(), node.items.end(), is_number);
}

void gather_positions(Node& coordinates, std::vector<Node*>& found) {
    std::for_each(coordinates.items.begin(), coordinates.items.end(), unquote_number);
    if (is_position(coordinates)) return found.push_back(&coordinates);
    for (Node& item : coordinates.items) gather_positions(item, found);
}

// Any other member is foreign, and means nothing even if it looks like GeoJSON.
void gather_from_geometry(Node* geometry, std::vector<Node*>& found) {
    if (geometry == nullptr) return;
    const bool collection = same_keyword(geometry->text_of("type"), "GeometryCollection");
    Node* parts = geometry->find(collection ? "geometries" : "coordinates");
    if (parts == nullptr) return;
    if (!collection) return gather_positions(*parts, found);
    for (Node& part : parts->items) gather_from_geometry(&part, found);
}

bake::GeoPoint geo_point_of(const Node& position) { return {position.items[0].number, position.items[1].number}; }

bool is_on_earth(bake::GeoPoint p) { return std::abs(p.longitude) <= 360 && std::abs(p.latitude) <= 90; }

// Longitudes are taken from the first, so that a level may lie across the date line.
bake::GeoPoint middle_of(const std::vector<Node*>& positions) {
    const double first = geo_point_of(*positions[0]).longitude;
    bake::Bounds bounds;
    for (const Node* position : positions) {
        const bake::GeoPoint p = geo_point_of(*position);
        bounds.add({std::remainder(p.longitude - first, 360), p.latitude});
    }
    const bake::Vec middle = mix(bounds.low, bounds.high, 0.5);
    return {first + middle.x, middle.y};
}

// Files from before RFC 7946 may name another system, which would otherwise be misread as degrees.
bool check_reference_system(const Node& geojson, Diagnostics& mistakes) {
    const Node* crs = geojson.find("crs");
    const Node* properties = crs != nullptr ? crs->find("properties") : nullptr;
    const std::string_view name = properties != nullptr ? properties->text_of("name") : "";
    const std::string_view code = name.substr(name.find_last_of(":/") + 1);
    for (const std::string_view known : names("", "CRS84", "4326", "4979", "4258", "4269")) {
        if (same_keyword(code, known)) return true;
    }
    mistakes.emplace(crs->place, "the coordinates are in " + in_quotes(name) +
                                     ": export the file as WGS 84 (EPSG:4326), in longitude and latitude");
    return false;
}

}  // namespace

std::span<Node> features_of(Node& geojson) {
    if (same_keyword(geojson.text_of("type"), "Feature")) return {&geojson, 1};
    return geojson.find("features")->items;
}

std::optional<MapFacts> project_positions(Node& geojson, Diagnostics& mistakes) {
    const auto refuse = [&](const Node& node, const std::string& message) {
        mistakes.emplace(node.place, message);
        return std::nullopt;
    };
    std::vector<Node*> positions;
    for (Node& feature : features_of(geojson)) gather_from_geometry(feature.find("geometry"), positions);
    for (Node* position : positions) position->items.resize(2);
    const size_t earlier = mistakes.size();
    const size_t units =
        TableReader(geojson, "", mistakes).choice("units", {"degrees", "metres", "meters", "m"}).value_or(0);
    if (mistakes.size() > earlier) return std::nullopt;
    if (units != 0 || positions.empty()) return MapFacts{};
    if (!check_reference_system(geojson, mistakes)) return std::nullopt;

    for (const Node* position : positions) {
        if (!is_on_earth(geo_point_of(*position)))
            return refuse(*position, "this is not a longitude and then a latitude" + std::string(metres_hint));
    }
    Node* given = geojson.find("origin");
    if (given != nullptr) std::for_each(given->items.begin(), given->items.end(), unquote_number);
    if (given != nullptr && !(is_position(*given) && is_on_earth(geo_point_of(*given))))
        return refuse(*given, R"("origin" must be two numbers in degrees: [longitude, latitude])");
    const bake::GeoPoint origin = given != nullptr ? geo_point_of(*given) : middle_of(positions);
    const MapFacts facts{.drive_on = bake::driving_side(origin),
                         .on_earth = true,
                         .latitude = static_cast<int32_t>(std::lround(origin.latitude * 1e7)),
                         .longitude = static_cast<int32_t>(std::lround(std::remainder(origin.longitude, 360) * 1e7))};
    const bake::TangentPlane plane({facts.longitude / 1e7, facts.latitude / 1e7});
    for (Node* position : positions) {
        const bake::Vec at = plane.place(geo_point_of(*position));
        if (std::max(std::abs(at.x), std::abs(at.y)) > bake::max_coordinate) {
            return refuse(*position,
                          "as a longitude and a latitude, this is more than 15,950 m from the level's origin" +
                              std::string(metres_hint));
        }
        position->items[0].number = at.x;
        position->items[1].number = at.y;
    }
    return facts;
}

}  // namespace borough::scenario
