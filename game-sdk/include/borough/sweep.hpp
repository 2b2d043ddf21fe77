#pragma once

// What World::each() is made of. It reads and writes a component's columns in place, so that the compiler can drop the
// fields that a system leaves alone. Nothing here is for games to use.

#include <bit>
#include <vector>

#include "borough/state.hpp"

namespace borough::game::hidden {

// A type of its own, so that the compiler knows that writing a field cannot change it.
enum class Layout : uint32_t { intact, reshaped };

struct SweptRows {
    uint8_t* cells;  // a struct's layout, stretched by the capacity
    size_t capacity;
    const Slot* slots;            // by row
    const uint32_t* generations;  // by slot
    uint32_t count;
    // Once a row or an entity comes or goes, the pointers above are stale, and `entities` has those that there were.
    Layout layout = Layout::intact;
    std::vector<EntityId> entities;
};

template <class T, size_t I>
inline constexpr FieldInfo info_at =
    T::fields()([](const auto&... f) { return std::array<FieldInfo, sizeof...(f)>{f.info...}; })[I];

template <uint32_t Size>
using UnsignedOfSize =
    std::conditional_t<Size == 1, uint8_t,
                       std::conditional_t<Size == 2, uint16_t, std::conditional_t<Size == 4, uint32_t, uint64_t>>>;

template <class T, class V>
V& cell_of(uint8_t* cells, size_t capacity, V T::*member, uint32_t row) {
    return reinterpret_cast<V*>(cells + offset_of(member) * capacity)[row];
}

template <class T, size_t... I>
[[gnu::always_inline]] inline T gather_row(uint8_t* cells, size_t capacity, uint32_t row, std::index_sequence<I...>) {
    T value;
    ((value.*member_at<T, I> = cell_of(cells, capacity, member_at<T, I>, row)), ...);
    return value;
}

// A field that the visit left alone keeps what is there, which the visit may have set in some other way.
template <class T, size_t I, class V>
[[gnu::always_inline]] inline void store_if_changed(V& cell, const V& value, const V& before) {
    constexpr FieldInfo info = info_at<T, I>;
    using Bits = UnsignedOfSize<size_of(info.scalar)>;
    constexpr bool is_signed = static_cast<uint32_t>(info.scalar) % 2 != 0 || sizeof(Bits) == 8;
    using Number = std::conditional_t<is_signed, std::make_signed_t<Bits>, Bits>;
    constexpr auto lowest = static_cast<Number>(std::max<int64_t>(info.lowest, std::numeric_limits<Number>::min()));
    constexpr auto highest = static_cast<Number>(std::min<int64_t>(info.highest, std::numeric_limits<Number>::max()));
    using Numbers = std::array<Number, info.count>;
    auto numbers = std::bit_cast<Numbers>(value);
    const auto old = std::bit_cast<Numbers>(before);
    bool has_changed = false;
    for (size_t i = 0; i < info.count; ++i) {
        has_changed = has_changed || numbers[i] != old[i];
        numbers[i] = std::min(std::max(numbers[i], lowest), highest);
    }
    if (has_changed) cell = std::bit_cast<V>(numbers);
}

template <class T, size_t... I>
[[gnu::always_inline]] inline void scatter_row(uint8_t* cells, size_t capacity, uint32_t row, const T& value,
                                               const T& before, std::index_sequence<I...>) {
    (store_if_changed<T, I>(cell_of(cells, capacity, member_at<T, I>, row), value.*member_at<T, I>,
                            before.*member_at<T, I>),
     ...);
}

}  // namespace borough::game::hidden
