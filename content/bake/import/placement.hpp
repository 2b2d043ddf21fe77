#pragma once

// From a mesh's file to its place in the world.

#include "content/bake/import/mesh_file.hpp"
#include "content/bake/layout.hpp"

namespace borough::bake {

inline constexpr size_t max_meshes = 1000;
inline constexpr size_t max_fixtures = 20'000;  // parts of one file that mark doors, gates and props
inline constexpr double max_mesh_height = 800;  // from top to bottom

// What `[[mesh]]` says. While `scale` or `up` is not given, a file that seems to need it is refused.
struct MeshPlace {
    enum class Up : uint8_t { y, z };

    std::string path;
    Vec at;
    std::optional<double> elevation;  // otherwise that of the land at `at`, or 0
    double facing = 0;                // of the file's x, in degrees anticlockwise from east
    std::optional<double> scale;
    std::optional<Up> up;
};

// Adds models to a layout, which must have its kinds of prop and `has_land` already. A file is read only once.
class MeshImporter {
public:
    explicit MeshImporter(Layout& layout, MeshRules rules = {});

    Status add(const MeshPlace& place);

private:
    Status read_and_add(const MeshPlace& place);

    Layout& layout_;
    MeshRules rules_;
    std::map<std::string, MeshFile> files_;
    size_t triangle_count_ = 0;
};

}  // namespace borough::bake
