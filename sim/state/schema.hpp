#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace borough {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

// The numbers of Scalar, Unit and Storage are stored in files: add to the end only.
enum class Scalar : uint8_t { u8, i8, u16, i16, u32, i32, u64, i64 };

enum class Unit : uint8_t {
    count,
    flag,
    choice,  // an enumeration
    text,
    entity,  // slot and generation
    index,   // a row of the target table
    slice,   // first row and count in the target table
    angle,
    ratio,  // this and the next five are Q16.16
    metres,
    seconds,
    per_second,
    speed,
    acceleration,
};

enum class Storage : uint8_t {
    rows,     // belongs to the world, not to entities
    packed,   // a component, with a row for each entity that has it
    by_slot,  // a component that nearly all entities have, whose row is the entity's slot
};

// `team` takes in the owner, and `everyone` both.
enum class Audience : uint8_t { server, owner, everyone, team };

// The three things that ride in the spare bytes of a character's snapshot record.
enum class Spare : uint8_t { none, activity, flag, link };

constexpr uint32_t size_of(Scalar scalar) { return 1U << (static_cast<uint32_t>(scalar) / 2); }

// One field, without its C++ type. A field is `count` scalars: a point has two, a name 64.
struct FieldInfo {
    std::string_view name;
    Scalar scalar = Scalar::u8;
    uint16_t count = 1;
    Unit unit = Unit::count;
    std::span<const std::string_view> choices;
    std::string_view target;

    int64_t lowest = 0;  // of each scalar, raw
    int64_t highest = 0;
    Audience audience = Audience::server;
    Spare spare = Spare::none;
    bool working = false;   // a system's own, so scenarios and `set` do not offer it
    bool required = false;  // a command needs it, or an index may not be none
    bool readable = false;  // games may read it, though it is working state
    std::string_view trace_key;
    std::string_view former_name;
    std::string_view infinity;  // a word, such as "forever", that stands for `highest`

    uint32_t offset = 0;  // in the struct

    constexpr uint32_t size() const { return size_of(scalar) * count; }
    // The rest are a system's private state, and no part of what games are promised.
    constexpr bool is_public() const {
        return !working || readable || !trace_key.empty() || audience != Audience::server;
    }
};

// A struct's field list, without its C++ type.
struct Schema {
    std::string_view name;
    std::vector<FieldInfo> fields;
    Bytes defaults;  // a default-constructed struct

    // By keyword, so letter case and hyphens do not matter.
    const FieldInfo* find(std::string_view field) const;
};

// Element `element` of the scalars at `data`. A u64 comes back with its bits unchanged.
int64_t read_scalar(Scalar scalar, const uint8_t* data, size_t element = 0);
void write_scalar(Scalar scalar, uint8_t* data, size_t element, int64_t value);

}  // namespace borough
