#pragma once

// State is declared once: a plain struct, a label, and one list of its fields.
//
//     struct Hunger {
//         Ratio level = 0.5_x;
//
//         static constexpr std::string_view label = "hunger";
//         static constexpr auto fields() { return field_list(field("level", &Hunger::level).range(0_x, 1_x)); }
//     };
//
// The member's type gives the unit, and its initialiser the default. Commands, acts and the map use the same lists.

#include <cstring>
#include <utility>

#include "sim/state/field_types.hpp"

namespace borough {

template <class T, class V>
struct Field {
    V T::*member;
    FieldInfo info;

    // Bounds each scalar of the field.
    template <class Bound>
    constexpr Field range(Bound lowest, Bound highest) const {
        if constexpr (std::is_integral_v<Bound>) {
            return with(&FieldInfo::lowest, int64_t{lowest}).with(&FieldInfo::highest, int64_t{highest});
        } else {
            return range(lowest.raw, highest.raw);
        }
    }
    constexpr Field not_negative() const { return with(&FieldInfo::lowest, int64_t{0}); }
    constexpr Field working() const { return with(&FieldInfo::working, true); }
    constexpr Field read_only() const { return working().with(&FieldInfo::readable, true); }
    constexpr Field required() const { return with(&FieldInfo::required, true); }
    constexpr Field seen_by(Audience audience) const { return with(&FieldInfo::audience, audience); }
    constexpr Field in_spare(Spare spare) const { return seen_by(Audience::everyone).with(&FieldInfo::spare, spare); }
    constexpr Field traced_as(std::string_view key) const { return with(&FieldInfo::trace_key, key); }
    // Files that were saved before a renaming still load.
    constexpr Field formerly(std::string_view name) const { return with(&FieldInfo::former_name, name); }
    constexpr Field highest_means(std::string_view word) const { return with(&FieldInfo::infinity, word); }

    template <class Part>
    constexpr Field with(Part FieldInfo::*part, Part value) const {
        Field changed = *this;
        changed.info.*part = value;
        return changed;
    }
};

template <class T, class V>
constexpr Field<T, V> field(std::string_view name, V T::*member) {
    constexpr FieldInfo info = detail::info_of(detail::Type<V>{});
    static_assert(info.size() == sizeof(V), "a field has no padding");
    return Field<T, V>{member, info}.with(&FieldInfo::name, name);
}

// Hands its items to a function. std::tuple would do, but it doubles the time that a file takes to compile.
template <class... Items>
constexpr auto field_list(Items... items) {
    return [items...](auto&& take) { return take(items...); };
}

namespace detail {

struct AnyMember {
    template <class V>
    constexpr operator V() const;
};

template <class T, size_t... I>
constexpr bool takes_members(std::index_sequence<I...>) {
    return requires { T{(void(I), AnyMember{})...}; };
}

template <class T>
inline constexpr T probe{};

template <size_t>
using Skipped = const void*;

template <size_t... Before>
constexpr auto picker(std::index_sequence<Before...>) {
    return [](Skipped<Before>..., const auto* picked, const auto*...) { return *picked; };
}

}  // namespace detail

// The members of T, in the order of its field list.
template <class T>
inline constexpr auto members_of = T::fields()([](const auto&... f) { return field_list(f.member...); });

template <class T>
inline constexpr size_t member_count = members_of<T>([](auto... member) { return sizeof...(member); });

template <class T, size_t I>
inline constexpr auto member_at =
    members_of<T>([](auto... member) { return detail::picker(std::make_index_sequence<I>{})(&member...); });

template <class T>
constexpr bool lists_every_member_once() {
    constexpr size_t listed = member_count<T>;
    const auto places =
        members_of<T>([](auto... member) { return std::array<const void*, listed>{&(detail::probe<T>.*member)...}; });
    for (size_t i = 0; i < listed; ++i) {
        if (std::count(places.begin(), places.end(), places[i]) != 1) return false;
    }
    return !detail::takes_members<T>(std::make_index_sequence<listed + 1>{});
}

// Folds to a constant when `member` is one.
template <class T, class V>
uint32_t offset_of(V T::*member) {
    const T& object = detail::probe<T>;
    return static_cast<uint32_t>(reinterpret_cast<const uint8_t*>(&(object.*member)) -
                                 reinterpret_cast<const uint8_t*>(&object));
}

template <class T>
const Schema& schema_of() {
    static_assert(std::is_aggregate_v<T> && std::is_trivially_copyable_v<T>, "state is plain data");
    static_assert(lists_every_member_once<T>(), "fields() must list each member of the struct once");
    static const Schema schema = [] {
        static constexpr auto infos =
            T::fields()([](const auto&... f) { return std::array<FieldInfo, sizeof...(f)>{f.info...}; });
        Schema made{T::label, {infos.begin(), infos.end()}, Bytes(sizeof(T))};
        std::memcpy(made.defaults.data(), &detail::probe<T>, sizeof(T));
        size_t i = 0;
        members_of<T>([&](auto... member) { ((made.fields[i++].offset = offset_of(member)), ...); });
        return made;
    }();
    return schema;
}

}  // namespace borough
