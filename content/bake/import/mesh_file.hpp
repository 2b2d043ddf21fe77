#pragma once

// What a glTF or OBJ file holds, in its own axes and units.

#include <map>

#include "content/bake/import/mark.hpp"

namespace borough::bake {

inline constexpr size_t max_mesh_bytes = size_t{512} << 20;  // with the buffers of a .gltf
inline constexpr size_t max_mesh_triangles = 4'000'000;      // in a whole map, with every instance counted

using Corners3 = std::array<Vec3, 3>;

// One instance of a node, or one object or group.
struct MeshPart {
    NodeMark mark;
    std::vector<Corners3> triangles;
    Vec3 origin;
    Vec3 x_axis;  // as long as its scale
};

struct MeshFile {
    std::string name;
    std::vector<MeshPart> parts;  // but those that are marked to be ignored
    std::map<std::string, uint32_t> skipped;

    size_t triangle_count() const;
};

struct MeshRules {
    std::vector<std::string> prop_kinds;
    size_t most_triangles = max_mesh_triangles;
    size_t most_bytes = max_mesh_bytes;
};

// By its ending: .glb, .gltf or .obj.
bool is_mesh_file(std::string_view path);

// Errors are reasons, to follow the file's name.
Result<MeshFile> read_mesh_file(const std::string& path, const MeshRules& rules);

// These throw BadInput.
MeshFile read_gltf(const std::string& bytes, const std::string& path, const MeshRules& rules);
MeshFile read_obj(const std::string& bytes, const MeshRules& rules);

Status check_triangle_count(size_t count, const MeshRules& rules);
// Takes the file's size from `bytes_left`.
Result<std::string> read_mesh_bytes(const std::string& path, size_t& bytes_left);

}  // namespace borough::bake
