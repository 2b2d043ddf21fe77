#pragma once

#include <memory>
#include <optional>
#include <tuple>

#include "sim/core/result.hpp"
#include "sim/map/box_index.hpp"
#include "sim/map/bvh.hpp"
#include "sim/map/kerbside.hpp"
#include "sim/map/map_file.hpp"
#include "sim/map/mesh.hpp"
#include "sim/map/obstacles.hpp"
#include "sim/map/omissions.hpp"
#include "sim/map/outlines.hpp"
#include "sim/map/walkways.hpp"

namespace borough {

// A table of the map, read by typed index.
template <class T>
struct Rows : std::vector<T> {
    using std::vector<T>::operator[];
    const T& operator[](Index<T> index) const { return this->data()[index.value]; }
    std::span<const T> operator[](Slice<T> slice) const { return {this->data() + slice.first, slice.count}; }
    bool has(Index<T> index) const { return index.value < this->size(); }
};

enum class Side : uint8_t { right, left };
constexpr auto choices(Side) { return names("right", "left"); }

struct MapFacts {
    Point low = {-200_m, -200_m};  // the world's edge, which is a wall
    Point high = {200_m, 200_m};
    Side drive_on = Side::right;
    Text<128> credit;
    bool on_earth = false;  // whether the next two mean anything
    int32_t latitude = 0;   // of the origin, in ten-millionths of a degree
    int32_t longitude = 0;

    static constexpr std::string_view label = "facts";
    static constexpr auto fields() {
        using T = MapFacts;
        return field_list(field("low", &T::low), field("high", &T::high), field("drive_on", &T::drive_on),
                          field("credit", &T::credit), field("on_earth", &T::on_earth),
                          field("latitude", &T::latitude).range(-900000000, 900000000),
                          field("longitude", &T::longitude).range(-1800000000, 1800000000));
    }
};

// All that a baked map stores.
struct MapData {
    MapFacts facts;
    Rows<Signal> signals;
    Rows<LanePoint> lane_points;
    Rows<LaneLink> lane_links;
    Rows<Conflict> conflicts;
    Rows<RestrictionStep> restriction_steps;
    Rows<Lane> lanes;
    Rows<Junction> junctions;
    Rows<Crossing> crossings;
    Rows<WalkNode> walk_nodes;
    Rows<Walkway> walkways;
    Rows<Door> doors;
    Rows<Wall> walls;
    Rows<Ramp> ramps;
    Rows<PropKind> prop_kinds;
    Rows<Prop> props;
    Rows<Gateway> gateways;
    Rows<RingPoint> ring_points;
    Rows<Ring> rings;
    Rows<Outline> outlines;
    Rows<NavEdge> nav_edges;
    Rows<NavCell> nav_cells;
    Rows<Skipped> skipped;
    Rows<OmissionPoint> omission_points;
    Rows<Omission> omissions;
    Rows<Vertex> vertices;
    Rows<Triangle> triangles;
    Rows<ParkingPlace> parking_places;
    Rows<BusStop> bus_stops;
    Rows<BusCall> bus_calls;
    Rows<BusLine> bus_lines;

    template <class Self, class F>
    static void for_each_table(Self& data, F visit) {
        std::apply([&](auto&... table) { (visit(table), ...); },
                   std::tie(data.signals, data.lane_points, data.lane_links, data.conflicts, data.lanes, data.junctions,
                            data.crossings, data.walk_nodes, data.walkways, data.doors, data.walls, data.ramps,
                            data.prop_kinds, data.props, data.gateways, data.ring_points, data.rings, data.outlines,
                            data.nav_edges, data.nav_cells, data.skipped, data.restriction_steps, data.omission_points,
                            data.omissions, data.vertices, data.triangles, data.parking_places, data.bus_stops,
                            data.bus_calls, data.bus_lines));
    }
};

// The baked, read-only map with its search indexes. Worlds and threads share one.
class Map : public MapData {
public:
    Map() = default;
    // Its indexes point into its tables.
    Map(const Map&) = delete;
    Map& operator=(const Map&) = delete;

    // The bytes of a baked map, which hold everything and are the same for the same data.
    static Bytes encode(const MapData& data);
    // Checks all that the sim relies on, so any bytes are safe to pass.
    static Result<std::shared_ptr<const Map>> decode(Bytes bytes);

    const Bytes& bytes() const { return bytes_; }
    uint64_t hash() const { return hash_; }
    Box bounds() const { return {facts.low, facts.high}; }
    // Zero if the map has no such table.
    uint32_t row_count(std::string_view table) const;

    // Each of these finds rows of the table that it is named for, on any level.
    const BoxIndex& wall_index() const { return wall_index_; }
    const BoxIndex& ramp_index() const { return ramp_index_; }
    const BoxIndex& prop_index() const { return prop_index_; }
    const BoxIndex& walkway_index() const { return walkway_index_; }
    const BoxIndex& door_index() const { return door_index_; }
    const BoxIndex& outline_index() const { return outline_index_; }
    const BoxIndex& cell_index() const { return cell_index_; }

    // If not, the ground of every level is at elevation 0.
    bool has_height() const { return !triangles.empty(); }
    // A little below every triangle.
    Metres bottom() const { return bottom_; }
    const Bvh& solids() const { return solids_; }
    // Calls visit(triangle) for the ground and floors of every level in the area.
    template <class F>
    void for_each_underfoot(const Box& area, F visit) const {
        underfoot_index_.for_each(area, [&](uint32_t i) { visit(underfoot_[i]); });
    }

private:
    void build_indexes();
    void index_relief();

    Bytes bytes_;
    uint64_t hash_ = 0;
    BoxIndex wall_index_;
    BoxIndex ramp_index_;
    BoxIndex prop_index_;
    BoxIndex walkway_index_;
    BoxIndex door_index_;
    BoxIndex outline_index_;
    BoxIndex cell_index_;
    Metres bottom_;
    Bvh solids_;
    std::vector<GroundTriangle> underfoot_;
    BoxIndex underfoot_index_;
};

}  // namespace borough
