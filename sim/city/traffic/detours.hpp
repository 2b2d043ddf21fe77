#pragma once

// Judging a way round a blockage before taking it.

#include "sim/city/traffic/hazards.hpp"

namespace borough {

// `side` to the left of the lanes, for `run`.
struct Detour {
    Metres side;
    Metres run;
};

// Close by on the offside and on the nearside, and then wider. Nothing if the body is too far from the lanes to tell.
std::optional<std::array<Detour, 4>> detours_round(const Car& car, const Course& course, const Body& body,
                                                   const Map& map);

enum class Going : uint8_t { road, kerb, impassable };

// Drives it in the mind, among the walls and the things that stand.
Going rehearse(const Car& car, const Detour& detour, const Streets& streets);

// The course must reach as far as oncoming cars matter.
bool is_free_of_traffic(const Car& car, const Hazard& hazard, const Course& course, const Detour& detour,
                        const Streets& streets);

}  // namespace borough
