#pragma once

#include "sim/state/fields.hpp"

namespace borough {

// Something that happened in a tick, such as a bark. Acts are output: later systems of the same tick may react to
// them, but they are neither saved nor hashed.
struct Act {
    const Schema* type = nullptr;  // once it is emitted, under the name that it goes by
    EntityId by;
    Point at;
    std::array<uint8_t, 128> details{};  // a struct of that type
    const Schema* declared = type;       // that struct's own schema

    template <class T>
    static Act of(const T& details, EntityId by, Point at) {
        static_assert(sizeof(T) <= sizeof(Act::details));
        Act act{&schema_of<T>(), by, at};
        std::memcpy(act.details.data(), &details, sizeof(T));
        return act;
    }

    template <class T>
    std::optional<T> as() const {
        if (declared != &schema_of<T>()) return std::nullopt;
        T value;
        std::memcpy(static_cast<void*>(&value), details.data(), sizeof(T));
        return value;
    }
};

}  // namespace borough
