#pragma once

// The streets on their way to becoming lanes. Each stage is declared here, in the order that they run.

#include <set>

#include "content/bake/geometry/graphs.hpp"
#include "content/bake/geometry/grid.hpp"
#include "content/bake/geometry/polyline.hpp"
#include "content/bake/layout.hpp"

namespace borough::bake {

inline constexpr double shortest_lane = 6;   // holds a car and its gap
inline constexpr double turning_radius = 5;  // of a car's centre, when it turns round
inline constexpr double tightest_allowed_turn = 3;
inline constexpr double touching_gap = 2.45;  // between two lines, below which cars on them may touch
inline constexpr double bus_lane_width = 3.25;
inline constexpr int bus_lane_number = max_lanes - 1;  // of a road that has one, which is outside its lane 0
inline constexpr double verge_width = 1.6;             // where people walk on a street that they share

// One end of a road, as its junction sees it.
struct Arm {
    uint32_t road = 0;
    uint32_t end = 0;

    Arm other_end() const { return {road, 1 - end}; }
    uint32_t id() const { return 2 * road + end; }
    friend auto operator<=>(Arm, Arm) = default;
};

enum class Sign : uint8_t { none, give_way, stop };

struct RoadEnd {
    uint32_t node = 0;
    uint32_t source = 0;  // the street of the layout that it is part of
    uint32_t junction = 0;
    double mouth = 0;        // how far from the node the turns' curves begin
    double stop = 0;         // how far from the node its lanes end
    double least_mouth = 0;  // to keep its lanes clear of others
    double bus_room = 0;     // beyond the mouth, that a bus lane takes as it passes
    bool at_edge = false;    // cars leave and enter the map here, even if they could turn round
    bool no_loop = false;    // it is a dead end with no room to turn
    // These two are for the cars that arrive here.
    Sign sign = Sign::none;
    std::vector<Arrows> arrows;  // as they were mapped, for what may be another number of lanes
};

struct LevelSpan {
    double from = 0;
    Level level = 0;
};

// Carriageway beyond a road's lanes, for parked cars or for buses. Its pavement goes round it.
struct Layby {
    int side = 1;  // left
    double from = 0;
    double to = 0;
    double depth = 0;
    double taper = 0;  // at each end, beyond those
};

// As if its points began at that end.
Street seen_from(Street street, uint32_t end);

// A street from one node to the next.
struct Road {
    Street street;  // all but its points and level
    Polyline course;
    std::array<RoadEnd, 2> ends;
    std::vector<LevelSpan> mapped_levels;
    std::vector<LevelSpan> levels;  // with the changes moved clear of the junctions
    bool inner = false;             // lies within one junction
    bool closed = false;            // is paved but has no lanes
    std::vector<Layby> laybys;
    std::array<bool, 2> has_bus_lane{};  // by the end that it leaves
    bool invented = false;               // leads round from an exit to an entrance

    double length() const { return course.length(); }
    double half_width() const { return (street.lanes_forward + street.lanes_backward) * street.lane_width / 2; }
    bool shared() const { return !street.cars_only && street.pavement_left == 0 && street.pavement_right == 0; }
    // How wide people's strip is on the left (1) or the right (-1).
    double walk_width(int side) const;
    // Behind a layby.
    double walk_width(const Layby& layby) const;
    int lanes_from(uint32_t end) const { return end == 0 ? street.lanes_forward : street.lanes_backward; }
    int lanes_to(uint32_t end) const { return lanes_from(1 - end); }
    double speed_limit_from(uint32_t end) const { return seen_from(street, end).speed_limit_kmh; }
    // The place on the course that is so far from an end.
    double from_end(uint32_t end, double distance) const { return end == 0 ? distance : length() - distance; }
    // What is left for lanes between its stop lines.
    double lane_room() const { return length() - ends[0].stop - ends[1].stop; }
    // Whether its lanes would each hold a car, on the inside of a bend too.
    bool holds_a_car(double first_stop, double last_stop) const;
    // How far left of the course a lane that leaves `end` is. Lane 0 is at the kerb.
    double lane_offset(uint32_t end, int lane, Side drive_on) const;
    Level level_at(double along) const;
    double span_end(size_t span) const { return span + 1 < levels.size() ? levels[span + 1].from : length(); }
};

Level level_in(const std::vector<LevelSpan>& spans, double along);

struct RoadNode {
    Vec at;
    std::vector<Arm> arms;
    std::vector<TurnRule> rules;  // those with no street between
    bool signalled = false;
    bool crossing = false;  // people cross here, though no streets meet
};

struct TurnPlan {
    Arm from;
    Arm to;
    int from_lane = 0;
    int to_lane = 0;
    Turn kind = Turn::straight;
    Line curve;                // from mouth to mouth
    std::vector<Arm> through;  // inner roads, each by the end that it is entered at
    bool buses_only = false;
};

struct JunctionPlan {
    std::vector<uint32_t> nodes;
    std::vector<Arm> arms;
    std::vector<uint32_t> inner_roads;
    Vec at;
    Level level = 0;
    bool signalled = false;
    bool roundabout = false;
    std::vector<TurnPlan> turns;
};

// A restriction that leads through other streets, as the places where each street of it meets the next.
struct ViaRule {
    struct Joint {
        uint32_t node = 0;
        uint32_t from = 0;  // streets of the layout
        uint32_t to = 0;
    };
    std::vector<Joint> joints;
    bool only = false;
};

struct RoadPlan {
    Side drive_on = Side::right;
    std::vector<RoadNode> nodes;
    std::vector<Road> roads;
    std::vector<JunctionPlan> junctions;
    std::vector<ViaRule> via_rules;
    uint32_t stray_signs = 0;  // that stand before no junction
    // Turns that ran into other traffic, each with the mouths that its junction had then.
    std::map<std::pair<Arm, Arm>, std::vector<double>> barred_turns;
    std::set<std::pair<uint32_t, uint32_t>> joined_nodes;  // that are one junction, as their turns overlap

    RoadEnd& operator[](Arm arm) { return roads[arm.road].ends[arm.end]; }
    const RoadEnd& operator[](Arm arm) const { return roads[arm.road].ends[arm.end]; }
    // On the course, and facing away from the junction.
    LinePose leaving(Arm arm, double distance) const;
    bool is_dead_end(Arm arm) const { return nodes[(*this)[arm].node].arms.size() == 1; }
    void list_arms();
    void bar(Arm from, Arm to);
    // A turn gets another chance when its junction changes shape.
    bool is_barred(Arm from, Arm to) const;
};

// The second part and the node between are added at the end. Arms must be listed afresh.
void split_road(RoadPlan& plan, uint32_t index, double along);
// The centre lines, each owned by its road.
Segments index_roads(const RoadPlan& plan);

// Marks the loose ends of one-way streets, and the dead ends at the rim of the town.
void mark_edge(RoadPlan& plan);
// Leads a one-way street that ends round into a near one that starts, for the cars that may not leave the map.
void link_one_way_ends(RoadPlan& plan);

// Joins streets where they meet, and makes one road of those that only continue each other.
RoadPlan join_streets(const Layout& layout);
// Widens pavements to take in the footpaths that are mapped as pavements.
void fit_pavements(const Layout& layout, RoadPlan& plan);
// Takes lanes from roads that bend too tightly for them, or puts a junction in the bend.
void ease_bends(RoadPlan& plan);
// Takes lanes from roads that are mapped too close together.
void narrow_roads(RoadPlan& plan);
// Groups nodes into junctions, and finds their mouths and levels. It can be run again after any change.
void form_junctions(RoadPlan& plan);
// Gives signs, signals and crossings to the nearest junction, or splits a road for them.
void place_controls(const Layout& layout, RoadPlan& plan);
// Plans the turns that are allowed, and those that are needed so that no lane is a trap.
// False if it has set mouths back instead, so that the junctions must be formed again.
bool plan_turns(RoadPlan& plan, bool may_enlarge);

// What may be done where cars would meet outside a junction. Each is tried for some rounds before the next.
enum class Remedy : uint8_t {
    reshape,  // enlarge, raise or add junctions, and narrow or part roads
    cut,      // close the stretch that overlaps, or bar the turn
    close,    // close the whole road, or bar the turn
};
// False if no cars would meet.
bool separate_traffic(RoadPlan& plan, Remedy remedy);

// All of the above.
RoadPlan plan_roads(const Layout& layout, Side drive_on);

}  // namespace borough::bake
