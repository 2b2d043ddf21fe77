#pragma once

// What World::each() is made of. It reads and writes a component's columns in place, so that the compiler can drop the
// fields that a system leaves alone. Nothing here is for games to use.

#include <bit>
#include <cstring>
#include <numeric>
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

// A field's value. It is copied word by word, as the compiler loses track of an array that is copied whole.
template <class V>
struct FieldWords {
    static constexpr size_t word_size = std::gcd(sizeof(V), sizeof(uint64_t));
    static constexpr size_t count = sizeof(V) / word_size;
    using Word = UnsignedOfSize<word_size>;

    [[gnu::always_inline]] explicit FieldWords(const V& from) {
#pragma GCC unroll 32
        for (size_t i = 0; i < count; ++i)
            std::memcpy(&words[i], reinterpret_cast<const Word*>(&from) + i, sizeof(Word));
    }

    [[gnu::always_inline]] void copy_to(V& to) const {
#pragma GCC unroll 32
        for (size_t i = 0; i < count; ++i) std::memcpy(reinterpret_cast<Word*>(&to) + i, &words[i], sizeof(Word));
    }

    [[gnu::always_inline]] bool differs_from(const FieldWords& other) const {
        uint64_t difference = 0;
#pragma GCC unroll 32
        for (size_t i = 0; i < count; ++i) difference |= words[i] ^ other.words[i];
        return difference != 0;
    }

    std::array<Word, count> words;
};

template <class T, size_t I, class V>
V clamped_to_range(V value) {
    constexpr FieldInfo info = info_at<T, I>;
    using Bits = UnsignedOfSize<size_of(info.scalar)>;
    constexpr bool is_signed = static_cast<uint32_t>(info.scalar) % 2 != 0 || sizeof(Bits) == 8;
    using Number = std::conditional_t<is_signed, std::make_signed_t<Bits>, Bits>;
    constexpr auto lowest = static_cast<Number>(std::max<int64_t>(info.lowest, std::numeric_limits<Number>::min()));
    constexpr auto highest = static_cast<Number>(std::min<int64_t>(info.highest, std::numeric_limits<Number>::max()));
    auto numbers = std::bit_cast<std::array<Number, info.count>>(value);
    for (Number& number : numbers) number = std::min(std::max(number, lowest), highest);
    return std::bit_cast<V>(numbers);
}

// A field that the visit left alone keeps what is there, which the visit may have set in some other way.
template <class T, size_t I, class V>
[[gnu::always_inline]] inline void store_if_changed(V& cell, const FieldWords<V>& now, const FieldWords<V>& before) {
    if (!now.differs_from(before)) return;
    V value;
    now.copy_to(value);
    cell = clamped_to_range<T, I>(value);
}

// Gives how many it visited. If the rows move during a visit, it stops, and hands that one's value and its value before
// to `store`.
template <class T, class F, class G, size_t... I>
uint32_t visit_in_place(const SweptRows& rows, F& visit, G store, std::index_sequence<I...>) {
    if (rows.layout != Layout::intact) return 0;
    [[maybe_unused]] uint8_t* const cells = rows.cells;
    [[maybe_unused]] const size_t capacity = rows.capacity;
    const uint32_t count = rows.count;
    for (uint32_t row = 0; row < count; ++row) {
        const EntityId entity{rows.slots[row], rows.generations[rows.slots[row]]};
        const auto visit_row = [&](const auto&... before) __attribute__((always_inline)) {
            T value;
            (before.copy_to(value.*member_at<T, I>), ...);
            visit(entity, value);
            if (rows.layout == Layout::intact) {
                (store_if_changed<T, I>(cell_of(cells, capacity, member_at<T, I>, row),
                                        FieldWords(value.*member_at<T, I>), before),
                 ...);
                return true;
            }
            std::array<T, 2> both;
            (FieldWords(value.*member_at<T, I>).copy_to(both[0].*member_at<T, I>), ...);
            (before.copy_to(both[1].*member_at<T, I>), ...);
            store(entity, both[0], both[1]);
            return false;
        };
        if (!visit_row(FieldWords(cell_of(cells, capacity, member_at<T, I>, row))...)) return row + 1;
    }
    return count;
}

}  // namespace borough::game::hidden
