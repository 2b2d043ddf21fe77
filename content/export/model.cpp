#include "content/export/model.hpp"

#include <sstream>

namespace borough::gltf {
namespace {

using Triple = std::array<float, 3>;

// In glTF, y is up and z is south.
Triple in_gltf_axes(const Corner& corner) {
    return {static_cast<float>(corner.at.x), static_cast<float>(corner.height), static_cast<float>(0 - corner.at.y)};
}

}  // namespace

void Mesh::triangle(const std::array<Corner, 3>& corners) {
    const std::array points{in_gltf_axes(corners[0]), in_gltf_axes(corners[1]), in_gltf_axes(corners[2])};
    const auto along = [&](size_t to, size_t axis) { return double{points[to][axis % 3]} - points[0][axis % 3]; };
    const auto across = [&](size_t axis) {
        return along(1, axis + 1) * along(2, axis + 2) - along(1, axis + 2) * along(2, axis + 1);
    };
    const double size = std::hypot(across(0), across(1), across(2));
    if (size < 1e-9) return;
    const auto normal = [&](size_t axis) { return static_cast<float>(across(axis) / size); };
    const bool upright = std::abs(normal(1)) < 0.5F;
    for (const auto& [x, y, z] : points) {
        const Vertex vertex{
            x, y, z, normal(0), normal(1), normal(2), upright ? x * normal(2) - z * normal(0) : x, upright ? -y : z};
        const auto [known, is_new] = index_of_.emplace(vertex, static_cast<uint32_t>(vertices_.size()));
        if (is_new) vertices_.push_back(vertex);
        indices_.push_back(known->second);
    }
}

void Mesh::side(bake::Vec a, bake::Vec b, double low, double high) {
    triangle({{{a, low}, {b, low}, {b, high}}});
    triangle({{{a, low}, {b, high}, {a, high}}});
}

void Mesh::top(const bake::Line& ring, double height) {
    for (size_t i = 2; i < ring.size(); ++i) triangle({{{ring[0], height}, {ring[i - 1], height}, {ring[i], height}}});
}

void Mesh::prism(const bake::Line& ring, double low, double high) {
    for (size_t i = 0; i < ring.size(); ++i) side(ring[i], ring[(i + 1) % ring.size()], low, high);
    top(ring, high);
}

Model::Model(std::string_view copyright) {
    gltf_.asset.generator = "Borough";
    gltf_.asset.copyright = copyright;
    gltf_.scenes.emplace_back();
    gltf_.defaultScene = 0;
}

template <class T>
tinygltf::BufferView& Model::add_view(const std::vector<T>& items, int target) {
    // glTF allows no empty buffer, so the first view makes it.
    gltf_.buffers.resize(1);
    Bytes& data = gltf_.buffers[0].data;
    tinygltf::BufferView& view = gltf_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = items.size() * sizeof(T);
    view.target = target;
    const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
    data.insert(data.end(), bytes, bytes + view.byteLength);
    return view;
}

int Model::add_accessor(int type, int component_type, size_t skipped, size_t count) {
    tinygltf::Accessor& accessor = gltf_.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(gltf_.bufferViews.size() - 1);
    accessor.byteOffset = skipped * sizeof(float);
    accessor.type = type;
    accessor.componentType = component_type;
    accessor.count = count;
    return static_cast<int>(gltf_.accessors.size() - 1);
}

int Model::material_of(const Mesh& mesh) {
    const auto [known, is_new] = material_named_.emplace(mesh.name_, gltf_.materials.size());
    if (!is_new) return known->second;
    const auto linear = [&](int shift) { return std::pow(((mesh.colour_ >> shift) & 0xff) / 255.0, 2.2); };
    tinygltf::Material& material = gltf_.materials.emplace_back();
    material.name = mesh.name_;
    material.pbrMetallicRoughness.baseColorFactor = {linear(16), linear(8), linear(0), 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    return known->second;
}

std::optional<size_t> Model::add(const Mesh& mesh) {
    if (mesh.indices_.empty()) return std::nullopt;
    triangles_ += mesh.indices_.size() / 3;
    gltf_.meshes.emplace_back().name = mesh.name_;
    tinygltf::Primitive& primitive = gltf_.meshes.back().primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = material_of(mesh);

    add_view(mesh.vertices_, TINYGLTF_TARGET_ARRAY_BUFFER).byteStride = sizeof(Mesh::Vertex);
    const size_t count = mesh.vertices_.size();
    primitive.attributes["POSITION"] = add_accessor(TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT, 0, count);
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(mesh.vertices_, {}, [axis](const auto& v) { return v[axis]; });
        gltf_.accessors.back().minValues.push_back(low[axis]);
        gltf_.accessors.back().maxValues.push_back(high[axis]);
    }
    primitive.attributes["NORMAL"] = add_accessor(TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT, 3, count);
    primitive.attributes["TEXCOORD_0"] = add_accessor(TINYGLTF_TYPE_VEC2, TINYGLTF_COMPONENT_TYPE_FLOAT, 6, count);

    add_view(mesh.indices_, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive.indices =
        add_accessor(TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 0, mesh.indices_.size());
    return gltf_.meshes.size() - 1;
}

size_t Model::add(const ModelNode& node) {
    gltf_.scenes[0].nodes = {static_cast<int>(gltf_.nodes.size())};
    tinygltf::Node& made = gltf_.nodes.emplace_back();
    made.name = node.name;
    made.children.assign(node.children.begin(), node.children.end());
    if (!node.mark.empty())
        made.extras = tinygltf::Value(tinygltf::Value::Object{{"borough", tinygltf::Value(node.mark)}});
    if (node.mesh) made.mesh = static_cast<int>(*node.mesh);
    if (const Triple place = in_gltf_axes(node.place); place != Triple{})
        made.translation.assign(place.begin(), place.end());
    return gltf_.nodes.size() - 1;
}

Result<Bytes> Model::glb() const {
    // tinygltf lets a length of more than 32 bits wrap round in silence.
    const Error too_large{"the model is larger than the 4 GB that a glTF file can hold"};
    if (!gltf_.buffers.empty() && gltf_.buffers[0].data.size() > UINT32_MAX) return too_large;
    std::ostringstream out;
    try {
        tinygltf::TinyGLTF().WriteGltfSceneToStream(&gltf_, out, /*prettyPrint=*/false, /*writeBinary=*/true);
    } catch (const std::exception& failure) {
        return Error{std::string("the model cannot be written as glTF: ") + failure.what()};
    }
    if (!out) return Error{"there is not enough memory to write the model"};
    if (out.view().size() > UINT32_MAX) return too_large;
    return Bytes(out.view().begin(), out.view().end());
}

}  // namespace borough::gltf
