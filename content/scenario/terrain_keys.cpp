#include "content/scenario/terrain_keys.hpp"

#include "content/scenario/geometry.hpp"
#include "content/scenario/mesh_keys.hpp"
#include "protocol/io/file.hpp"

namespace borough::scenario {
namespace {

std::vector<std::string> read_terrain_files(TableReader& reader, const std::string& scenario_path) {
    std::vector<std::string> paths;
    const Node* file = reader.need("file");
    if (file == nullptr) return paths;
    const std::span<const Node> names = file->kind == Node::Kind::list ? std::span(file->items) : std::span(file, 1);
    const auto is_name = [](const Node& node) { return node.kind == Node::Kind::text && !node.text.empty(); };
    const bool is_sound =
        !names.empty() && names.size() <= bake::max_terrain_files && std::ranges::all_of(names, is_name);
    if (!reader.expect(is_sound, *file, "file", "a file's name, or a list of up to 64")) return paths;
    for (const Node& name : names) {
        paths.push_back(path_beside(scenario_path, name));
        if (!file_exists(paths.back())) reader.report(name, "there is no terrain file " + in_quotes(paths.back()));
    }
    return paths;
}

// One number stands for both, if `may_be_one`.
std::optional<bake::Vec> read_two_numbers(TableReader& reader, std::string_view key, const std::string& form,
                                          double lowest, double highest, bool may_be_one) {
    const Node* node = reader.need(key);
    if (node == nullptr) return std::nullopt;
    const bool is_pair = node->kind == Node::Kind::list && node->items.size() == 2;
    if (!reader.expect(is_pair || (may_be_one && node->kind == Node::Kind::number), *node, key, form))
        return std::nullopt;
    const Node& first = is_pair ? node->items[0] : *node;
    const Node& second = is_pair ? node->items[1] : *node;
    if (!reader.is_number(first, key, lowest, highest) || !reader.is_number(second, key, lowest, highest))
        return std::nullopt;
    return bake::Vec{first.number, second.number};
}

bake::HeightmapPlace read_heightmap_place(TableReader& reader) {
    constexpr double furthest_elevation = 7800;
    bake::HeightmapPlace place;
    place.size =
        read_two_numbers(reader, "size", "metres, as one number or as [east, north]", 8, 2 * bake::max_coordinate, true)
            .value_or(bake::Vec{});
    if (const auto range = read_two_numbers(reader, "range", "the elevations of black and white, as [lowest, highest]",
                                            -furthest_elevation, furthest_elevation, false)) {
        place.lowest = range->x;
        place.highest = range->y;
        if (place.lowest > place.highest)
            reader.report(*reader.table().find("range"), "\"range\" must be [lowest, highest]");
    }
    if (reader.take("at") != nullptr) place.middle = read_point(reader, "at").value_or(bake::Vec{});
    place.starts_south = reader.choice("first_row", {"north", "south"}) == 1U;
    return place;
}

}  // namespace

std::optional<bake::TerrainSource> read_terrain_keys(TableReader& root, const std::string& scenario_path,
                                                     Diagnostics& mistakes) {
    const Node* table = root.subtable("terrain");
    if (table == nullptr) return std::nullopt;
    TableReader reader(*table, "terrain", mistakes);
    bake::TerrainSource source{read_terrain_files(reader, scenario_path)};
    if (std::ranges::any_of(source.files, bake::is_heightmap_file) || reader.take("size") != nullptr) {
        source.heightmap = read_heightmap_place(reader);
        if (source.files.size() > 1) reader.report(*table->find("file"), "a heightmap must be one file");
    }
    reader.finish();
    return source;
}

}  // namespace borough::scenario
