#include "sim/state/value_text.hpp"

#include <charconv>

#include "sim/core/angle.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

int64_t power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

void append_integer(std::string& out, uint64_t number) {
    char digits[20];
    out.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

void append_element(std::string& out, const FieldInfo& field, const uint8_t* cell, size_t i, int decimals) {
    const int64_t raw = read_scalar(field.scalar, cell, i);
    if (field.unit == Unit::entity) {
        const EntityId entity{static_cast<Slot>(raw), static_cast<uint32_t>(read_scalar(field.scalar, cell, i + 1))};
        out += entity == EntityId{} ? "null" : '"' + entity_text(entity) + '"';
    } else if (field.unit == Unit::flag && (raw == 0 || raw == 1)) {
        out += raw == 1 ? "true" : "false";
    } else if (field.unit == Unit::choice && static_cast<uint64_t>(raw) < field.choices.size()) {
        append_json_text(out, field.choices[raw]);
    } else if (field.unit == Unit::index && raw == UINT32_MAX) {
        out += "null";
    } else if (field.scalar == Scalar::u64) {
        append_integer(out, static_cast<uint64_t>(raw));
    } else {
        append_number(out, size_of(field.scalar) == 8 ? Unit::count : field.unit, raw, decimals);
    }
}

}  // namespace

void append_decimal(std::string& out, int64_t scaled, int decimals) {
    const auto one = static_cast<uint64_t>(power_of_ten(decimals));
    const uint64_t size = scaled < 0 ? 0 - static_cast<uint64_t>(scaled) : static_cast<uint64_t>(scaled);
    if (scaled < 0) out += '-';
    append_integer(out, size / one);
    uint64_t rest = size % one;
    if (rest != 0) out += '.';
    for (uint64_t place = one / 10; rest != 0; place /= 10) {
        out += static_cast<char>('0' + rest / place);
        rest %= place;
    }
}

void append_number(std::string& out, Unit unit, int64_t raw, int decimals) {
    if (unit != Unit::angle && (unit < Unit::ratio || unit > Unit::acceleration)) return append_decimal(out, raw, 0);
    const int64_t per_unit = unit == Unit::angle ? 360 : 1;
    append_decimal(out, shift_rounded(raw * per_unit * power_of_ten(decimals), fraction_bits), decimals);
}

void append_json_text(std::string& out, std::string_view text) {
    const bool sound = is_utf8(text);
    out += '"';
    for (const char c : text) {
        const auto byte = static_cast<uint8_t>(c);
        if (byte < 0x20 || byte == 0x7f || (byte >= 0x80 && !sound)) {
            out += {'\\', 'u', '0', '0', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
            continue;
        }
        if (c == '"' || c == '\\') out += '\\';
        out += c;
    }
    out += '"';
}

void append_json(std::string& out, const FieldInfo& field, const uint8_t* cell, int decimals) {
    if (field.unit == Unit::text) {
        const std::string_view padded(reinterpret_cast<const char*>(cell), field.size());
        return append_json_text(out, padded.substr(0, padded.find_last_not_of('\0') + 1));
    }
    const size_t step = field.unit == Unit::entity ? 2 : 1;
    if (field.count != step) out += '[';
    for (size_t i = 0; i + step <= field.count; i += step) {
        if (i > 0) out += ", ";
        append_element(out, field, cell, i, decimals);
    }
    if (field.count != step) out += ']';
}

std::string_view unit_suffix(Unit unit) {
    switch (unit) {
        case Unit::angle: return " degrees";
        case Unit::metres: return " m";
        case Unit::seconds: return " s";
        case Unit::per_second: return " per second";
        case Unit::speed: return " m/s";
        case Unit::acceleration: return " m/s2";
        default: return "";
    }
}

std::string entity_text(EntityId entity) {
    return std::to_string(entity.slot) + "." + std::to_string(entity.generation);
}

std::optional<EntityId> parse_entity(std::string_view text) {
    EntityId entity;
    const char* end = text.data() + text.size();
    const auto slot = std::from_chars(text.data(), end, entity.slot);
    if (slot.ec != std::errc{} || slot.ptr == end || *slot.ptr != '.') return std::nullopt;
    const auto generation = std::from_chars(slot.ptr + 1, end, entity.generation);
    if (generation.ec != std::errc{} || generation.ptr != end) return std::nullopt;
    return entity;
}

}  // namespace borough
