#pragma once

// Small OpenStreetMap files.

#include "content/bake/osm/import.hpp"
#include "content/bake/osm/values.hpp"
#include "tests/content/bake/fixtures.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {

using TagList = std::vector<std::pair<std::string, std::string>>;

inline std::string tag_xml(const TagList& tags) {
    std::string xml;
    for (const auto& [key, value] : tags)
        xml.append("<tag k='").append(key).append("' v='").append(value).append("'/>");
    return xml;
}

// Near 0 degrees north and east, where a thousandth of a degree is 111 m.
inline std::string node_xml(int id, double x, double y, const TagList& tags = {}) {
    return "<node id='" + std::to_string(id) + "' lon='" + std::to_string(x / 1000) + "' lat='" +
           std::to_string(y / 1000) + "'>" + tag_xml(tags) + "</node>\n";
}

inline std::string way_xml(int id, const std::vector<int>& nodes, const TagList& tags,
                           const std::string& attributes = "") {
    std::string xml = "<way id='" + std::to_string(id) + "' " + attributes + ">";
    for (const int node : nodes) xml += "<nd ref='" + std::to_string(node) + "'/>";
    return xml + tag_xml(tags) + "</way>\n";
}

struct Member {
    std::string type;
    int id = 0;
    std::string role;
};

inline std::string relation_xml(const std::vector<Member>& members, const TagList& tags, int id = 1) {
    std::string xml = "<relation id='" + std::to_string(id) + "'>";
    for (const Member& m : members)
        xml += "<member type='" + m.type + "' ref='" + std::to_string(m.id) + "' role='" + m.role + "'/>";
    return xml + tag_xml(tags) + "</relation>\n";
}

// Nodes `id` to `id` + 3, and a closed way of the same id.
inline std::string box_xml(int id, bake::Vec low, bake::Vec high, const TagList& tags) {
    return node_xml(id, low.x, low.y) + node_xml(id + 1, high.x, low.y) + node_xml(id + 2, high.x, high.y) +
           node_xml(id + 3, low.x, high.y) + way_xml(id, {id, id + 1, id + 2, id + 3, id}, tags);
}

inline TagList with(TagList tags, const TagList& more) {
    tags.insert(tags.end(), more.begin(), more.end());
    return tags;
}

// From "key=value,key=value".
inline TagList tags_of(std::string_view text) {
    TagList tags;
    for (const std::string_view tag : bake::list_items(text, ','))
        tags.emplace_back(tag.substr(0, tag.find('=')), tag.substr(tag.find('=') + 1));
    return tags;
}

inline const TagList residential{{"highway", "residential"}};
inline const std::string town_nodes = node_xml(1, 0, 0) + node_xml(-2, 1, 0) + node_xml(3, 2, 0) + node_xml(4, 1, 1);
inline const std::string town_ways = way_xml(1, {1, -2, 3}, residential) + way_xml(-2, {-2, 4}, residential);

// A ring road, way 100, round the map's origin. Nodes 1 to 4 are on it 222 m to the west, north, east and south.
inline const std::string ring_road = node_xml(1, -2, 0) + node_xml(2, 0, 2) + node_xml(3, 2, 0) + node_xml(4, 0, -2) +
                                     node_xml(101, -2, 2) + node_xml(102, 2, 2) + node_xml(103, 2, -2) +
                                     node_xml(104, -2, -2) +
                                     way_xml(100, {1, 101, 2, 102, 3, 103, 4, 104, 1}, residential);

inline std::string osm_xml(const std::string& objects) {
    return "<?xml version='1.0'?>\n<osm version='0.6'>\n" + objects + "</osm>\n";
}

inline Result<std::shared_ptr<const Map>> load_text(const std::string& text, const bake::BakeOptions& options = {},
                                                    const bake::Layout& extra = {}) {
    const ScratchDir dir;
    return bake::load_map({.kind = bake::MapSource::Kind::file, .path = dir.write("town", text)}, extra, options);
}

inline bake::Layout import_text(const std::string& objects) {
    const ScratchDir dir;
    return bake::import_osm(dir.write("town.osm", osm_xml(objects)), std::nullopt).or_throw();
}

inline std::vector<bake::Street> streets_of_way(const bake::Layout& layout, int way) {
    std::vector<bake::Street> streets = layout.streets;
    std::erase_if(streets, [&](const bake::Street& street) { return street.way != way; });
    return streets;
}

inline bool is_under_water(const bake::Layout& layout, bake::Vec at) {
    return std::any_of(layout.areas.begin(), layout.areas.end(), [&](const bake::Area& area) {
        return area.kind == Cover::water && contains(bake::shape_of(area.points, area.holes), at);
    });
}

}  // namespace borough::test
