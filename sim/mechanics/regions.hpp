#pragma once

// Areas that report who comes and goes.

#include "sim/mechanics/body.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class Noticed : uint8_t { players, people, cars, all };
constexpr auto choices(Noticed) { return names("players", "people", "cars", "all"); }

// A circle or a box round its entity's body, which it goes with.
struct Region {
    Metres radius = 5_m;
    Offset size;          // along and across its facing; if this is given, it is a box
    Metres height = 2_m;  // up and down, on a map with height
    Noticed notices = Noticed::players;
    Ratio density = 1_x;  // of the population in it, against that of the rest of the map

    static constexpr std::string_view label = "region";
    static constexpr auto fields() {
        using T = Region;
        return field_list(field("radius", &T::radius).range(0_m, 2000_m), field("size", &T::size).range(0_m, 4000_m),
                          field("height", &T::height).range(0_m, 4000_m), field("notices", &T::notices),
                          field("density", &T::density).range(0_x, 16_x));
    }
};

// As seen from above.
bool covers(const Region& region, const Body& centre, Point at);

// Their `by` is whoever crossed the edge.
template <bool Enters>
struct RegionCrossed {
    EntityId region;

    static constexpr std::string_view label = Enters ? "enter_region" : "leave_region";
    static constexpr auto fields() { return field_list(field("region", &RegionCrossed::region)); }
};

// As of the start of this tick, in order of id.
std::vector<EntityId> those_inside(const World& world, EntityId region);

// The component, the prefab `region`, and the `regions` system, which comes after `neighbours`.
void register_regions(Registry& registry);

}  // namespace borough
