#include "content/bake/import/mesh_file.hpp"

#include <filesystem>

#include "protocol/io/file.hpp"

namespace borough::bake {

size_t MeshFile::triangle_count() const {
    size_t count = 0;
    for (const MeshPart& part : parts) count += part.triangles.size();
    return count;
}

bool is_mesh_file(std::string_view path) {
    const std::string lower = as_keyword(path);
    return lower.ends_with(".glb") || lower.ends_with(".gltf") || lower.ends_with(".obj");
}

Status check_triangle_count(size_t count, const MeshRules& rules) {
    if (count <= rules.most_triangles) return {};
    return Error{"a map's meshes may have " + std::to_string(rules.most_triangles) +
                 " triangles, with every instance counted, and it makes more. Export a simpler mesh for collision, "
                 "or mark its detail \"ignore\""};
}

Result<std::string> read_mesh_bytes(const std::string& path, size_t& bytes_left) {
    std::error_code failure;
    if (std::filesystem::is_other(path, failure)) return Error{"it is not an ordinary file"};
    const uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure) return Error{failure.message()};
    if (size > bytes_left) return Error{"a mesh may have 512 MiB, and it has more. Export it without textures"};
    bytes_left -= size;
    return read_file(path, size);
}

Result<MeshFile> read_mesh_file(const std::string& path, const MeshRules& rules) {
    if (!is_mesh_file(path)) return Error{"its name must end in .glb, .gltf or .obj. Export it as one of those"};
    MeshRules left = rules;
    const Result<std::string> bytes = read_mesh_bytes(path, left.most_bytes);
    if (!bytes) return bytes.error();
    if (bytes->starts_with("version https://git-lfs"))
        return Error{"it is only a pointer to a file in Git LFS. Run \"git lfs pull\""};
    try {
        MeshFile file = as_keyword(path).ends_with(".obj") ? read_obj(*bytes, left) : read_gltf(*bytes, path, left);
        file.name = std::filesystem::path(path).filename().string();
        return file;
    } catch (const BadInput& refusal) {
        return Error{refusal.what()};
    }
}

}  // namespace borough::bake
