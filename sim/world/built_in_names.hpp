#pragma once

// A built-in that came after release 0.1 has two names. Its full name, such as `borough_van`, always reaches it, and
// is the one that state holds. It goes by the plain one, `van`, unless a game or a scenario has declared that.

#include <cstdint>
#include <string>
#include <string_view>

namespace borough {

inline constexpr std::string_view built_in_prefix = "borough_";

// Names clash only within a kind. Components are tables.
enum class NameKind : uint8_t { table, act, command, system, prefab, weapon };

// Such a built-in has only the one name, and never gives it up.
bool is_name_of_first_release(NameKind kind, std::string_view name);

// The name by which built-in code must ask for a built-in.
std::string full_name(NameKind kind, std::string_view plain);

// Empty unless the name starts with the prefix.
std::string_view without_prefix(std::string_view name);

}  // namespace borough
