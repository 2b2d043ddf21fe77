#include "sim/state/schema.hpp"

#include <bit>
#include <cstring>

#include "sim/core/text.hpp"

namespace borough {

static_assert(std::endian::native == std::endian::little, "columns are hashed and saved as they lie in memory");

const FieldInfo* Schema::find(std::string_view field) const {
    for (const FieldInfo& info : fields) {
        if (same_keyword(info.name, field)) return &info;
    }
    return nullptr;
}

namespace {

template <class T>
int64_t read_as(const uint8_t* data, size_t element) {
    T value;
    std::memcpy(&value, data + element * sizeof(T), sizeof(T));
    return value;
}

}  // namespace

int64_t read_scalar(Scalar scalar, const uint8_t* data, size_t element) {
    switch (scalar) {
        case Scalar::u8: return read_as<uint8_t>(data, element);
        case Scalar::i8: return read_as<int8_t>(data, element);
        case Scalar::u16: return read_as<uint16_t>(data, element);
        case Scalar::i16: return read_as<int16_t>(data, element);
        case Scalar::u32: return read_as<uint32_t>(data, element);
        case Scalar::i32: return read_as<int32_t>(data, element);
        default: return read_as<int64_t>(data, element);
    }
}

void write_scalar(Scalar scalar, uint8_t* data, size_t element, int64_t value) {
    std::memcpy(data + element * size_of(scalar), &value, size_of(scalar));
}

}  // namespace borough
