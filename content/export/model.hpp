#pragma once

// Meshes and nodes, and their form as binary glTF 2.0. All that goes in is in the map's axes: east, north and up.

#include <array>
#include <map>
#include <string>

#include "content/bake/plane.hpp"
#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough::gltf {

struct Corner {
    bake::Vec at;
    double height = 0;
};

// Triangles of one material.
class Mesh {
public:
    // `colour` is 0xRRGGBB in sRGB. Meshes of one name share a material.
    Mesh(std::string name, uint32_t colour) : name_(std::move(name)), colour_(colour) {}

    // Anticlockwise as seen from outside. One with no area is left out.
    void triangle(const std::array<Corner, 3>& corners);
    // An upright face that looks to the right of the way from `a` to `b`.
    void side(bake::Vec a, bake::Vec b, double low, double high);
    // The sides and top of a convex, anticlockwise ring.
    void prism(const bake::Line& ring, double low, double high);

private:
    friend class Model;
    // Position, normal, and a texture coordinate in metres.
    using Vertex = std::array<float, 8>;

    std::string name_;
    uint32_t colour_;
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> indices_;
    std::map<Vertex, uint32_t> index_of_;
};

struct ModelNode {
    std::string name;
    std::optional<size_t> mesh;
    Corner place;
    std::vector<size_t> children;
};

class Model {
public:
    // Nothing if the mesh is empty.
    std::optional<size_t> add(Mesh mesh);
    // The node that is added last is the root.
    size_t add(ModelNode node);
    void set_copyright(std::string_view text) { copyright_ = text; }

    size_t triangles() const;
    // An error if it is more than the format holds.
    Result<Bytes> glb() const;

private:
    std::string json(Bytes& buffer) const;

    std::vector<Mesh> meshes_;
    std::vector<ModelNode> nodes_;
    std::string copyright_;
};

}  // namespace borough::gltf
