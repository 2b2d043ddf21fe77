#pragma once

// Small OpenStreetMap files.

#include "content/bake/osm/import.hpp"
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

inline const TagList residential{{"highway", "residential"}};
inline const std::string town_nodes = node_xml(1, 0, 0) + node_xml(-2, 1, 0) + node_xml(3, 2, 0) + node_xml(4, 1, 1);
inline const std::string town_ways = way_xml(1, {1, -2, 3}, residential) + way_xml(-2, {-2, 4}, residential);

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

}  // namespace borough::test
