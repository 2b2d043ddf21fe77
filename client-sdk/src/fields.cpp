#include "client-sdk/src/fields.hpp"

#include "client-sdk/src/units.hpp"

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

std::string_view FieldStore::keep(std::string_view text) {
    const std::span<char> kept = texts_.take(text.size() + 1);
    kept[text.copy(kept.data(), text.size())] = '\0';
    return {kept.data(), text.size()};
}

std::string_view FieldStore::text_of(const FieldSpec& spec, const UnpackedField& field) {
    if (field.numbers.empty()) return keep(field.text);
    const auto first = static_cast<uint64_t>(field.numbers[0]);
    if (spec.kind == FieldSpec::Kind::choice && first < spec.choices.size()) return keep(spec.choices[first]);
    if (spec.kind == FieldSpec::Kind::integer) return keep(std::to_string(field.numbers[0]));
    if (spec.kind == FieldSpec::Kind::unsigned_integer) return keep(std::to_string(first));
    return "";
}

std::span<const Field> FieldStore::add(ByteView packed, const Welcome& welcome, Entity* entity) {
    if (packed.empty()) return {};
    list_.clear();
    for (Unpacker in(packed); unpack_field(in, unpacked_);) {
        if (unpacked_.index >= welcome.fields.size()) continue;
        const FieldSpec& spec = welcome.fields[unpacked_.index];
        const std::vector<int64_t>& raw = unpacked_.numbers;
        const std::span<double> numbers = raw.empty() ? std::span<double>() : numbers_.take(raw.size());
        std::ranges::transform(raw, numbers.begin(), [&](int64_t one) { return in_units(spec.kind, one); });
        Field field{spec.name, numbers, text_of(spec, unpacked_)};
        if (spec.kind == FieldSpec::Kind::entity && raw.size() >= 2)
            field.entity = {static_cast<uint32_t>(raw[0]), static_cast<uint32_t>(raw[1])};
        if (entity == nullptr || !absorb(*entity, field)) list_.push_back(field);
    }
    const std::span<Field> kept = lists_.take(list_.size());
    std::ranges::copy(list_, kept.begin());
    return kept;
}

void FieldStore::clear() {
    lists_.clear();
    numbers_.clear();
    texts_.clear();
}

}  // namespace borough::sdk
