#pragma once

namespace borough::test {

// Tests of long runs skip themselves in debug and sanitizer builds, where they would take minutes.
#ifdef __OPTIMIZE__
inline constexpr bool is_optimised = true;
#else
inline constexpr bool is_optimised = false;
#endif

}  // namespace borough::test
