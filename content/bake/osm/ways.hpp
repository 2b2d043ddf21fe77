#pragma once

// From the ways of a file to streets and footpaths. Each stage is declared here, in the order that they run.

#include "content/bake/geometry/graphs.hpp"
#include "content/bake/osm/import.hpp"
#include "content/bake/osm/tagging.hpp"

namespace borough::bake {

inline constexpr size_t max_restriction_turns = 64;  // each `from` with each `to`
inline constexpr size_t max_via_streets = 100;

// Part of a way, from one meeting of streets or barrier to the next. A one-way street runs forward.
struct WayPiece {
    const OsmObject* way = nullptr;
    Highway highway;
    std::vector<OsmId> nodes;
    std::array<double, 2> setbacks{};  // how far short of each end cars must turn round

    OsmId node_at(size_t end) const { return end == 0 ? nodes.front() : nodes.back(); }
    Level& level() { return highway.street ? highway.street->level : highway.footpath->level; }
};

// A street of the layout at one of its nodes.
struct StreetEnd {
    uint32_t street = 0;
    size_t end = 0;

    friend bool operator==(StreetEnd, StreetEnd) = default;
};

struct PlacedWays {
    std::vector<WayPiece> pieces;                            // that each street of the layout is from
    std::multimap<std::pair<OsmId, OsmId>, StreetEnd> ends;  // by node and way
    std::map<OsmId, Level> levels;                           // of the nodes that are not on the ground
};

// Facing along the street, away from that end.
Vec direction_from(const Layout& layout, StreetEnd at);
inline bool cars_leave(const Layout& layout, StreetEnd at) {
    return at.end == 0 || layout.streets[at.street].lanes_backward > 0;
}
inline bool cars_arrive(const Layout& layout, StreetEnd at) { return cars_leave(layout, {at.street, 1 - at.end}); }

// Ends streets at barriers, and gives service roads that lead nowhere to people.
void close_to_cars(const Site& site, std::vector<WayPiece>& pieces);
// Puts ways on different levels where they cross with no node in common and their `layer` tags differ.
void part_layers(const Site& site, std::vector<WayPiece>& pieces);
// Runs those two.
PlacedWays import_ways(const Site& site, Layout& layout);

void import_restrictions(const Site& site, const PlacedWays& ways, Layout& layout);
void import_signs(const Site& site, const PlacedWays& ways, Layout& layout);
// Takes the pavements that no tag gives off medians and the islands of roundabouts. It needs the buildings.
void clear_medians(const PlacedWays& ways, Layout& layout);

}  // namespace borough::bake
