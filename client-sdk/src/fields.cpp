#include "client-sdk/src/fields.hpp"

#include "client-sdk/src/units.hpp"
#include "protocol/messages/packed_fields.hpp"

namespace borough::sdk {
namespace {

double in_units(FieldSpec::Kind kind, int64_t raw) {
    switch (kind) {
        case FieldSpec::Kind::fixed: return static_cast<double>(raw) / fixed_one;
        case FieldSpec::Kind::angle: return to_radians(Angle::from_steps(raw));
        case FieldSpec::Kind::unsigned_integer: return static_cast<double>(static_cast<uint64_t>(raw));
        default: return static_cast<double>(raw);
    }
}

std::string text_of(const FieldSpec& spec, UnpackedField& field) {
    if (field.numbers.empty()) return std::move(field.text);
    const auto first = static_cast<uint64_t>(field.numbers[0]);
    switch (spec.kind) {
        case FieldSpec::Kind::choice: return first < spec.choices.size() ? spec.choices[first] : "";
        case FieldSpec::Kind::integer: return std::to_string(field.numbers[0]);
        case FieldSpec::Kind::unsigned_integer: return std::to_string(first);
        default: return {};
    }
}

// False if the entity has no member for the field.
bool absorb(Entity& entity, const Field& field) {
    Footprint& footprint = entity.footprint;
    if (field.name == seed_field) {
        entity.seed = static_cast<uint32_t>(std::clamp<double>(field.number(), 0, UINT32_MAX));
    } else if (field.name == shape_field) {
        footprint.is_box = field.text == "box";
    } else if (field.name == radius_field) {
        footprint.width = 2 * static_cast<float>(field.number());
    } else if (field.name == half_length_field) {
        footprint.length = 2 * static_cast<float>(field.number());
    } else {
        return false;
    }
    if (!footprint.is_box) footprint.length = footprint.width;
    return true;
}

}  // namespace

std::span<const Field> FieldStore::add(ByteView packed, const Welcome& welcome, Entity* entity) {
    if (packed.empty()) return {};
    std::vector<Field>& list = lists_.emplace_back();
    for (UnpackedField& unpacked : unpack_fields(packed)) {
        if (unpacked.index >= welcome.fields.size()) continue;
        const FieldSpec& spec = welcome.fields[unpacked.index];
        std::vector<double>& numbers = numbers_.emplace_back();
        for (const int64_t raw : unpacked.numbers) numbers.push_back(in_units(spec.kind, raw));
        Field field{spec.name, numbers, texts_.emplace_back(text_of(spec, unpacked))};
        if (spec.kind == FieldSpec::Kind::entity && numbers.size() >= 2)
            field.entity = {static_cast<uint32_t>(unpacked.numbers[0]), static_cast<uint32_t>(unpacked.numbers[1])};
        if (entity == nullptr || !absorb(*entity, field)) list.push_back(field);
    }
    return list;
}

void FieldStore::clear() {
    lists_.clear();
    numbers_.clear();
    texts_.clear();
}

}  // namespace borough::sdk
