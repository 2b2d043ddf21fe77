#pragma once

// Which C++ types can be fields, and the unit and range that each implies.

#include <array>
#include <bit>
#include <concepts>
#include <limits>
#include <type_traits>

#include "sim/core/angle.hpp"
#include "sim/core/ids.hpp"
#include "sim/core/text.hpp"
#include "sim/state/schema.hpp"

namespace borough {

// An enumeration names its values, in order, with `constexpr auto choices(Mode) { return names("a", "b"); }`.
// Files store the numbers, so add new values at the end.
template <class... Words>
constexpr auto names(Words... words) {
    return std::array<std::string_view, sizeof...(Words)>{words...};
}

template <class E>
inline constexpr auto choice_names = choices(E{});

template <class E>
    requires std::is_enum_v<E>
constexpr std::string_view name_of(E value) {
    const auto index = static_cast<size_t>(value);
    return index < choice_names<E>.size() ? choice_names<E>[index] : "?";
}

namespace detail {

template <class T>
struct Type {};

template <std::integral T>
constexpr FieldInfo integer_info(Unit unit, uint16_t count = 1) {
    const auto scalar = static_cast<Scalar>(2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 1 : 0));
    using Bounds = std::numeric_limits<std::conditional_t<sizeof(T) == 8, int64_t, T>>;
    return {.scalar = scalar, .count = count, .unit = unit, .lowest = Bounds::min(), .highest = Bounds::max()};
}

template <std::integral T>
constexpr FieldInfo info_of(Type<T>) {
    return integer_info<T>(std::is_same_v<T, bool> ? Unit::flag : Unit::count);
}

template <class E>
    requires std::is_enum_v<E>
constexpr FieldInfo info_of(Type<E>) {
    FieldInfo info = integer_info<std::underlying_type_t<E>>(Unit::choice);
    info.choices = choice_names<E>;
    info.lowest = 0;
    info.highest = static_cast<int64_t>(info.choices.size()) - 1;
    return info;
}

constexpr FieldInfo quantity_info(Unit unit, int32_t limit) {
    FieldInfo info = integer_info<int32_t>(unit);
    info.lowest = -limit;
    info.highest = limit;
    return info;
}

// These limits leave room to add or subtract any two values.
constexpr FieldInfo info_of(Type<Ratio>) { return quantity_info(Unit::ratio, (16000_x).raw); }
constexpr FieldInfo info_of(Type<Metres>) { return quantity_info(Unit::metres, world_limit.raw); }
constexpr FieldInfo info_of(Type<Seconds>) { return quantity_info(Unit::seconds, (16000_s).raw); }
constexpr FieldInfo info_of(Type<Rate>) { return quantity_info(Unit::per_second, (1000_hz).raw); }
constexpr FieldInfo info_of(Type<Speed>) { return quantity_info(Unit::speed, (100_mps).raw); }
constexpr FieldInfo info_of(Type<Acceleration>) { return quantity_info(Unit::acceleration, (1000_mps2).raw); }
constexpr FieldInfo info_of(Type<Angle>) { return integer_info<uint16_t>(Unit::angle); }
constexpr FieldInfo info_of(Type<EntityId>) { return integer_info<uint32_t>(Unit::entity, 2); }

template <class Q>
constexpr FieldInfo info_of(Type<Vector<Q>>) {
    FieldInfo info = info_of(Type<Q>{});
    info.count = 2;
    return info;
}

template <size_t N>
constexpr FieldInfo info_of(Type<Text<N>>) {
    return integer_info<uint8_t>(Unit::text, N);
}

template <class T>
constexpr FieldInfo info_of(Type<Index<T>>) {
    FieldInfo info = integer_info<uint32_t>(Unit::index);
    info.target = T::label;
    return info;
}

template <class T>
constexpr FieldInfo info_of(Type<Slice<T>>) {
    FieldInfo info = integer_info<uint32_t>(Unit::slice, 2);
    info.target = T::label;
    return info;
}

template <class T, size_t N>
constexpr FieldInfo info_of(Type<std::array<T, N>>) {
    FieldInfo info = info_of(Type<T>{});
    info.count = static_cast<uint16_t>(info.count * N);
    return info;
}

}  // namespace detail
}  // namespace borough
