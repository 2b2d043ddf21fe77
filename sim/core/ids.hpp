#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace borough {

using Tick = uint32_t;
// A layer of ground that never lies over itself. Bridges are above level 0 and tunnels below.
using Level = int8_t;
// Where an entity is stored. Slots are reused, so state that outlives a system refers by EntityId.
using Slot = uint32_t;

inline constexpr uint32_t max_entities = 1U << 20;

struct EntityId {
    Slot slot = 0;
    uint32_t generation = 0;  // 0 is nobody

    explicit constexpr operator bool() const { return generation != 0; }
    friend constexpr auto operator<=>(EntityId, EntityId) = default;
};

// A row of the table of T, or none. Loading checks it against that table.
template <class T>
struct Index {
    uint32_t value = UINT32_MAX;

    static constexpr Index at(size_t row) { return {static_cast<uint32_t>(row)}; }
    explicit constexpr operator bool() const { return value != UINT32_MAX; }
    friend constexpr auto operator<=>(Index, Index) = default;
};

// A list that is pooled with others of its kind: consecutive rows of the table of T.
template <class T>
struct Slice {
    uint32_t first = 0;
    uint32_t count = 0;

    constexpr Index<T> operator[](uint32_t i) const { return {first + i}; }
    friend constexpr bool operator==(Slice, Slice) = default;
};

}  // namespace borough
