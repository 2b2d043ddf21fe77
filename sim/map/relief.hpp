#pragma once

// The shape of a map that has height. A flat map has no rows in these tables.

#include "sim/map/surface.hpp"

namespace borough {

// Vertices lie on a grid of 1/1,024 m, and no triangle is larger than this along any axis, so that the exact test of a
// ray fits in 64 bits.
inline constexpr int relief_shift = fraction_bits - 10;
inline constexpr Metres max_triangle_size = 128_m;
// Up or down. With a body's height added, the difference of any two still fits.
inline constexpr Metres max_elevation = 8000_m;

struct Vertex {
    Point at;
    Metres elevation;

    static constexpr std::string_view label = "vertices";
    static constexpr auto fields() {
        return field_list(field("at", &Vertex::at),
                          field("elevation", &Vertex::elevation).range(-max_elevation, max_elevation));
    }
};

// `ground` is solid and is walked on. A `floor` is not solid: it marks where a level lies on a mesh, whose own
// triangles give the exact elevation. The others are only solid: `earth` is land that is too steep, or that floors
// mark.
enum class Face : uint8_t { ground, floor, mesh, building, wall, earth };
constexpr auto choices(Face) { return names("ground", "floor", "mesh", "building", "wall", "earth"); }

// Anticlockwise, seen from above or from outside. The ground and floors of one level never lie over each other.
struct Triangle {
    std::array<Index<Vertex>, 3> corners{};
    Face face = Face::ground;
    Level level = 0;
    Surface surface = Surface::ground;

    bool is_solid() const { return face != Face::floor; }
    bool is_underfoot() const { return face == Face::ground || face == Face::floor; }

    static constexpr std::string_view label = "triangles";
    static constexpr auto fields() {
        using T = Triangle;
        return field_list(field("corners", &T::corners), field("face", &T::face), field("level", &T::level),
                          field("surface", &T::surface));
    }
};

// A triangle of ground or floor with its corners at hand, as each search would otherwise wait for them.
struct GroundTriangle {
    std::array<Vertex, 3> corners;
    Face face = Face::ground;
    Level level = 0;
};

}  // namespace borough
