#include "content/scenario/geojson.hpp"

#include "content/scenario/json_document.hpp"
#include "protocol/io/file.hpp"
#include "protocol/io/text.hpp"

namespace borough::scenario {
namespace {

enum class Drawn : uint8_t { point, line, polygon };

constexpr auto geometry_names = names("Point", "LineString", "Polygon");

struct FeatureType {
    std::string_view name;
    Drawn drawn;
};

constexpr std::array<FeatureType, 13> feature_types{{{"street", Drawn::line},
                                                     {"footpath", Drawn::line},
                                                     {"wall", Drawn::line},
                                                     {"gate", Drawn::line},
                                                     {"building", Drawn::polygon},
                                                     {"area", Drawn::polygon},
                                                     {"car_park", Drawn::polygon},
                                                     {"parking", Drawn::point},
                                                     {"prop", Drawn::point},
                                                     {"door", Drawn::point},
                                                     {"crossing", Drawn::point},
                                                     {"signal", Drawn::point},
                                                     {"prop_kind", Drawn::point}}};

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](std::string_view w) { return same_keyword(w, word); });
}

bool is_null(const Node* node) { return node == nullptr || (node->kind == Node::Kind::text && node->text.empty()); }

// Such as [] or [[]].
bool has_no_positions(const Node& coordinates) {
    return coordinates.kind == Node::Kind::list && std::ranges::all_of(coordinates.items, has_no_positions);
}

std::string without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

// A GIS program's columns are often all text, or have numbers for flags.
Node as_property(Node property) {
    property.foreign = true;
    property.text = without_blanks(property.text);
    const std::string word = property.kind == Node::Kind::text ? property.text : property.shown();
    if (is_any_of(property.key, {"oneway"})) property.key = "one_way";
    if (is_any_of(property.key, {"one_way", "signalled", "scented", "parking", "bus_lane"})) {
        const bool yes = is_any_of(word, {"true", "yes", "1"});
        if (!yes && !is_any_of(word, {"false", "no", "0"})) return property;
        property.kind = Node::Kind::flag;
        property.number = yes ? 1 : 0;
    } else if (is_any_of(property.key, {"name", "kind"})) {
        if (property.kind != Node::Kind::number) return property;
        property.kind = Node::Kind::text;
        property.text = word;
    } else {
        unquote_number(property);
    }
    return property;
}

class FeatureReader {
public:
    FeatureReader(Node& document, Diagnostics& mistakes, Diagnostics& warnings)
        : document_(document), mistakes_(mistakes), warnings_(warnings) {}

    void read(const Node& feature) {
        const Node* properties = feature.find("properties");
        const Node* named = properties != nullptr ? properties->find("type") : nullptr;
        if (is_null(named))
            return report(feature, R"(a feature needs the property "type", such as "street" or "building")");
        std::vector<std::string_view> known;
        for (const FeatureType& type : feature_types) {
            known.push_back(type.name);
            if (same_keyword(type.name, without_blanks(named->text))) return read(feature, *properties, type);
        }
        report(*named, unknown_name("type", named->kind == Node::Kind::text ? named->text : named->shown(), known));
    }

private:
    void report(const Node& node, std::string message) { mistakes_.emplace(node.place, std::move(message)); }

    void leave_out(const Node& empty) {
        warnings_.emplace(empty.place, "this " + std::string(type_.name) + " has empty coordinates, so it is left out");
    }

    void read(const Node& feature, const Node& properties, const FeatureType& type) {
        type_ = type;
        table_ = {.place = feature.place};
        for (const Node& item : properties.items) {
            if (is_any_of(item.key, {"type", "id", "fid", "points", "holes", "at", "from", "to"})) continue;
            if (Node property = as_property(item); !is_null(&property)) table_.items.push_back(std::move(property));
        }
        const Node* geometry = feature.find("geometry");
        if (type.name == "prop_kind") return add({});
        if (!is_null(geometry)) return read_geometry_of(*geometry);
        warnings_.emplace(feature.place, "this " + std::string(type.name) + " has no geometry, so it is left out");
    }

    void read_geometry_of(const Node& geometry) {
        const std::string_view name = geometry.text_of("type");
        const bool collection = same_keyword(name, "GeometryCollection");
        const Node* parts = geometry.find(collection ? "geometries" : "coordinates");
        if (parts == nullptr || parts->kind != Node::Kind::list)
            return report(geometry, R"(a geometry needs "type", and a list of "coordinates")");
        if (has_no_positions(*parts)) return leave_out(*parts);
        if (collection) {
            for (const Node& part : parts->items) read_geometry_of(part);
            return;
        }
        for (size_t i = 0; i < geometry_names.size(); ++i) {
            if (same_keyword(name, geometry_names[i])) return read_part(static_cast<Drawn>(i), *parts);
            if (!same_keyword(name, "Multi" + std::string(geometry_names[i]))) continue;
            for (const Node& part : parts->items) read_part(static_cast<Drawn>(i), part);
            return;
        }
        report(geometry, unknown_name("geometry", name, geometry_names));
    }

    // A line may be drawn as the rings of a polygon, and a polygon as a line that closes.
    void read_part(Drawn drawn, const Node& coordinates) {
        const std::vector<Node>& items = coordinates.items;
        const bool is_gate = type_.name == "gate";
        if (has_no_positions(coordinates)) {
            leave_out(coordinates);
        } else if ((drawn == Drawn::point) != (type_.drawn == Drawn::point) || (is_gate && drawn != Drawn::line)) {
            report(coordinates, "a " + std::string(type_.name) + " is a " +
                                    std::string(geometry_names[static_cast<size_t>(type_.drawn)]) + ", not a " +
                                    std::string(geometry_names[static_cast<size_t>(drawn)]));
        } else if (drawn == Drawn::point) {
            add({{"at", coordinates}});
        } else if (is_gate && items.size() != 2) {
            report(coordinates, "a gate is a line of 2 positions, not " + std::to_string(items.size()));
        } else if (is_gate) {
            add({{"from", items[0]}, {"to", items[1]}});
        } else if (drawn == Drawn::line || items.empty()) {
            add({{"points", coordinates}});
        } else if (type_.drawn == Drawn::line) {
            for (const Node& ring : items) read_part(Drawn::line, ring);
        } else {
            Node holes{.kind = Node::Kind::list, .items = {items.begin() + 1, items.end()}};
            std::erase_if(holes.items, has_no_positions);
            add({{"points", items[0]}, {"holes", holes}});
        }
    }

    void add(std::initializer_list<std::pair<std::string_view, Node>> shape) {
        // Each part has a copy of the properties, which a small file could otherwise multiply without end.
        if (copied_ > max_json_values) return;
        Node table = table_;
        copied_ += weight_of(table);
        if (copied_ > max_json_values) return report(table, "there are too many parts with too many properties");
        for (const auto& [key, node] : shape) table.items.emplace_back(node).key = key;
        Node* list = document_.find(type_.name);
        if (list == nullptr)
            list = &document_.items.emplace_back(Node{Node::Kind::list, table.place, std::string(type_.name)});
        if (list->kind == Node::Kind::table)
            *list = {.kind = Node::Kind::list, .place = list->place, .key = list->key, .items = {*list}};
        list->items.push_back(std::move(table));
    }

    static size_t weight_of(const Node& node) {
        size_t weight = 1 + (node.key.size() + node.text.size()) / sizeof(Node);
        for (const Node& item : node.items) weight += weight_of(item);
        return weight;
    }

    Node& document_;
    Diagnostics& mistakes_;
    Diagnostics& warnings_;
    FeatureType type_{};
    Node table_;  // the properties of the feature that is being read
    size_t copied_ = 0;
};

std::optional<Node> read_geojson(const std::string& path, uint32_t source, Diagnostics& mistakes) {
    const auto refuse = [&](std::string message) {
        mistakes.emplace(SourceLocation{source}, std::move(message));
        return std::nullopt;
    };
    const Result<std::string> bytes = read_file(path, max_geojson_bytes + 1);
    if (!bytes) return refuse("the file cannot be read: " + bytes.error().message);
    if (bytes->size() > max_geojson_bytes)
        return refuse("GeoJSON may have " + std::to_string(max_geojson_bytes >> 20) + " MiB at most");
    const Result<std::string> text = plain_text(*bytes);
    if (!text) return refuse("this is not GeoJSON, which is text: " + text.error().message);
    std::optional<Node> geojson = parse_json(*text, source, mistakes);
    if (!geojson || same_keyword(geojson->text_of("type"), "Feature")) return geojson;
    const Node* features = geojson->find("features");
    if (features == nullptr || features->kind != Node::Kind::list)
        return refuse(R"(this is not GeoJSON with a list of "features", nor a single Feature)");
    return geojson;
}

}  // namespace

bool is_geojson_file(const std::string& path) {
    if (is_any_of(std::string_view(path).substr(path.rfind('.') + 1), {"geojson", "json"})) return true;
    const Result<std::string> start = read_file(path, size_t{1} << 16);
    return start && first_character(*start) == '{';
}

MapFacts add_geojson(const std::string& path, uint32_t source, Node& document, Diagnostics& mistakes,
                     Diagnostics& warnings) {
    std::optional<Node> geojson = read_geojson(path, source, mistakes);
    const std::optional<MapFacts> facts = geojson ? project_positions(*geojson, mistakes) : std::nullopt;
    if (!facts) return {};
    FeatureReader reader(document, mistakes, warnings);
    for (const Node& feature : features_of(*geojson)) reader.read(feature);
    if (features_of(*geojson).empty())
        warnings.emplace(geojson->place, "there are no features, so the map is open ground");
    return *facts;
}

}  // namespace borough::scenario
