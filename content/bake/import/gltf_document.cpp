// tinygltf is given only the part of the JSON that holds geometry, so it opens no file and decodes no image.

#include "content/bake/import/gltf_document.hpp"

#include <charconv>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "content/bake/import/mesh_file.hpp"
#include "protocol/io/text.hpp"

namespace borough::bake {
namespace {

using GltfJson = nlohmann::json;

constexpr int max_gltf_depth = 64;

struct GlbChunks {
    std::string_view json;
    std::string_view binary;
};

GlbChunks split_glb(std::string_view bytes) {
    const auto word_at = [&](size_t offset) {
        if (offset + 4 > bytes.size()) refuse_damaged("it is cut short");
        uint32_t word = 0;
        std::memcpy(&word, bytes.data() + offset, 4);
        return size_t{word};
    };
    const auto chunk_at = [&](size_t offset) {
        if (offset + 8 + word_at(offset) > bytes.size()) refuse_damaged("it is cut short");
        return bytes.substr(offset + 8, word_at(offset));
    };
    if (word_at(4) != 2) throw BadInput("it is not glTF 2.0. Export it as that");
    GlbChunks chunks{chunk_at(12), {}};
    if (const size_t next = 20 + chunks.json.size(); next < word_at(8)) chunks.binary = chunk_at(next);
    return chunks;
}

// Copying and writing JSON are recursive.
void check_gltf_depth(const GltfJson& value, int depth) {
    if (!value.is_structured()) return;
    if (depth > max_gltf_depth) refuse_damaged("its JSON is nested more than 64 deep");
    for (const GltfJson& item : value) check_gltf_depth(item, depth + 1);
}

void refuse_compression(const GltfJson& root) {
    for (const GltfJson& extension : root.value("extensionsRequired", GltfJson::array())) {
        const auto name = extension.get<std::string>();
        if (name == "KHR_draco_mesh_compression")
            throw BadInput("it is compressed with Draco, which cannot be read. Export it with compression off");
        if (name.ends_with("_meshopt_compression"))
            throw BadInput("it is compressed with meshopt, which cannot be read. Export it with compression off");
    }
}

// tinygltf would leave out in silence a primitive that it cannot parse.
void check_primitives(const GltfJson& meshes) {
    for (const GltfJson& mesh : meshes) {
        for (const GltfJson& primitive : mesh.at("primitives")) {
            for (const GltfJson& accessor : primitive.at("attributes")) {
                if (!accessor.is_number_unsigned()) refuse_damaged("an attribute of a mesh names no accessor");
            }
        }
    }
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (size_t i = 0; i < uri.size(); ++i) {
        uint8_t byte = 0;
        const char* digits = uri.data() + i + 1;
        const bool is_escape =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        text += is_escape ? static_cast<char>(byte) : uri[i];
        i += is_escape ? 2 : 0;
    }
    return text;
}

std::string read_buffer_file(const std::string& uri, const std::string& gltf_path, size_t& bytes_left) {
    namespace fs = std::filesystem;
    std::string name = percent_decoded(uri);
    std::ranges::replace(name, '\\', '/');
    // With links followed, as a link could lead out too.
    std::error_code failure;
    const fs::path folder = fs::canonical(fs::absolute(gltf_path, failure).parent_path(), failure);
    const fs::path file = fs::weakly_canonical(folder / name, failure);
    const bool is_within = std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
    const bool is_plain_name = name.find('\0') == std::string::npos && name.find("://") == std::string::npos;
    if (failure || folder.empty() || !is_within || !is_plain_name)
        throw BadInput("its buffer " + in_quotes(name) + " is outside its folder. Move it there, or export a .glb");
    Result<std::string> bytes = read_mesh_bytes(file.string(), bytes_left);
    if (!bytes) throw BadInput("its buffer " + in_quotes(name) + " cannot be read: " + bytes.error().message);
    return std::move(*bytes);
}

std::string read_buffer(const std::string& uri, const std::string& gltf_path, size_t& bytes_left) {
    if (!uri.starts_with("data:")) return read_buffer_file(uri, gltf_path, bytes_left);
    std::vector<unsigned char> decoded;
    std::string type;
    if (!tinygltf::DecodeDataURI(&decoded, type, uri, 0, false)) refuse_damaged("a buffer is not base64");
    return {decoded.begin(), decoded.end()};
}

GltfJson geometry_of(GltfJson& root) {
    GltfJson kept = GltfJson::object();
    for (const char* key : {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews"}) {
        if (root.contains(key)) kept[key] = std::move(root[key]);
    }
    if (kept.contains("meshes")) check_primitives(kept["meshes"]);
    return kept;
}

void parse_chunks(const GlbChunks& chunks, const std::string& path, size_t bytes_left, GltfDocument& document) {
    GltfJson root = GltfJson::parse(chunks.json.begin(), chunks.json.end());
    check_gltf_depth(root, 1);
    if (!root.contains("asset")) throw BadInput("it is JSON, but not glTF");
    if (!root["asset"].value("version", "").starts_with("2.")) throw BadInput("it is not glTF 2.0. Export it as that");
    refuse_compression(root);

    const std::string geometry = geometry_of(root).dump();
    std::string flaw;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &flaw, &warning, geometry.data(),
                                                  static_cast<unsigned>(geometry.size()), ""))
        refuse_damaged(in_quotes(trimmed(flaw).substr(0, 200)));

    for (const GltfJson& buffer : root["buffers"]) {
        const std::string uri = buffer.value("uri", "");
        if (!uri.empty()) document.loaded.push_back(read_buffer(uri, path, bytes_left));
        document.buffers.push_back(uri.empty() ? chunks.binary : std::string_view(document.loaded.back()));
    }
}

}  // namespace

void parse_gltf(std::string_view bytes, const std::string& path, size_t bytes_left, GltfDocument& document) {
    const bool is_binary = bytes.starts_with("glTF");
    if (!is_binary && first_character(bytes.substr(0, 4096)) != '{') throw BadInput("it is not glTF");
    const std::string text = is_binary ? "" : plain_text(bytes).or_throw();
    try {
        parse_chunks(is_binary ? split_glb(bytes) : GlbChunks{text, {}}, path, bytes_left, document);
    } catch (const GltfJson::exception& flaw) {
        const std::string_view message = flaw.what();
        refuse_damaged(in_quotes(message.substr(message.find(' ') + 1, 200)));
    }
}

}  // namespace borough::bake
