#include "protocol/messages/packed_fields.hpp"

namespace borough {
namespace {

void put_leb128(Bytes& out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
    out.push_back(static_cast<uint8_t>(value));
}

std::optional<uint64_t> take_leb128(ByteView& rest) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
        const uint8_t byte = rest[0];
        rest = rest.subspan(1);
        value |= uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) return value;
    }
    return std::nullopt;
}

std::optional<UnpackedField> take_field(ByteView& rest) {
    const std::optional<uint64_t> index = take_leb128(rest);
    const std::optional<uint64_t> header = take_leb128(rest);
    if (!index || !header || *index > UINT32_MAX || *header / 2 > rest.size()) return std::nullopt;
    const auto length = static_cast<size_t>(*header / 2);
    UnpackedField field{static_cast<uint32_t>(*index)};
    if (*header % 2 != 0) {
        field.text.assign(rest.begin(), rest.begin() + static_cast<ptrdiff_t>(length));
        rest = rest.subspan(length);
        return field;
    }
    while (field.numbers.size() < length) {
        const std::optional<uint64_t> folded = take_leb128(rest);
        if (!folded) return std::nullopt;
        field.numbers.push_back(static_cast<int64_t>(*folded >> 1 ^ (0 - (*folded & 1))));
    }
    return field;
}

}  // namespace

void pack_numbers(Bytes& out, uint32_t index, std::span<const int64_t> numbers) {
    put_leb128(out, index);
    put_leb128(out, 2 * numbers.size());
    for (const int64_t number : numbers)
        put_leb128(out, static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63));
}

void pack_text(Bytes& out, uint32_t index, std::string_view text) {
    put_leb128(out, index);
    put_leb128(out, 2 * text.size() + 1);
    out.insert(out.end(), text.begin(), text.end());
}

std::vector<UnpackedField> unpack_fields(ByteView packed) {
    std::vector<UnpackedField> fields;
    while (std::optional<UnpackedField> field = take_field(packed)) fields.push_back(std::move(*field));
    return fields;
}

}  // namespace borough
