#pragma once

namespace borough {

[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace borough

// For our own bugs, in every build type. Outside input gets an Error instead.
#define BOROUGH_ASSERT(condition) ((condition) ? void() : ::borough::assertion_failed(#condition, __FILE__, __LINE__))
