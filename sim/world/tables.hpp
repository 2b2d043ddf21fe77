#pragma once

// The tables that every world has.

#include "sim/state/fields.hpp"
#include "sim/state/row_index.hpp"

namespace borough {

struct Clock {
    Tick tick = 0;
    uint64_t seed = 1;
    uint32_t tick_rate = 30;

    static constexpr std::string_view label = "clock";
    static constexpr auto fields() {
        return field_list(field("tick", &Clock::tick).working(), field("seed", &Clock::seed).working(),
                          field("tick_rate", &Clock::tick_rate).range(10, 120).working());
    }
};

// A prefab's component, or one scalar that it sets. By name, so that it outlives changes to the component.
struct PrefabPart {
    Text<32> component;
    Text<32> field_name;  // empty for the component itself
    uint16_t element = 0;
    int64_t value = 0;

    static constexpr std::string_view label = "prefab_parts";
    static constexpr auto fields() {
        using T = PrefabPart;
        return field_list(field("component", &T::component), field("field", &T::field_name),
                          field("element", &T::element), field("value", &T::value));
    }
};

struct Prefab {
    Name name;
    Name kind = Name::of("object");
    Slice<PrefabPart> parts;

    static constexpr std::string_view label = "prefabs";
    static constexpr RowKey row_key{.field = "name", .is_keyword = true};
    static constexpr auto fields() {
        return field_list(field("name", &Prefab::name), field("kind", &Prefab::kind), field("parts", &Prefab::parts));
    }
};

// Row N is slot N. A new entity takes the lowest free slot, so no list of free ones is needed.
struct SlotState {
    uint32_t generation = 0;
    bool alive = false;
    Index<Prefab> prefab;

    static constexpr std::string_view label = "slots";
    static constexpr auto fields() {
        using T = SlotState;
        return field_list(field("generation", &T::generation), field("alive", &T::alive), field("prefab", &T::prefab));
    }
};

struct Named {
    Name name;

    static constexpr std::string_view label = "named";
    static constexpr RowKey row_key{"name"};
    static constexpr auto fields() { return field_list(field("name", &Named::name).working().traced_as("name")); }
};

// The act of a command that made no sense, and so changed nothing.
struct Refused {
    Text<128> reason;

    static constexpr std::string_view label = "refused";
    static constexpr auto fields() { return field_list(field("reason", &Refused::reason).seen_by(Audience::owner)); }
};

}  // namespace borough
