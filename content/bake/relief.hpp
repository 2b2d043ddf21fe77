#pragma once

// The triangles of a map with height, while it is baked.

#include "content/bake/plane.hpp"
#include "sim/map/map.hpp"

namespace borough::bake {

// East, north and up.
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    Vec plan() const { return {x, y}; }

    friend bool operator==(Vec3, Vec3) = default;
    friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
};

inline Vec3 raised(Vec at, double z) { return {at.x, at.y, z}; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 v) { return std::sqrt(dot(v, v)); }
inline Vec3 mix(Vec3 a, Vec3 b, double share) { return a + (b - a) * share; }

struct Facet {
    std::array<Vec3, 3> corners;  // anticlockwise, seen from above or from outside
    Face face = Face::mesh;
    Level level = 0;
    Surface surface = Surface::ground;

    // As long as twice the area.
    Vec3 normal() const { return cross(corners[1] - corners[0], corners[2] - corners[0]); }
    Vec3 centre() const { return (corners[0] + corners[1] + corners[2]) * (1.0 / 3); }
    Bounds bounds() const { return Bounds::of(corners[0].plan(), corners[1].plan()).add(corners[2].plan()); }
};

using Facets = std::vector<Facet>;

// The point of the facet that is nearest, seen from above.
Vec3 nearest_in_plan(const Facet& facet, Vec at);

// A face from a line up to two elevations over its ends. It looks to the right of the line.
void add_upright(Vec3 from, Vec3 to, double from_top, double to_top, Face face, Facets& facets, Level level = 0);

// As in "12, -30", for messages.
std::string place_text(Vec at);

// Appends them to the map's tables. Corners are rounded and shared, and large facets are cut up.
void add_relief(const Facets& facets, MapData& map);

}  // namespace borough::bake
