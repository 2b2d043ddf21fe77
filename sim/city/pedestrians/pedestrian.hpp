#pragma once

#include "sim/city/pedestrians/walker.hpp"

namespace borough {

enum class TripStage : uint8_t { walk, wait, stand, enter, indoors };
constexpr auto choices(TripStage) { return names("walk", "wait", "stand", "enter", "indoors"); }

// Makes trips between doors and places.
struct Pedestrian {
    TripStage activity = TripStage::walk;
    Ratio pace;  // as a share of tuning.person.walk; 0 draws one
    Index<Walkway> goal;
    Metres goal_along;
    Index<Door> door;  // at the goal, and kept while it is indoors
    bool wants_route = true;
    Tick since = 0;  // when it began to want a route
    Tick until = 0;  // the end of standing, entering or staying in

    static constexpr std::string_view label = "pedestrian";
    static constexpr auto fields() {
        using T = Pedestrian;
        return field_list(field("activity", &T::activity).working().in_spare(Spare::activity),
                          field("pace", &T::pace).range(0_x, 4_x), field("goal", &T::goal).working(),
                          field("goal_along", &T::goal_along).working(), field("door", &T::door).working(),
                          field("wants_route", &T::wants_route).working(), field("since", &T::since).working(),
                          field("until", &T::until).working());
    }
};

struct PedestrianTuning {
    Metres trip = 400_m;         // on average
    Ratio pace_spread = 0.25_x;  // how far a pace may be from the usual one
    Ratio door_share = 0.8_x;    // of trips that end at a door, where there is one
    Seconds stay_min = 10_s;     // indoors
    Seconds stay_max = 60_s;
    Metres fright = 40_m;  // they run from a shot that is this near
    Seconds flight_min = 5_s;
    Seconds flight_max = 10_s;

    static constexpr std::string_view label = "tuning.pedestrian";
    static constexpr auto fields() {
        using T = PedestrianTuning;
        return field_list(
            field("trip", &T::trip).range(10_m, 5000_m), field("pace_spread", &T::pace_spread).range(0_x, 0.9_x),
            field("door_share", &T::door_share).range(0_x, 1_x), field("stay_min", &T::stay_min).not_negative(),
            field("stay_max", &T::stay_max).not_negative(), field("fright", &T::fright).range(0_m, 500_m),
            field("flight_min", &T::flight_min).not_negative(), field("flight_max", &T::flight_max).not_negative());
    }
};

// Brings someone out of the door that they went in by, to start another trip.
void come_out(World& world, EntityId pedestrian);

// The `pedestrians` and `trips` systems, and the prefab.
void register_pedestrians(Registry& registry);

// Pedestrians run from gunfire and blasts, and later go on with their day. A task outranks it.
void register_fear(Registry& registry);
void take_fright(World& world, EntityId person, Point of);
bool is_afraid(const World& world, Slot slot);

// The `trips` system: chooses where pedestrians go next, and finds their routes within a budget.
// Nobody waits for it: until a route comes, they stroll.
void plan_trips(World& world);

}  // namespace borough
