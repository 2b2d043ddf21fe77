#include "content/export/model.hpp"

#include <charconv>

#include "protocol/io/json.hpp"

namespace borough::gltf {
namespace {

using Triple = std::array<float, 3>;

constexpr int float_type = 5126;
constexpr int index_type = 5125;
constexpr int vertex_target = 34962;
constexpr int index_target = 34963;

// In glTF, y is up and z is south.
Triple in_gltf_axes(const Corner& corner) {
    return {static_cast<float>(corner.at.x), static_cast<float>(corner.height), static_cast<float>(0 - corner.at.y)};
}

// An accessor's bounds must be exactly those of its floats.
std::vector<Json> exactly(const Triple& numbers) {
    std::vector<Json> list;
    for (const float number : numbers) {
        std::array<char, 32> text{};
        list.push_back(Json::raw({text.data(), std::to_chars(text.begin(), text.end(), double{number}).ptr}));
    }
    return list;
}

JsonObject material_of(const std::string& name, uint32_t colour) {
    const auto linear = [colour](int shift) { return std::pow(((colour >> shift) & 0xff) / 255.0, 2.2); };
    JsonObject surface;
    surface.set("baseColorFactor", std::vector{linear(16), linear(8), linear(0), 1.0}).set("metallicFactor", 0);
    return JsonObject().set("name", name).set("pbrMetallicRoughness", surface);
}

JsonObject node_json(const ModelNode& node) {
    JsonObject json;
    json.set("name", node.name);
    if (node.mesh) json.set("mesh", *node.mesh);
    if (in_gltf_axes(node.place) != Triple{}) json.set("translation", exactly(in_gltf_axes(node.place)));
    if (!node.children.empty()) json.set("children", node.children);
    return json;
}

template <class Range>
void append_bytes(Bytes& out, const Range& items) {
    const auto* begin = reinterpret_cast<const uint8_t*>(items.data());
    out.insert(out.end(), begin, begin + items.size() * sizeof(items[0]));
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

void Mesh::prism(const bake::Line& ring, double low, double high) {
    for (size_t i = 0; i < ring.size(); ++i) side(ring[i], ring[(i + 1) % ring.size()], low, high);
    for (size_t i = 2; i < ring.size(); ++i) triangle({{{ring[0], high}, {ring[i - 1], high}, {ring[i], high}}});
}

std::optional<size_t> Model::add(Mesh mesh) {
    if (mesh.indices_.empty()) return std::nullopt;
    mesh.index_of_.clear();
    meshes_.push_back(std::move(mesh));
    return meshes_.size() - 1;
}

size_t Model::add(ModelNode node) {
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
}

size_t Model::triangles() const {
    size_t count = 0;
    for (const Mesh& mesh : meshes_) count += mesh.indices_.size() / 3;
    return count;
}

std::string Model::json(Bytes& buffer) const {
    std::vector<JsonObject> views;
    std::vector<JsonObject> accessors;
    std::vector<JsonObject> materials;
    std::vector<JsonObject> meshes;
    std::map<std::string, size_t> material_named;
    const auto view = [&](const auto& items, int target) -> JsonObject& {
        JsonObject& made = views.emplace_back().set("buffer", 0).set("byteOffset", buffer.size());
        append_bytes(buffer, items);
        return made.set("byteLength", items.size() * sizeof(items[0])).set("target", target);
    };
    const auto accessor = [&](const char* type, int scalar, size_t skipped, size_t count) {
        JsonObject& made = accessors.emplace_back().set("bufferView", views.size() - 1).set("byteOffset", 4 * skipped);
        made.set("componentType", scalar).set("count", count).set("type", type);
        return accessors.size() - 1;
    };
    for (const Mesh& mesh : meshes_) {
        Triple low{HUGE_VALF, HUGE_VALF, HUGE_VALF};
        Triple high{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
        for (const Mesh::Vertex& vertex : mesh.vertices_) {
            for (size_t axis = 0; axis < 3; ++axis) {
                low[axis] = std::min(low[axis], vertex[axis]);
                high[axis] = std::max(high[axis], vertex[axis]);
            }
        }
        view(mesh.vertices_, vertex_target).set("byteStride", sizeof(Mesh::Vertex));
        JsonObject attributes;
        attributes.set("POSITION", accessor("VEC3", float_type, 0, mesh.vertices_.size()));
        accessors.back().set("min", exactly(low)).set("max", exactly(high));
        attributes.set("NORMAL", accessor("VEC3", float_type, 3, mesh.vertices_.size()));
        attributes.set("TEXCOORD_0", accessor("VEC2", float_type, 6, mesh.vertices_.size()));
        view(mesh.indices_, index_target);
        const auto [material, is_new] = material_named.emplace(mesh.name_, materials.size());
        if (is_new) materials.push_back(material_of(mesh.name_, mesh.colour_));
        JsonObject primitive;
        primitive.set("attributes", attributes).set("material", material->second);
        primitive.set("indices", accessor("SCALAR", index_type, 0, mesh.indices_.size()));
        meshes.emplace_back().set("name", mesh.name_).set("primitives", std::vector{primitive});
    }
    std::vector<JsonObject> nodes;
    nodes.reserve(nodes_.size());
    for (const ModelNode& node : nodes_) nodes.push_back(node_json(node));

    JsonObject asset;
    asset.set("version", "2.0").set("generator", "Borough");
    if (!copyright_.empty()) asset.set("copyright", copyright_);
    JsonObject root;
    root.set("asset", asset).set("scene", 0).set("nodes", nodes);
    root.set("scenes", std::vector{JsonObject().set("nodes", std::vector{nodes.size() - 1})});
    if (meshes.empty()) return root.text();
    root.set("meshes", meshes).set("materials", materials).set("accessors", accessors).set("bufferViews", views);
    return root.set("buffers", std::vector{JsonObject().set("byteLength", buffer.size())}).text();
}

Result<Bytes> Model::glb() const {
    Bytes buffer;
    std::string text = json(buffer);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const size_t size = 20 + text.size() + (buffer.empty() ? 0 : 8 + buffer.size());
    if (size > UINT32_MAX) return Error{"the model is larger than the 4 GB that a glTF file can hold"};
    Bytes out;
    const auto word = [&out](size_t value) { append_bytes(out, std::array{static_cast<uint32_t>(value)}); };
    const auto chunk = [&](std::string_view type, const auto& contents) {
        word(contents.size());
        append_bytes(out, type);
        append_bytes(out, contents);
    };
    append_bytes(out, std::string_view("glTF"));
    word(2);
    word(size);
    chunk("JSON", text);
    if (!buffer.empty()) chunk({"BIN\0", 4}, buffer);
    return out;
}

}  // namespace borough::gltf
