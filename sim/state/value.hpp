#pragma once

// Values as people write them, in metres, seconds and degrees, and their way into a field.

#include <string>

#include "sim/core/angle.hpp"
#include "sim/core/function_ref.hpp"
#include "sim/core/ids.hpp"
#include "sim/core/result.hpp"
#include "sim/state/schema.hpp"

namespace borough {

// Numbers are kept in millionths, which holds what people type exactly and needs no float.
inline constexpr int64_t millionths = 1'000'000;

struct Value {
    // Stored in recordings: add to the end only. `table` is a table with no keys, as in `roam = {}`.
    enum class Kind : uint8_t { table, flag, number, numbers, text, texts };

    Kind kind = Kind::table;
    std::vector<int64_t> numbers;  // a flag is 0 or 1
    std::vector<std::string> texts;

    Value() = default;
    Value(Kind of_kind, std::vector<int64_t> its_numbers, std::vector<std::string> its_texts = {})
        : kind(of_kind), numbers(std::move(its_numbers)), texts(std::move(its_texts)) {}
    Value(bool flag) : Value(Kind::flag, {flag ? 1 : 0}) {}
    Value(int32_t whole) : Value(Kind::number, {whole * millionths}) {}
    Value(uint32_t whole) : Value(Kind::number, {whole * millionths}) {}
    Value(std::string_view text) : Value(Kind::text, {}, {std::string(text)}) {}
    Value(const char* text) : Value(std::string_view(text)) {}
    Value(const std::string& text) : Value(std::string_view(text)) {}
    Value(EntityId entity);
    Value(Angle angle) : Value(Kind::number, {divide_rounded(angle.raw * (360 * millionths), steps_per_turn)}) {}
    template <int L, int T>
    Value(Quantity<L, T> q) : Value(Kind::number, {shift_rounded(q.raw * millionths, fraction_bits)}) {}
    template <class Q>
    Value(Vector<Q> v) : Value(Kind::numbers, {Value(v.x).numbers[0], Value(v.y).numbers[0]}) {}

    friend bool operator==(const Value&, const Value&) = default;
};

// Finds the entity that a name or an id such as "7.1" stands for.
using EntityFinder = FunctionRef<Result<EntityId>(std::string_view)>;

// Converts to the field's unit, checks its range and writes the cell, which an error leaves as it was.
// The error completes a sentence that starts with the key: "must be from 0 to 100 m/s, not 250".
Status assign(const FieldInfo& field, const Value& value, uint8_t* cell, EntityFinder find_entity = {});

}  // namespace borough
