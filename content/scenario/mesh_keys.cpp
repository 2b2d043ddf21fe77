#include "content/scenario/mesh_keys.hpp"

#include "content/scenario/geometry.hpp"
#include "protocol/io/file.hpp"

namespace borough::scenario {

std::string path_beside(const std::string& scenario_path, const Node& name) {
    const bool beside_file = name.place.override_number == 0 && !name.text.starts_with('/');
    const std::string folder = beside_file ? scenario_path.substr(0, scenario_path.rfind('/') + 1) : "";
    // A path that was written on Windows.
    std::string forward = name.text;
    std::ranges::replace(forward, '\\', '/');
    return folder + (file_exists(folder + name.text) ? name.text : forward);
}

std::vector<WrittenMesh> read_mesh_keys(TableReader& root, const std::string& scenario_path, Diagnostics& mistakes) {
    std::vector<WrittenMesh> meshes;
    for (const Node* table : root.tables("mesh", bake::max_meshes)) {
        TableReader reader(*table, "mesh", mistakes);
        bake::MeshPlace place;
        const Node* file = reader.need("file");
        reader.text("file", place.path);
        if (!place.path.empty()) {
            place.path = path_beside(scenario_path, *file);
            if (!file_exists(place.path)) reader.report(*file, "there is no mesh file " + in_quotes(place.path));
        }
        if (reader.take("at") != nullptr) place.at = read_point(reader, "at").value_or(bake::Vec{});
        place.elevation = read_elevation(reader);
        reader.number("facing", place.facing, -360, 360);
        if (reader.take("scale") != nullptr) reader.number("scale", place.scale.emplace(1), 0.0001, 1000);
        if (const std::optional<size_t> up = reader.choice("up", {"y", "z"}))
            place.up = static_cast<bake::MeshPlace::Up>(*up);
        reader.finish();
        meshes.push_back({std::move(place), (file != nullptr ? file : table)->place});
    }
    return meshes;
}

void import_meshes(const std::vector<WrittenMesh>& meshes, bake::Layout& layout, Diagnostics& mistakes) {
    bake::MeshImporter importer(layout);
    for (const WrittenMesh& mesh : meshes) {
        const Status added = importer.add(mesh.place);
        if (added) continue;
        mistakes.emplace(mesh.source, added.error().message);
        return;
    }
}

}  // namespace borough::scenario
