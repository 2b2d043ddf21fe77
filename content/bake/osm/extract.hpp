#pragma once

// The objects of an OpenStreetMap file, whatever its format and order.

#include "content/bake/bake.hpp"

namespace borough::bake {

inline constexpr size_t max_osm_nodes = 20'000'000;
inline constexpr size_t max_osm_references = 160'000'000;  // from ways to nodes; a tag or a member counts as eight

// `run` and `serve` have no --bbox, so this names the command that has.
inline constexpr std::string_view how_to_cut =
    "cut out a part with `borough map bake FILE --bbox W,S,E,N -o part.map`, and use part.map as the map";

using OsmId = int64_t;

struct GeoPoint {
    double longitude = 0;
    double latitude = 0;
};

class Tags {
public:
    void add(std::string_view key, std::string_view value);
    // Where both have a key, its own value counts.
    void add(const Tags& more) { items_.insert(items_.end(), more.items_.begin(), more.items_.end()); }
    size_t size() const { return items_.size(); }
    // Empty if there is no such tag.
    std::string_view operator[](std::string_view key) const;
    // The value of the first of the keys that is there.
    std::string_view first_of(std::initializer_list<std::string_view> keys) const;
    // Whether the tag is there and is not "no".
    bool says(std::string_view key) const { return !(*this)[key].empty() && (*this)[key] != "no"; }
    // Whether the other has each of these tags.
    bool is_part_of(const Tags& other) const;

private:
    std::vector<std::pair<std::string, std::string>> items_;
};

bool is_one_of(std::string_view value, std::initializer_list<std::string_view> values);
inline bool is_bus_route(const Tags& tags) {
    return tags["type"] == "route" && is_one_of(tags["route"], {"bus", "trolleybus"});
}

enum class OsmKind : uint8_t { node, way, relation };

struct OsmMember {
    OsmKind kind = OsmKind::node;
    OsmId id = 0;
    std::string role;
};

struct OsmObject {
    OsmKind kind = OsmKind::node;
    OsmId id = 0;
    uint32_t version = 0;
    bool deleted = false;
    std::optional<GeoPoint> place;
    Tags tags;
    std::vector<OsmId> nodes;
    std::vector<OsmMember> members;
};

// A node that a file gives by its place alone is named after that place, far below any real id.
OsmId id_for_place(GeoPoint place);
inline constexpr OsmId unknown_node = INT64_MIN;

// Each list is in order of id, with the latest version of each object and nothing that was deleted.
struct Extract {
    struct Node {
        OsmId id = 0;
        uint32_t version = 0;
        bool deleted = false;
        GeoPoint place;
    };

    std::vector<Node> nodes;
    std::vector<OsmObject> tagged_nodes;
    std::vector<OsmObject> ways;
    std::vector<OsmObject> relations;
    uint32_t deleted = 0;

    const GeoPoint* place_of(OsmId node) const;
    const OsmObject* way(OsmId id) const;
};

// With a box, only what is in or near it is kept, so the file may be of any size.
Result<Extract> read_extract(const std::string& path, const std::optional<GeoBox>& box);

// The readers of the two formats. They throw if the file is unsound.
enum class Packing : uint8_t { plain, gzip, bzip2 };
using OsmSink = std::function<void(OsmObject&)>;
void read_pbf(const std::string& path, const OsmSink& take);
void read_xml(const std::string& path, Packing packing, const OsmSink& take);
void read_unpacked(const std::string& path, Packing packing, const std::function<void(std::string_view)>& take);

}  // namespace borough::bake
