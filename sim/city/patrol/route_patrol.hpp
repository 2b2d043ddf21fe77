#pragma once

#include "sim/city/patrol/route.hpp"

namespace borough {

enum class WhenOccupied : uint8_t { wait, skip };
constexpr auto choices(WhenOccupied) { return names("wait", "skip"); }

// `away` is while something more pressing has it, or it has no route.
enum class Duty : uint8_t { away, patrol, queue, wait, complete };
constexpr auto choices(Duty) { return names("idle", "patrol", "queue", "wait", "complete"); }

struct RoutePatrol {
    Name route = Name::of("nearest");  // becomes the route's own name once it is linked
    WhenOccupied when_occupied = WhenOccupied::wait;
    Speed speed = 1.34_mps;
    bool flying = false;

    Duty duty = Duty::away;
    Index<Route> linked;
    uint32_t point = 0;  // this and the next three are its RouteCursor
    bool backward = false;
    uint32_t lap_first = 0;
    uint32_t seed = 0;
    bool finished = false;
    Tick since = 0;                 // when the duty began
    uint32_t failures = 0;          // points in a row that it could not reach
    uint32_t reached = UINT32_MAX;  // the point that it was last at
    Point leg_from;                 // these three are its place on a spline
    Offset leg_tangent;
    Ratio leg_share;

    RouteCursor cursor() const { return {point, backward, lap_first, seed}; }
    void set_cursor(RouteCursor to) {
        point = to.point;
        backward = to.backward;
        lap_first = to.lap_first;
        seed = to.seed;
    }
    bool is_at_point() const { return duty == Duty::wait || duty == Duty::complete; }

    static constexpr std::string_view label = "route_patrol";
    static constexpr auto fields() {
        using T = RoutePatrol;
        return field_list(field("route", &T::route).traced_as("route"), field("when_occupied", &T::when_occupied),
                          field("speed", &T::speed).range(0.1_mps, 30_mps), field("flying", &T::flying),
                          field("duty", &T::duty).working().in_spare(Spare::activity),
                          field("linked", &T::linked).working(), field("point", &T::point).working(),
                          field("backward", &T::backward).working(), field("lap_first", &T::lap_first).working(),
                          field("seed", &T::seed).working(), field("finished", &T::finished).working(),
                          field("since", &T::since).working(), field("failures", &T::failures).working(),
                          field("reached", &T::reached).working(), field("leg_from", &T::leg_from).working(),
                          field("leg_tangent", &T::leg_tangent).working(),
                          field("leg_share", &T::leg_share).range(0_x, 1_x).working());
    }
};

struct PatrolTuning {
    Seconds give_up = 10_s;  // waiting for an occupied point

    static constexpr std::string_view label = "tuning.patrol";
    static constexpr auto fields() { return field_list(field("give_up", &PatrolTuning::give_up).not_negative()); }
};

struct Arrive {
    Name route;
    uint32_t point = 0;

    static constexpr std::string_view label = "arrive";
    static constexpr auto fields() {
        return field_list(field("route", &Arrive::route), field("point", &Arrive::point));
    }
};

struct Complete {
    Name route;

    static constexpr std::string_view label = "complete";
    static constexpr auto fields() { return field_list(field("route", &Complete::route)); }
};

// Gives the patroller the route of that name, the "nearest" one or "none", from its start.
Status assign_route(World& world, EntityId patroller, std::string_view name);
void assign_route(World& world, EntityId patroller, RouteStop start);

// Nobody if the point is free.
EntityId occupant_of(const World& world, Index<Route> route, uint32_t point);
std::vector<EntityId> users_of(const World& world, Index<Route> route);
// 0 unless it is standing at its point.
Tick ticks_at_point(const World& world, EntityId patroller);

// The `route_patrol` system.
void patrol_routes(World& world);

// Routes with their commands, route patrol and generated patrols.
void register_routes(Registry& registry);

// Adds `population.patrollers` guards, each with a beat of its own along the pavements, or round a square of open
// ground on a map that has none.
Status add_generated_patrols(World& world);
// Follows a change of that number, out of players' sight.
void keep_generated_patrols(World& world);
Status has_room_for_patrollers(const World& world, uint32_t count);

}  // namespace borough
