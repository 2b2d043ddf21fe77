#pragma once

// What goes into baking, in metres, whether it comes from OpenStreetMap, the city generator or a scenario.
// Rings do not repeat their first point, and may wind either way.

#include <map>
#include <string>

#include "content/bake/model.hpp"
#include "content/bake/terrain/source.hpp"

namespace borough::bake {

inline constexpr int max_lanes = 8;  // each way
inline constexpr int max_level = 15;
inline constexpr int max_floors = 30;
inline constexpr double max_coordinate = 15950;

// Traffic on a street of a higher rank has priority.
enum class Rank : uint8_t { service, local, tertiary, secondary, primary, motorway };

// The turns that a lane is marked for, as bits. A lane with none is unmarked, and leads straight on.
using Arrows = uint8_t;
inline constexpr Arrows arrow_left = 1;
inline constexpr Arrows arrow_through = 2;
inline constexpr Arrows arrow_right = 4;
inline constexpr Arrows arrow_back = 8;

// How cars stand at one side of a street. Where that is unknown, baking may infer it.
enum class KerbParking : uint8_t { unknown, none, along, across };

// What lies beside a street's lanes, on one side.
struct Kerbside {
    KerbParking parking = KerbParking::unknown;
    bool bus_lane = false;              // which runs the way of the lane beside it
    bool follows_tight_corner = false;  // so the first place of a row is left empty, for a bus's nose
};

// Streets join where they meet on a level, and end to end between levels.
struct Street {
    Line points;
    int lanes_forward = 1;
    int lanes_backward = 1;  // 0 on a one-way street
    double lane_width = 3.25;
    double speed_limit_kmh = 50;
    double pavement_left = 3;  // with 0 on both sides people share the street, unless `cars_only`
    double pavement_right = 3;
    Level level = 0;
    Rank rank = Rank::local;
    bool cars_only = false;
    bool roundabout = false;
    double speed_limit_backward_kmh = 0;  // 0 if it is the same both ways
    // For the junction that the lanes lead to: one for each lane, from the driver's left, or none at all.
    std::vector<Arrows> arrows_forward;
    std::vector<Arrows> arrows_backward;
    int64_t way = 0;  // its id in OpenStreetMap, for reports
    Kerbside left;
    Kerbside right;
};

struct TurnRule {
    uint32_t from = 0;  // in Layout::streets
    uint32_t to = 0;
    Vec via;                        // where `from` ends
    bool only = false;              // forbids every other turn from that street, and not this one
    std::vector<uint32_t> through;  // the streets between the two, in order
};

struct Footpath {
    Line points;
    double width = 2.5;
    Level level = 0;
    bool passage = false;        // leads through any building in its way
    bool beside_street = false;  // is the pavement of a street
};

// Mapped streets have no true width, so what is mapped beside them `yields`: it is cut back or moved to leave room
// for lanes, pavements and paths. What does not yield stays exactly where it is.
struct Building {
    Line points;
    double height = 10;
    Level level = 0;
    std::vector<Line> courtyards;
    bool yields = false;
};

// A building that can be walked into. Its doors are the DoorPlaces on its outline.
struct OpenBuilding {
    Line points;
    std::vector<Line> courtyards;
    int floors = 1;
    double floor_height = 3.2;
    std::optional<double> elevation;  // otherwise that of the land at its first door, or 0
};

// Here and below, an `elevation` stands in for the level: that is the level of the ground nearest to it.
struct Barrier {
    Line points;
    double height = 3;
    Level level = 0;
    bool yields = false;
    std::optional<double> elevation;
};

// It opens any wall that it lies on. With both ends at one place, it is fitted across the path or wall there.
struct GatePlace {
    std::string name;
    Vec from;
    Vec to;
    Level level = 0;
    std::optional<double> elevation;
};

// Adds a kind of prop, or changes one of tree, lamp_post, hydrant and bin.
struct PropType {
    std::string name;
    double radius = 0.15;
    bool scented = true;
};

struct PropPlace {
    std::string kind;
    Vec at;
    Level level = 0;
    bool yields = false;
    std::optional<double> elevation;
};

// On or near a building's wall. A building with none gets doors that face its pavements.
struct DoorPlace {
    Vec at;
    Level level = 0;
    bool yields = false;  // is left out unless it is on a building
    std::optional<double> elevation;
    Vec step;  // if not zero, people stand so far from `at`, to whichever side has a pavement
};

// A point on a street. Junctions get crossings of their own accord.
struct CrossingPlace {
    Vec at;
    Level level = 0;
    bool signalled = false;
};

// Lights for the junction at this place, or for a crossing if there is no junction.
struct SignalPlace {
    Vec at;
    Level level = 0;
};

// A stop or give-way sign, for the next junction that the traffic which passes it comes to.
struct SignPlace {
    Vec at;
    Level level = 0;
    bool stop = false;
    Vec travel;  // the direction of that traffic. If it is zero, toward the nearest junction, or all ways at one
};

// One place for a car, at the kerb that is nearest.
struct ParkingSpot {
    Vec at;
    Level level = 0;
};

// It gets aisles from a street nearby, and places at right angles to those and to the streets that border it.
struct CarPark {
    Line points;
    Level level = 0;
    bool yields = false;  // it is no mistake if it gets no places
};

// Beside a street it is for the buses on that side, and in the middle for those that go toward the next stop.
struct StopPlace {
    std::string name;
    Vec at;
};

struct TransitLine {
    std::string name;
    std::vector<StopPlace> stops;
    int buses = 0;
    std::string prefab;
    Level level = 0;
    bool yields = false;  // a stop where no bus can halt is left out, and is no mistake
};

// A street or a path of the source that the map does not have.
struct LeftOut {
    std::string reason;
    int64_t way = 0;
    Line points;
};

// `kind` is square (paved, and people walk over it), park or water.
struct Area {
    Line points;
    Cover kind = Cover::square;
    Level level = 0;
    std::vector<Line> holes;
};

struct Layout {
    std::vector<Street> streets;
    std::vector<TurnRule> turn_rules;
    std::vector<Footpath> footpaths;
    std::vector<Building> buildings;
    std::vector<OpenBuilding> open_buildings;
    std::vector<Barrier> walls;
    std::vector<GatePlace> gates;
    std::vector<PropType> prop_kinds;
    std::vector<PropPlace> props;
    std::vector<DoorPlace> doors;
    std::vector<CrossingPlace> crossings;
    std::vector<SignalPlace> signals;
    std::vector<SignPlace> signs;
    std::vector<Area> areas;
    std::vector<ParkingSpot> parking_spots;
    std::vector<CarPark> car_parks;
    std::vector<TransitLine> lines;
    std::vector<std::shared_ptr<const Model>> models;
    std::optional<TerrainSource> terrain;
    bool has_land = true;  // if not, the models are all the ground there is

    // The rest describes the whole map, and is set by its source.
    Bounds bounds;       // the world holds this and all of the geometry
    MapFacts facts;      // all but the world's edge
    bool infer = false;  // add doors, props and parking along streets that have none
    std::vector<LeftOut> left_out;
    std::map<std::string, uint32_t> skipped;  // all else that was not imported

    // Whether it has no geometry and no kinds of prop.
    bool empty() const;
    bool has_height() const { return terrain || !models.empty() || !open_buildings.empty(); }
    void add(const Layout& other);

    // Gives a pointer to each member that is a list of geometry.
    template <class F>
    static void for_each_list(F visit) {
        [&](auto... list) {
            (visit(list), ...);
        }(&Layout::streets, &Layout::turn_rules, &Layout::footpaths, &Layout::buildings, &Layout::open_buildings,
          &Layout::walls, &Layout::gates, &Layout::prop_kinds, &Layout::props, &Layout::doors, &Layout::crossings,
          &Layout::signals, &Layout::signs, &Layout::areas, &Layout::parking_spots, &Layout::car_parks, &Layout::lines);
    }
};

// tree, lamp_post, hydrant and bin.
std::vector<PropType> built_in_prop_kinds();

// Says what is out of range or malformed, if anything is.
Status check(const Layout& layout);

}  // namespace borough::bake
