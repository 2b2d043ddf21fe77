#include "sim/state/value.hpp"

#include <cstring>

#include "sim/core/cause.hpp"
#include "sim/core/text.hpp"
#include "sim/state/value_text.hpp"

namespace borough {
namespace {

using Kind = Value::Kind;

Status assign_text(const FieldInfo& field, const std::string& text, uint8_t* cell) {
    if (text.size() > field.count) return bad_value("may have " + std::to_string(field.count) + " bytes at most");
    if (!is_utf8(text) || text.find('\0') != std::string::npos) return bad_value("must be UTF-8 text");
    std::memset(cell, 0, field.count);
    std::copy(text.begin(), text.end(), cell);
    return {};
}

Status assign_choice(const FieldInfo& field, const std::string& word, uint8_t* cell) {
    for (size_t i = 0; i < field.choices.size(); ++i) {
        if (!same_keyword(field.choices[i], word)) continue;
        write_scalar(field.scalar, cell, 0, static_cast<int64_t>(i));
        return {};
    }
    const Error unknown = unknown_name_error("value", word, field.choices);
    return Error{"has the " + unknown.message, unknown.cause};
}

Status assign_entity(const std::string& name, uint8_t* cell, EntityFinder find_entity) {
    if (!find_entity) return Error{"names an entity, which cannot be done here"};
    const Result<EntityId> entity = find_entity(name);
    if (!entity) return Error{"names the " + entity.error().message, entity.error().cause};
    std::memcpy(cell, &*entity, sizeof(EntityId));
    return {};
}

Result<int64_t> raw_number(const FieldInfo& field, int64_t number) {
    constexpr int64_t turn = 360 * millionths;
    if (field.unit == Unit::angle)
        return int64_t{Angle::from_steps(divide_rounded(number % turn * steps_per_turn, turn)).raw};
    const bool fixed = field.unit >= Unit::ratio;
    if (!fixed && number % millionths != 0) return bad_value("must be a whole number");
    // The clamp is far outside every range, and keeps the product from overflowing.
    const int64_t limit = int64_t{1} << 45;
    const int64_t raw =
        fixed ? divide_rounded(std::clamp(number, -limit, limit) * fixed_one, millionths) : number / millionths;
    if (raw >= field.lowest && raw <= field.highest) return raw;
    std::string message = "must be from ";
    append_number(message, field.unit, field.lowest, 3);
    message += " to ";
    append_number(message, field.unit, field.highest, 3);
    message += std::string(unit_suffix(field.unit)) + ", not ";
    append_decimal(message, number, 6);
    return bad_value(message);
}

Status assign_numbers(const FieldInfo& field, const Value& value, uint8_t* cell) {
    if (value.kind == Kind::text && !field.infinity.empty() && same_keyword(value.texts[0], field.infinity)) {
        write_scalar(field.scalar, cell, 0, field.highest);
        return {};
    }
    if (value.kind != (field.count == 1 ? Kind::number : Kind::numbers) || value.numbers.size() != field.count) {
        if (field.count > 1) return bad_value("must be a list of " + std::to_string(field.count) + " numbers");
        return bad_value("must be a number" + (field.infinity.empty() ? "" : " or " + in_quotes(field.infinity)));
    }
    for (const int64_t number : value.numbers) {
        if (const Result<int64_t> raw = raw_number(field, number); !raw) return raw.error();
    }
    for (size_t i = 0; i < field.count; ++i) write_scalar(field.scalar, cell, i, *raw_number(field, value.numbers[i]));
    return {};
}

}  // namespace

Value::Value(EntityId entity) : Value(entity_text(entity)) {}

Status assign(const FieldInfo& field, const Value& value, uint8_t* cell, EntityFinder find_entity) {
    const bool malformed = (value.kind == Kind::text && value.texts.size() != 1) ||
                           (value.kind == Kind::flag && value.numbers.size() != 1);
    if (malformed) return Error{"has a damaged value"};
    const bool is_text = value.kind == Kind::text;
    switch (field.unit) {
        case Unit::index:
        case Unit::slice: return Error{"cannot be set"};
        case Unit::text:
            return is_text ? assign_text(field, value.texts[0], cell) : bad_value("must be text in quotes");
        case Unit::choice:
            return is_text ? assign_choice(field, value.texts[0], cell) : bad_value("must be a word in quotes");
        case Unit::entity:
            return is_text ? assign_entity(value.texts[0], cell, find_entity)
                           : bad_value("must be an entity's name or id, in quotes");
        case Unit::flag:
            if (value.kind != Kind::flag) return bad_value("must be true or false");
            *cell = value.numbers[0] != 0 ? 1 : 0;
            return {};
        default: return assign_numbers(field, value, cell);
    }
}

}  // namespace borough
