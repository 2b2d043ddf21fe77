#pragma once

// A glTF file, parsed, with its buffers. What is wrong with it is thrown as BadInput.

#include <tiny_gltf.h>

#include <deque>
#include <string_view>

#include "sim/core/result.hpp"

namespace borough::bake {

struct GltfDocument {
    tinygltf::Model model;                  // with no buffers, images or materials
    std::vector<std::string_view> buffers;  // in the file's bytes, or in `loaded`
    std::deque<std::string> loaded;
};

// `bytes` must outlive the document. Its other files may have `bytes_left` in all.
void parse_gltf(std::string_view bytes, const std::string& path, size_t bytes_left, GltfDocument& document);

[[noreturn]] inline void refuse_damaged(const std::string& flaw) {
    throw BadInput("it is damaged: " + flaw + ". Export it again");
}

// glTF refers to everything by its place in a list.
template <class T>
const T& gltf_item(const std::vector<T>& list, int index, const char* what) {
    if (index < 0 || static_cast<size_t>(index) >= list.size())
        refuse_damaged("it has no " + std::string(what) + " " + std::to_string(index));
    return list[index];
}

}  // namespace borough::bake
