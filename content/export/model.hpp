#pragma once

// Meshes and nodes, and their form as binary glTF 2.0. All that goes in is in the map's axes: east, north and up.

#include <tiny_gltf.h>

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

    const std::string& name() const { return name_; }

    // Anticlockwise as seen from outside. One with no area is left out.
    void triangle(const std::array<Corner, 3>& corners);
    // An upright face that looks to the right of the way from `a` to `b`.
    void side(bake::Vec a, bake::Vec b, double low, double high);
    // These two take a convex, anticlockwise ring.
    void top(const bake::Line& ring, double height);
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
    std::string mark;  // for baking it again, where its name does not say what it is
};

class Model {
public:
    explicit Model(std::string_view copyright);

    // Nothing if the mesh is empty.
    std::optional<size_t> add(const Mesh& mesh);
    // The node that is added last is the root.
    size_t add(const ModelNode& node);

    size_t triangles() const { return triangles_; }
    // An error if it is more than the format holds, or has a name that is not UTF-8.
    Result<Bytes> glb() const;

private:
    template <class T>
    tinygltf::BufferView& add_view(const std::vector<T>& items, int target);
    // Of the view that was added last, starting `skipped` numbers into each element.
    int add_accessor(int type, int component_type, size_t skipped, size_t count);
    int material_of(const Mesh& mesh);

    tinygltf::Model gltf_;
    std::map<std::string, int> material_named_;
    size_t triangles_ = 0;
};

}  // namespace borough::gltf
