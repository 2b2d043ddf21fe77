#include "content/bake/osm/extract.hpp"

#include "protocol/io/file.hpp"
#include "protocol/io/text.hpp"

namespace borough::bake {
namespace {

constexpr double box_margin = 0.02;  // degrees, so that streets reach the box's edge

template <class T>
const T* with_id(const std::vector<T>& objects, OsmId id) {
    const auto found =
        std::partition_point(objects.begin(), objects.end(), [&](const T& object) { return object.id < id; });
    return found != objects.end() && found->id == id ? &*found : nullptr;
}

// Returns how many were deleted.
template <class T>
uint32_t keep_latest(std::vector<T>& objects) {
    std::stable_sort(objects.begin(), objects.end(),
                     [](const T& a, const T& b) { return std::pair(a.id, a.version) < std::pair(b.id, b.version); });
    objects.erase(objects.begin(), std::unique(objects.rbegin(), objects.rend(), [](const T& a, const T& b) {
                                       return a.id == b.id;
                                   }).base());
    return static_cast<uint32_t>(std::erase_if(objects, [](const T& object) { return object.deleted; }));
}

bool near_box(const GeoBox& box, GeoPoint p) {
    const double width = box.east - box.west + (box.east < box.west ? 360 : 0);
    return p.latitude >= box.south - box_margin && p.latitude <= box.north + box_margin &&
           std::fmod(p.longitude - box.west + box_margin + 720, 360) <= width + 2 * box_margin;
}

void read_objects(const std::string& path, const OsmSink& take) {
    const std::string start = read_file(path, 256).or_throw();
    if (start.empty()) throw BadInput("it is empty");
    if (start.find("OSMHeader") < 16) return read_pbf(path, take);
    if (start.starts_with("\x1f\x8b")) return read_xml(path, Packing::gzip, take);
    if (start.starts_with("BZh")) return read_xml(path, Packing::bzip2, take);
    const char first = first_character(start).value_or('<');
    if (first == '{') throw BadInput("it is JSON; export the area as OpenStreetMap XML or PBF");
    if (first != '<') throw BadInput("it is neither OpenStreetMap XML or PBF nor a baked map");
    read_xml(path, Packing::plain, take);
}

class ExtractBuilder {
public:
    explicit ExtractBuilder(const std::optional<GeoBox>& box) : box_(box) {}

    void take_node(OsmObject& node) {
        if (!node.deleted && (!node.place || (box_ && !near_box(*box_, *node.place)))) return;
        made.nodes.push_back({node.id, node.version, node.deleted, node.place.value_or(GeoPoint{})});
        if (node.tags.size() > 0) keep(node, made.tagged_nodes);
        if (made.nodes.size() > max_osm_nodes) too_large();
    }

    // With a box, the nodes must have been finished.
    void take_other(OsmObject& object) {
        if (object.kind == OsmKind::relation) {
            if (object.deleted || is_one_of(object.tags["type"], {"multipolygon", "restriction"}))
                keep(object, made.relations);
        } else if (!box_ || object.deleted ||
                   std::any_of(object.nodes.begin(), object.nodes.end(), [&](OsmId id) { return made.place_of(id); })) {
            keep(object, made.ways);
        }
    }

    void finish_nodes() {
        made.deleted += keep_latest(made.nodes);
        keep_latest(made.tagged_nodes);
        std::erase_if(made.tagged_nodes, [&](const OsmObject& node) { return made.place_of(node.id) == nullptr; });
    }

    Extract made;

private:
    void keep(OsmObject& object, std::vector<OsmObject>& list) {
        references_ += object.nodes.size() + 8 * (1 + object.members.size() + object.tags.size());
        if (references_ > max_osm_references) too_large();
        list.push_back(std::move(object));
    }
    [[noreturn]] static void too_large() {
        throw BadInput("it holds too much to bake at once; " + std::string(how_to_cut));
    }

    std::optional<GeoBox> box_;
    size_t references_ = 0;
};

}  // namespace

std::string_view Tags::operator[](std::string_view key) const {
    const auto found = std::find_if(items_.begin(), items_.end(), [&](const auto& item) { return item.first == key; });
    return found == items_.end() ? std::string_view() : found->second;
}

std::string_view Tags::first_of(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
        if (const std::string_view value = (*this)[key]; !value.empty()) return value;
    }
    return {};
}

bool is_one_of(std::string_view value, std::initializer_list<std::string_view> values) {
    return std::find(values.begin(), values.end(), value) != values.end();
}

const GeoPoint* Extract::place_of(OsmId node) const {
    const Node* found = with_id(nodes, node);
    return found != nullptr ? &found->place : nullptr;
}

const OsmObject* Extract::way(OsmId id) const { return with_id(ways, id); }

Result<Extract> read_extract(const std::string& path, const std::optional<GeoBox>& box) {
    ExtractBuilder builder(box);
    try {
        read_objects(path, [&](OsmObject& object) {
            if (object.kind == OsmKind::node) return builder.take_node(object);
            if (!box) builder.take_other(object);
        });
        builder.finish_nodes();
        if (box) {
            read_objects(path, [&](OsmObject& object) {
                if (object.kind != OsmKind::node) builder.take_other(object);
            });
        }
    } catch (const BadInput& error) {
        return Error{error.what()};
    } catch (const std::exception& error) {
        return Error{"it is cut short or damaged: " + in_quotes(error.what())};
    }
    builder.made.deleted += keep_latest(builder.made.ways) + keep_latest(builder.made.relations);
    return std::move(builder.made);
}

}  // namespace borough::bake
