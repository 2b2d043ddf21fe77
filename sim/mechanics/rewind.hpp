#pragma once

// Where bodies near players have just been, so that a shot can be judged against what the shooter saw.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr Seconds longest_rewind = 0.25_s;

// Samples are at most 1/32 s apart, so this many span the longest rewind at any tick rate.
inline constexpr uint32_t trail_samples = 10;

// A ring of places at the ends of recent ticks.
struct Trail {
    std::array<Point, trail_samples> places{};
    std::array<Angle, trail_samples> facings{};
    Tick kept_until = 0;

    static constexpr std::string_view label = "trail";
    static constexpr auto fields() {
        return field_list(field("places", &Trail::places).working(), field("facings", &Trail::facings).working(),
                          field("kept_until", &Trail::kept_until).working());
    }
};

// The rest of each sample, on a map with height. Elevations are looked up only when a shot needs them.
struct TrailHeights {
    std::array<Metres, trail_samples> heights{};
    std::array<Level, trail_samples> levels{};

    static constexpr std::string_view label = "trail_heights";
    static constexpr auto fields() {
        return field_list(field("heights", &TrailHeights::heights).working(),
                          field("levels", &TrailHeights::levels).working());
    }
};

// How far behind this tick the input's sender was looking, within the limit.
Seconds rewind_of(const World& world, const PlayerInput& input);

struct Body;

// The body as it was that long before the end of this tick. With no trail it is the body as it is.
// Between two levels its height may be negative, so that its elevation is right.
Body body_before(const World& world, Slot slot, Seconds rewind);

// The `trails` system, which comes after all that moves.
void register_rewind(Registry& registry);

}  // namespace borough
