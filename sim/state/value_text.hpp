#pragma once

// Fields as JSON text in their units, made without floats so that it is the same everywhere.

#include <optional>
#include <string>

#include "sim/core/ids.hpp"
#include "sim/state/schema.hpp"

namespace borough {

// Enough to tell apart any two values of a field.
inline constexpr int exact_decimals = 5;

// `scaled` / 10^decimals, without trailing zeros.
void append_decimal(std::string& out, int64_t scaled, int decimals);

// One raw scalar in its unit: metres, seconds, degrees or a plain count.
void append_number(std::string& out, Unit unit, int64_t raw, int decimals = exact_decimals);

// A JSON string. Bytes that are not UTF-8 become escapes.
void append_json_text(std::string& out, std::string_view text);

// One cell as a JSON value: several scalars make a list, and nobody or no row is null.
// Any bytes are safe to pass; a choice with no name is written as its number.
void append_json(std::string& out, const FieldInfo& field, const uint8_t* cell, int decimals = exact_decimals);

// Such as " m/s", or nothing.
std::string_view unit_suffix(Unit unit);

// "7.1" is slot 7, generation 1.
std::string entity_text(EntityId entity);
std::optional<EntityId> parse_entity(std::string_view text);

}  // namespace borough
