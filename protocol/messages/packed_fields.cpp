#include "protocol/messages/packed_fields.hpp"

#include "sim/state/packing.hpp"

namespace borough {

void pack_numbers(Bytes& out, uint32_t index, std::span<const int64_t> numbers) {
    Packer packer(out);
    packer.number(index);
    packer.number(2 * numbers.size());
    for (const int64_t number : numbers) packer.signed_number(number);
}

void pack_text(Bytes& out, uint32_t index, std::string_view text) {
    Packer packer(out);
    packer.number(index);
    packer.number(2 * text.size() + 1);
    packer.raw(text_bytes(text));
}

std::vector<UnpackedField> unpack_fields(ByteView packed) {
    std::vector<UnpackedField> fields;
    for (Unpacker in(packed); !in.rest().empty();) {
        UnpackedField field{in.number32()};
        const uint64_t header = in.number();
        const uint64_t length = header / 2;
        const bool is_text = header % 2 != 0;
        if (is_text) field.text = bytes_text(in.raw(length));
        while (!is_text && !in.failed() && field.numbers.size() < length) field.numbers.push_back(in.signed_number());
        if (in.failed()) break;
        fields.push_back(std::move(field));
    }
    return fields;
}

}  // namespace borough
