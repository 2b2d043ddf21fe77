#pragma once

#include "sim/state/fields.hpp"

namespace borough {

// `shared` is a street with no pavement, where people may walk.
enum class Surface : uint8_t { ground, pavement, carriageway, crossing, shared, indoors };
constexpr auto choices(Surface) { return names("ground", "pavement", "carriageway", "crossing", "shared", "indoors"); }

}  // namespace borough
