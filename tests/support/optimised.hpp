#pragma once

namespace borough::test {

// The suite "long" is skipped in debug and sanitizer builds, where it would take minutes.
#ifdef __OPTIMIZE__
inline constexpr bool is_optimised = true;
#else
inline constexpr bool is_optimised = false;
#endif

}  // namespace borough::test
