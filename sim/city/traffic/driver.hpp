#pragma once

// The state of traffic.

#include "sim/map/roads.hpp"

namespace borough {

// What a driver is slowing or waiting for.
enum class Hold : uint8_t { none, leader, signal, priority, full_exit, person, car, obstacle, stop_sign };
constexpr auto choices(Hold) {
    return names("none", "leader", "signal", "priority", "full_exit", "person", "car", "obstacle", "stop_sign");
}

// What a driver does other than drive on.
enum class Manoeuvre : uint8_t {
    none,
    halting,      // for one of the others
    parking,      // into a place, or out of it
    backing,      // a little way, to undo a pass or to make way
    backing_out,  // of a lane that leads only to a closure
    turning,      // into the lane that it already counts as on
    turning_back,
    moving_over,  // likewise, from a standstill in the lane beside it
};
constexpr auto choices(Manoeuvre) {
    return names("none", "halting", "parking", "backing", "backing_out", "turning", "turning_back", "moving_over");
}

// How far up the lane that it turns into a car has others stop.
inline constexpr Metres kept_for_turning = 6_m;

inline constexpr uint32_t route_window = 24;
using LaneWindow = std::array<Index<Lane>, route_window>;

// The mind of a car in traffic.
struct Driver {
    Ratio pace = 1_x;  // the share of the speed limit that it aims for
    Ratio care = 1_x;  // it keeps this many times the usual headway, and corners as many times more gently
    bool bus_lanes = false;
    bool parked = false;
    bool in_crowd = false;      // counted in the population, and so may be cleared away
    bool strays = false;        // a pursuit or a crash took it off its lanes, and it has not found them again
    bool ignores_size = false;  // its line has roads that it does not fit

    Index<Lane> lane;  // none while it is off the road
    Metres along;      // of its centre
    Index<Lane> previous;
    Index<RestrictionStep> progress;  // through a turn restriction that spans several junctions
    bool has_searched = false;        // for a lane and found none, when it was at `left_at`
    Point left_at;

    // The lanes after this one. Where one does not lead to the next, a change of lane comes between them.
    LaneWindow route{};
    uint8_t planned = 0;  // how many of them lead to the goal; the rest are only somewhere to go
    uint8_t cleared = 0;  // how many of them it has leave to enter
    Index<Lane> goal;
    Tick replan_at = 0;

    Metres aside;      // to the left of the lane, while it passes something
    Metres pass_left;  // until it steers back
    EntityId passing;  // what it steers round, unless that is a car in traffic

    Manoeuvre manoeuvre = Manoeuvre::none;
    Metres back_left;          // while it is `backing`
    Index<Junction> junction;  // that it has to itself while it backs or passes in it
    Seconds wedged;            // at a standstill in a pass or a manoeuvre, or against a wall
    uint8_t attempts = 0;      // passes that it has undone here, or changes of gear in a turn
    Metres run_up;             // to drive until it has left the place where it last backed away
    bool insists = false;      // its task leaves it no way but through a closure

    bool at_ease = false;  // nothing presses, so it skips its next decision
    Hold hold = Hold::none;
    EntityId held_by;
    Seconds stalled;  // since it last got anywhere
    Seconds on_lane;  // since it entered this one
    Seconds yielded;  // at this junction, red lights aside
    Seconds blocked;  // by something in its path
    Seconds edging;   // left of its turn to break a ring of waiting cars

    Hold edging_past = Hold::none;  // the rule that it may bend meanwhile

    Index<Lane> halt_lane;  // where it is to stop, to park or at a bus stop
    Metres halt_along;
    Metres halt_room;         // that those behind must leave there, from its centre
    bool dwells = false;      // at that halt
    Seconds seeks_place;      // left of its search for somewhere to park
    Metres keeps_lane_to;     // it changed lane to pass somebody, and does not change back before it is so far along
    bool overtakes = false;   // its pass is of a car in traffic
    Seconds haste;            // left of its flight from gunfire, or of its getting out of an urgent car's way
    bool turns_tail = false;  // to flee the way it came
    Tick horn_at = 0;         // the earliest for its next blast

    bool may_ignore(Hold rule) const { return edging > 0_s && edging_past == rule; }
    bool is_manoeuvring() const { return manoeuvre > Manoeuvre::halting; }

    static constexpr std::string_view label = "driver";
    static constexpr auto fields() {
        using T = Driver;
        return field_list(
            field("pace", &T::pace).range(0.05_x, 3_x), field("care", &T::care).range(0.25_x, 4_x),
            field("bus_lanes", &T::bus_lanes), field("parked", &T::parked), field("in_crowd", &T::in_crowd).working(),
            field("lane", &T::lane).working(), field("along", &T::along).working(),
            field("previous", &T::previous).working(), field("has_searched", &T::has_searched).working(),
            field("left_at", &T::left_at).working(), field("route", &T::route).working(),
            field("planned", &T::planned).working(), field("cleared", &T::cleared).working(),
            field("goal", &T::goal).working(), field("replan_at", &T::replan_at).working(),
            field("aside", &T::aside).range(-25_m, 25_m).working(),
            field("pass_left", &T::pass_left).range(0_m, 250_m).working(), field("at_ease", &T::at_ease).working(),
            field("hold", &T::hold).working(), field("held_by", &T::held_by).working(),
            field("stalled", &T::stalled).working(), field("on_lane", &T::on_lane).working(),
            field("yielded", &T::yielded).working(), field("blocked", &T::blocked).working(),
            field("edging", &T::edging).working(), field("edging_past", &T::edging_past).working(),
            field("passing", &T::passing).working(), field("manoeuvre", &T::manoeuvre).working(),
            field("back_left", &T::back_left).range(-10_m, 250_m).working(), field("junction", &T::junction).working(),
            field("wedged", &T::wedged).range(0_s, 60_s).working(), field("attempts", &T::attempts).working(),
            field("run_up", &T::run_up).range(0_m, 250_m).working(), field("insists", &T::insists).working(),
            field("progress", &T::progress).working(), field("strays", &T::strays).working(),
            field("ignores_size", &T::ignores_size).working(), field("halt_lane", &T::halt_lane).working(),
            field("halt_along", &T::halt_along).not_negative().working(),
            field("halt_room", &T::halt_room).range(0_m, 50_m).working(), field("dwells", &T::dwells).working(),
            field("seeks_place", &T::seeks_place).not_negative().working(),
            field("keeps_lane_to", &T::keeps_lane_to).working(), field("overtakes", &T::overtakes).working(),
            field("haste", &T::haste).not_negative().working(), field("turns_tail", &T::turns_tail).working(),
            field("horn_at", &T::horn_at).working());
    }
};

struct CarTuning {
    Metres trip = 1500_m;
    Acceleration acceleration = 2.6_mps2;  // this and the next three are the Intelligent Driver Model's
    Acceleration braking = 3_mps2;
    Seconds headway = 1.3_s;
    Metres gap = 2_m;
    Acceleration cornering = 3.5_mps2;
    Seconds patience = 12_s;  // then others let it in, and it noses through a crowd
    Seconds reroute = 30_s;
    Seconds give_up = 170_s;    // then a car of the crowd is removed
    Seconds abandoned = 120_s;  // and one that a player has left
    Metres fright = 40_m;       // drivers flee a shot that is this near
    Seconds flight = 15_s;

    static constexpr std::string_view label = "tuning.car";
    static constexpr auto fields() {
        using T = CarTuning;
        return field_list(
            field("trip", &T::trip).range(50_m, 10000_m),
            field("acceleration", &T::acceleration).range(0.3_mps2, 10_mps2),
            field("braking", &T::braking).range(0.5_mps2, 8_mps2), field("headway", &T::headway).range(0.3_s, 5_s),
            field("gap", &T::gap).range(0.5_m, 10_m), field("cornering", &T::cornering).range(0.5_mps2, 8_mps2),
            field("patience", &T::patience).range(1_s, 600_s), field("reroute", &T::reroute).range(5_s, 3600_s),
            field("give_up", &T::give_up).range(10_s, 16000_s).highest_means("forever"),
            field("abandoned", &T::abandoned).range(1_s, 16000_s), field("fright", &T::fright).range(0_m, 500_m),
            field("flight", &T::flight).range(0_s, 600_s));
    }
};

struct Horn {
    EntityId target;

    static constexpr std::string_view label = "horn";
    static constexpr auto fields() { return field_list(field("target", &Horn::target).seen_by(Audience::everyone)); }
};

// The act of a car that is taken out of a jam which nothing else would end.
struct GridlockRemoved {
    Seconds waited;

    static constexpr std::string_view label = "gridlock_removed";
    static constexpr auto fields() { return field_list(field("waited", &GridlockRemoved::waited)); }
};

}  // namespace borough
