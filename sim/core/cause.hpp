#pragma once

// Errors that say what kind of mistake they are, so that nobody has to read it from their wording.

#include "sim/core/result.hpp"
#include "sim/core/text.hpp"

namespace borough {

// Each kind is a mistake in what was written. An Error with no cause may be due to the map or the state of the world.
struct ErrorCause {
    enum class Kind : uint8_t { bad_value, missing_key, unknown_name };

    Kind kind = Kind::bad_value;
    std::string name;     // that is missing or unknown
    std::string what;     // what an unknown name should have named, such as "entity" or "body key"
    std::string nearest;  // the known name that is most like it, if there is one
    std::string table;    // in place of that, the label of the world's table that lacks the name
};

inline Error error_of(ErrorCause cause, std::string message) {
    return {std::move(message), std::make_shared<const ErrorCause>(std::move(cause))};
}

inline Error bad_value(std::string message) { return error_of({}, std::move(message)); }

inline Error missing_key(std::string_view owner, std::string_view key) {
    return error_of({ErrorCause::Kind::missing_key, std::string(key)}, std::string(owner) + " needs " + in_quotes(key));
}

// What follows `unknown WHAT "typed"` in a message.
inline std::string suggestion_of(std::optional<std::string_view> nearest) {
    return nearest ? "; the nearest is " + in_quotes(*nearest) : "";
}

// For a list that the build fixes, such as a command's keys, which is too short to slow a tick.
inline Error unknown_name_error(std::string_view what, std::string_view typed,
                                std::span<const std::string_view> names) {
    const std::optional<std::string_view> nearest = nearest_name(typed, names);
    return error_of(
        {ErrorCause::Kind::unknown_name, std::string(typed), std::string(what), std::string(nearest.value_or(""))},
        unknown_name(what, typed, {}) + suggestion_of(nearest));
}

}  // namespace borough
