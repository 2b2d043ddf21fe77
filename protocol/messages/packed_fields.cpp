#include "protocol/messages/packed_fields.hpp"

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

bool unpack_field(Unpacker& in, UnpackedField& field) {
    if (in.rest().empty()) return false;
    field.index = in.number32();
    const uint64_t header = in.number();
    const uint64_t length = header / 2;
    const bool is_text = header % 2 != 0;
    field.text = is_text ? bytes_text(in.raw(length)) : std::string_view();
    field.numbers.clear();
    while (!is_text && !in.failed() && field.numbers.size() < length) field.numbers.push_back(in.signed_number());
    return !in.failed();
}

}  // namespace borough
