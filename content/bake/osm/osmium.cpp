// All that needs libosmium, whose headers are slow to compile.

#define OSMIUM_WITH_LZ4

#include <filesystem>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>

#include "content/bake/osm/extract.hpp"

namespace borough::bake {
namespace {

// libosmium would hand a name that looks like an address to curl.
std::string local_path(const std::string& path) { return std::filesystem::absolute(path).string(); }

OsmKind kind_of_item(osmium::item_type type) {
    if (type == osmium::item_type::node) return OsmKind::node;
    return type == osmium::item_type::way ? OsmKind::way : OsmKind::relation;
}

std::optional<GeoPoint> place_from(osmium::Location location) {
    return location.valid() ? std::optional(GeoPoint{location.lon(), location.lat()}) : std::nullopt;
}

// The places that a way holds are given to `take` as nodes.
OsmObject converted(const osmium::OSMObject& from, const OsmSink& take) {
    OsmObject object{kind_of_item(from.type()), from.id(), from.version(), from.deleted()};
    for (const osmium::Tag& tag : from.tags()) object.tags.add(tag.key(), tag.value());
    if (object.kind == OsmKind::node) {
        object.place = place_from(static_cast<const osmium::Node&>(from).location());
    } else if (object.kind == OsmKind::way) {
        for (const osmium::NodeRef& node : static_cast<const osmium::Way&>(from).nodes()) {
            object.nodes.push_back(node.ref());
            if (OsmObject inner{.id = node.ref(), .place = place_from(node.location())}; inner.place) take(inner);
        }
    } else {
        for (const osmium::RelationMember& member : static_cast<const osmium::Relation&>(from).members())
            object.members.push_back({kind_of_item(member.type()), member.ref(), member.role()});
    }
    return object;
}

}  // namespace

void read_pbf(const std::string& path, const OsmSink& take) {
    osmium::thread::Pool pool(2);
    osmium::io::Reader reader(osmium::io::File(local_path(path), "pbf"), osmium::osm_entity_bits::nwr, pool);
    while (const osmium::memory::Buffer buffer = reader.read()) {
        for (const osmium::OSMObject& stored : buffer.select<osmium::OSMObject>()) {
            OsmObject object = converted(stored, take);
            take(object);
        }
    }
    reader.close();
}

void read_unpacked(const std::string& path, Packing packing, const std::function<void(std::string_view)>& take) {
    using osmium::io::file_compression;
    constexpr std::array compressions{file_compression::none, file_compression::gzip, file_compression::bzip2};
    const auto source = osmium::io::CompressionFactory::instance().create_decompressor(
        compressions[static_cast<size_t>(packing)], osmium::io::detail::open_for_reading(local_path(path)));
    for (std::string chunk = source->read(); !chunk.empty(); chunk = source->read()) take(chunk);
    source->close();
}

}  // namespace borough::bake
