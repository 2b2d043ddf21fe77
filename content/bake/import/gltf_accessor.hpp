#pragma once

// The numbers of a glTF accessor, read where they lie.

#include <cstring>
#include <map>

#include "content/bake/import/gltf_document.hpp"
#include "content/bake/relief.hpp"

namespace borough::bake {

class GltfAccessor {
public:
    // `width` is the numbers in an element.
    GltfAccessor(const GltfDocument& document, int index, int width)
        : source_(gltf_item(document.model.accessors, index, "accessor")), name_("accessor " + std::to_string(index)) {
        if (tinygltf::GetNumComponentsInType(source_.type) != width) refuse_damaged(name_ + " is of the wrong type");
        const size_t size = size_of(source_.componentType) * width;
        if (source_.bufferView >= 0)
            dense_ = rows(document, source_.bufferView, source_.byteOffset, size, source_.count);
        if (!source_.sparse.isSparse) return;
        const auto& sparse = source_.sparse;
        const auto count = static_cast<size_t>(sparse.count);
        const int type = sparse.indices.componentType;
        const Rows places = rows(document, sparse.indices.bufferView, sparse.indices.byteOffset, size_of(type), count);
        const Rows values = rows(document, sparse.values.bufferView, sparse.values.byteOffset, size, count);
        for (size_t i = 0; i < count; ++i) replaced_[as_index(number_at(places[i], type), source_.count)] = values[i];
    }

    size_t size() const { return source_.count; }

    double number(size_t element, size_t component) const {
        const auto replacement = replaced_.find(element);
        const char* row = replacement != replaced_.end() ? replacement->second : dense_[element];
        if (row == nullptr) return 0;
        const int type = source_.componentType;
        const double value = number_at(row + component * size_of(type), type);
        return source_.normalized ? std::max(value / largest_of(type), -1.0) : value;
    }
    Vec3 vector(size_t element) const { return {number(element, 0), number(element, 1), number(element, 2)}; }
    // Into a list of that size.
    size_t index(size_t element, size_t count) const { return as_index(number(element, 0), count); }

private:
    struct Rows {
        const char* first = nullptr;
        size_t stride = 0;

        const char* operator[](size_t i) const { return first != nullptr ? first + i * stride : nullptr; }
    };

    Rows rows(const GltfDocument& document, int view_index, size_t offset, size_t size, size_t count) const {
        const tinygltf::BufferView& view = gltf_item(document.model.bufferViews, view_index, "buffer view");
        const std::string_view buffer = gltf_item(document.buffers, view.buffer, "buffer");
        if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
            refuse_damaged("the buffer of " + name_ + " is cut short");
        if (count == 0) return {};
        const size_t stride = std::max(view.byteStride, size);
        const bool first_fits = offset <= view.byteLength && size <= view.byteLength - offset;
        if (!first_fits || count - 1 > (view.byteLength - offset - size) / stride)
            refuse_damaged(name_ + " reaches past its buffer view");
        return {buffer.data() + view.byteOffset + offset, stride};
    }

    size_t as_index(double value, size_t count) const {
        const bool is_in_range = value >= 0 && value < static_cast<double>(count);
        if (!is_in_range) refuse_damaged(name_ + " has an index that is out of range");
        return static_cast<size_t>(value);
    }

    // Calls visit(T{}) for the component type.
    template <class F>
    double with_type(int type, F visit) const {
        switch (type) {
            case TINYGLTF_COMPONENT_TYPE_BYTE: return visit(int8_t{});
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return visit(uint8_t{});
            case TINYGLTF_COMPONENT_TYPE_SHORT: return visit(int16_t{});
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return visit(uint16_t{});
            case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return visit(uint32_t{});
            case TINYGLTF_COMPONENT_TYPE_FLOAT: return visit(float{});
            default: refuse_damaged(name_ + " has an unknown component type");
        }
    }
    size_t size_of(int type) const {
        return static_cast<size_t>(with_type(type, []<class T>(T) { return double{sizeof(T)}; }));
    }
    double largest_of(int type) const {
        return with_type(type, []<class T>(T) {
            return std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::max()) : 1.0;
        });
    }
    double number_at(const char* bytes, int type) const {
        return with_type(type, [&](auto value) {
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
        });
    }

    const tinygltf::Accessor& source_;
    std::string name_;
    Rows dense_;  // all zeros if there are none
    std::map<size_t, const char*> replaced_;
};

}  // namespace borough::bake
