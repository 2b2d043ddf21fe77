#pragma once

#include "client-sdk/src/arena.hpp"
#include "client-sdk/src/world_info.hpp"
#include "protocol/messages/packed_fields.hpp"

namespace borough::sdk {

// Owns unpacked fields until it is cleared.
class FieldStore {
public:
    // Any bytes are safe to pass. With an entity, the fields of its size and its seed go into that instead.
    std::span<const Field> add(ByteView packed, const Welcome& welcome, Entity* entity = nullptr);
    void clear();

private:
    // It ends in a zero, for the C API.
    std::string_view keep(std::string_view text);
    std::string_view text_of(const FieldSpec& spec, const UnpackedField& field);

    Arena<Field> lists_;
    Arena<double> numbers_;
    Arena<char> texts_;
    UnpackedField unpacked_;  // scratch, as is the next
    std::vector<Field> list_;
};

}  // namespace borough::sdk
