#pragma once

#include "content/bake/osm/extract.hpp"

namespace borough::bake {

// Metres east and north on the plane that touches the WGS 84 ellipsoid at an origin.
class TangentPlane {
public:
    explicit TangentPlane(GeoPoint origin);

    GeoPoint origin() const { return origin_; }
    Vec place(GeoPoint p) const;
    // Good to a few metres within a map.
    GeoPoint roughly_at(Vec p) const;

private:
    GeoPoint origin_;
    Vec up_;  // in the plane of its meridian: away from the axis, and north
    Vec position_;
};

// From rough outlines of the countries that drive on the left, so it can be wrong close to a land border.
Side driving_side(GeoPoint p);
// Whether the place is near enough to such an outline for that.
bool driving_side_is_doubtful(GeoPoint p);

}  // namespace borough::bake
