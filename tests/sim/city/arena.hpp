#pragma once

// Fights on maps with height.

#include "sim/map/elevation.hpp"
#include "sim/mechanics/figures.hpp"
#include "tests/sim/city/town.hpp"
#include "tests/support/levels.hpp"

namespace borough::test::arena {

enum Arms : uint8_t { pistol, dart, fireball, grenade, fists };

// An entity on the ground that is nearest to elevation z.
inline std::string placed(const std::string& prefab, const std::string& name, bake::Vec3 place,
                          const std::string& keys = "") {
    return entity(prefab, name, place.x, place.y, "elevation = " + std::to_string(place.z) + ";" + keys);
}

inline std::string person(const std::string& name, bake::Vec3 place, const std::string& keys = "") {
    return placed("player", name, place, keys);
}

inline Metres metres(double value) { return at(value, 0).x; }
inline Point3 point(bake::Vec3 place) { return {at(place.x, place.y), metres(place.z)}; }

inline void put(Town& town, const std::string& name, bake::Vec3 place) {
    town.order("place", {{"entity", name}, {"at", at(place.x, place.y)}, {"elevation", metres(place.z)}});
    town.tick();
}

// Player 1 joins there.
inline std::string join_at(Town& town, bake::Vec3 place) {
    std::string name = town.join(1, 13, -13);
    put(town, name, place);
    return name;
}

inline double feet(Town& town, std::string_view name) {
    return real(figure_of(town.world(), town.id(name).slot).feet.elevation);
}

// Player 1's input for a weapon that points from the eyes of `self` at a place.
inline PlayerInput pointing(Town& town, std::string_view self, bake::Vec3 mark, Arms weapon = pistol) {
    const Offset3 way = point(mark) - figure_of(town.world(), town.id(self).slot).eye();
    return {.player = 1,
            .aim = angle_of(way.across),
            .weapon = weapon,
            .aim_pitch = angle_of(Offset{length(way.across), way.up}),
            .has_pitch = true};
}

inline PlayerInput without_pitch(PlayerInput input) {
    input.aim_pitch = {};
    input.has_pitch = false;
    return input;
}

// Fires once, and waits for the weapon to be ready again.
inline void shoot(Town& town, const PlayerInput& input, double seconds = 0.4) {
    town.hold(input, button_fire);
    town.run(seconds);
}

}  // namespace borough::test::arena
