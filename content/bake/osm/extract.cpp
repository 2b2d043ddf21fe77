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

// Returns how many were deleted. A repeat of one version, or one that has no version, is given to `merge`.
template <class T, class Merge>
uint32_t keep_latest(std::vector<T>& objects, Merge merge) {
    std::stable_sort(objects.begin(), objects.end(),
                     [](const T& a, const T& b) { return std::pair(a.id, a.version) < std::pair(b.id, b.version); });
    size_t kept = 0;
    for (T& object : objects) {
        if (kept == 0 || objects[kept - 1].id != object.id) {
            ++kept;
        } else if (T& earlier = objects[kept - 1]; earlier.version == 0 || earlier.version == object.version) {
            object.deleted |= earlier.deleted && earlier.version == object.version;
            merge(earlier, object);
        }
        if (&objects[kept - 1] != &object) objects[kept - 1] = std::move(object);
    }
    objects.resize(kept);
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
    if (first != '<')
        throw BadInput("it is neither OpenStreetMap XML or PBF nor a baked map. A mesh must be .glb, .gltf or .obj");
    read_xml(path, Packing::plain, take);
}

class ExtractBuilder {
public:
    explicit ExtractBuilder(const std::optional<GeoBox>& box) : box_(box) {}

    void take_node(OsmObject& node) {
        if (!node.deleted && node.place && box_ && !near_box(*box_, *node.place)) return;
        if (node.deleted || node.place)
            made.nodes.push_back({node.id, node.version, node.deleted, node.place.value_or(GeoPoint{})});
        if (node.tags.size() > 0) keep(node, made.tagged_nodes);
        if (made.nodes.size() > max_osm_nodes) too_large();
    }

    // With a box, the nodes must have been finished.
    void take_other(OsmObject& object) {
        if (object.kind == OsmKind::relation) {
            const std::string_view type = object.tags["type"];
            if (object.deleted || object.tags.size() == 0 || type == "multipolygon" ||
                type.starts_with("restriction") || is_bus_route(object.tags))
                keep(object, made.relations);
        } else if (!box_ || object.deleted || object.nodes.empty() ||
                   std::any_of(object.nodes.begin(), object.nodes.end(), [&](OsmId id) { return made.place_of(id); })) {
            keep(object, made.ways);
        }
    }

    void finish_nodes() {
        const auto later_counts = [](const auto&, auto&) {};
        made.deleted += keep_latest(made.nodes, later_counts);
        keep_latest(made.tagged_nodes, later_counts);
        std::erase_if(made.tagged_nodes, [&](const OsmObject& tagged) {
            const Extract::Node* node = with_id(made.nodes, tagged.id);
            return node == nullptr || (tagged.version != 0 && tagged.version < node->version);
        });
    }

    void finish_others() {
        name_nodes_by_place();
        const auto merge = [&](OsmObject& earlier, OsmObject& later) { fill_in(later, earlier); };
        made.deleted += keep_latest(made.ways, merge) + keep_latest(made.relations, merge);
    }

    Extract made;

private:
    // Overpass prints an object once for each part of a query, and each time perhaps only its tags or its nodes.
    void fill_in(OsmObject& later, OsmObject& earlier) const {
        const auto fullness = [&](const OsmObject& object) {
            const auto placed = std::ranges::count_if(object.nodes, [&](OsmId id) { return made.place_of(id); });
            return std::tuple(placed > 1, object.tags.size() > 0 && placed > 1, placed);
        };
        if (!earlier.nodes.empty() && (later.nodes.empty() || fullness(later) < fullness(earlier)))
            later.nodes = std::move(earlier.nodes);
        if (later.members.empty()) later.members = std::move(earlier.members);
        if (later.tags.size() == 0) later.tags = std::move(earlier.tags);
    }

    // So that a way which comes without the ids of its nodes still meets those that have them.
    void name_nodes_by_place() {
        const OsmId last_made_up = id_for_place({180, 90});
        if (made.nodes.empty() || made.nodes.front().id > last_made_up) return;
        std::map<OsmId, OsmId> real_ids;
        for (const Extract::Node& node : made.nodes) {
            const OsmId made_up = id_for_place(node.place);
            if (node.id > last_made_up && made.place_of(made_up) != nullptr) real_ids.emplace(made_up, node.id);
        }
        for (OsmObject& way : made.ways) {
            for (OsmId& node : way.nodes) {
                if (const auto real = real_ids.find(node); real != real_ids.end()) node = real->second;
            }
        }
    }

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

OsmId id_for_place(GeoPoint place) {
    constexpr int64_t latitudes = 1'800'000'001;
    return unknown_node + 1 + std::llround((place.longitude + 180) * 1e7) * latitudes +
           std::llround((place.latitude + 90) * 1e7);
}

void Tags::add(std::string_view key, std::string_view value) { items_.emplace_back(trimmed(key), trimmed(value)); }

bool Tags::is_part_of(const Tags& other) const {
    constexpr size_t most_compared = 100;  // each costs a search
    return size() <= most_compared &&
           std::ranges::all_of(items_, [&](const auto& item) { return other[item.first] == item.second; });
}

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
    builder.finish_others();
    return std::move(builder.made);
}

}  // namespace borough::bake
