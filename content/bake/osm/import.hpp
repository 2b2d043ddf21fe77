#pragma once

// From an OpenStreetMap file to a layout.

#include "content/bake/geometry/shapes.hpp"
#include "content/bake/osm/earth.hpp"

namespace borough::bake {

// The error is a reason, such as "it is cut short".
Result<Layout> import_osm(const std::string& path, const std::optional<GeoBox>& box);

// The part of the earth that becomes the map, and the objects in it.
struct Site {
    const Extract& extract;
    TangentPlane plane;
    Bounds bounds;
    bool boxed = false;  // the user chose its edge

    // The stretches of a way whose nodes are all in the file.
    std::vector<std::vector<OsmId>> runs(const std::vector<OsmId>& nodes) const;
    Line line(const std::vector<OsmId>& run) const;
    // Cut to the bounds.
    std::vector<Line> lines(const std::vector<OsmId>& nodes) const;
};

// Its streets set its size, less any that are strays far from the rest.
Result<Site> choose_site(const Extract& extract, const std::optional<GeoBox>& box);
// From what the file says, or else from where it is.
Side choose_driving_side(const Site& site);
// From its roundabouts and dual carriageways, if there are enough and they agree.
std::optional<Side> side_shown_by_streets(const Site& site);
// Buildings, squares, parks, water and the sea. It needs the streets.
void import_areas(const Site& site, Layout& layout);
// From route relations, with those of their stops that are on the map.
void import_bus_lines(const Site& site, Layout& layout);
// Adds the part that is within the site.
void add_shape(const Site& site, const Shape& shape, Cover cover, double height, Layout& layout);
// Rivers that are mapped as lines. It needs the other water.
void import_waterways(const Site& site, Layout& layout);
// Takes piers and the like out of all the water. `dry` has those that are mapped as areas.
void import_piers(const Site& site, Layer dry, Layout& layout);

// An extract's edge cuts buildings, lakes and coasts open, and these two close them again.
// The area within the pieces of an outline, with each loose end joined straight to the nearest other.
Shape closed_directly(const std::vector<Line>& pieces);

// The same within a box, where an end that is nearer to the box's edge is led there. Which side of the pieces is
// inside cannot be told from them, so the result may as well be the rest of the box.
Shape closed_at_edge(const std::vector<Line>& pieces, const Bounds& box);

}  // namespace borough::bake
