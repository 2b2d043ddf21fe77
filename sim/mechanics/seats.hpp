#pragma once

// People in cars.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class Seat : uint8_t { driver, passenger };
constexpr auto choices(Seat) { return names("driver", "passenger"); }

// Its body counts as indoors, and goes where the vehicle goes.
struct Rider {
    EntityId vehicle;
    Seat seat = Seat::passenger;
    uint8_t place = 1;  // see seat_offset()

    uint8_t seat_number() const { return seat == Seat::driver ? 0 : place; }

    static constexpr std::string_view label = "rider";
    static constexpr auto fields() {
        return field_list(field("vehicle", &Rider::vehicle).working().seen_by(Audience::owner).traced_as("vehicle"),
                          field("seat", &Rider::seat).working().seen_by(Audience::owner).in_spare(Spare::activity),
                          field("place", &Rider::place).working());
    }
};

// A rider whom no game has put there: a driver in traffic, or a passenger on a bus. It goes when its vehicle does.
struct Commuter {
    bool is_known = false;  // to a game, which may be holding its id
    Tick since = 0;

    static constexpr std::string_view label = "commuter";
    static constexpr auto fields() {
        return field_list(field("is_known", &Commuter::is_known).working(), field("since", &Commuter::since).working());
    }
};

// For Registry::on(): whoever can makes a person of that seed at the vehicle.
struct MotoristWanted {
    EntityId vehicle;
    uint32_t seed;
    EntityId made;

    static constexpr std::string_view label = "motorist_wanted";
};

// For Registry::on(): it has left its vehicle, by its own will or another's.
struct CommuterAlighted {
    EntityId person;

    static constexpr std::string_view label = "commuter_alighted";
};

// For Registry::on(): the driver has been dragged out, or has died.
struct DriverLost {
    EntityId vehicle;

    static constexpr std::string_view label = "driver_lost";
};

struct PullOut {
    EntityId target;
    EntityId vehicle;

    static constexpr std::string_view label = "pull_out";
    static constexpr auto fields() {
        return field_list(field("target", &PullOut::target).seen_by(Audience::everyone),
                          field("vehicle", &PullOut::vehicle).seen_by(Audience::everyone));
    }
};

// Nobody unless the person is in one, or at its wheel.
EntityId vehicle_of(const World& world, EntityId person);
EntityId vehicle_driven_by(const World& world, EntityId person);
// Who is at its wheel, and how many are in it.
EntityId driver_in(const World& world, EntityId vehicle);
uint32_t riders_in(const World& world, EntityId vehicle);
// Whether it carries anybody but commuters.
bool carries_somebody(const World& world, EntityId vehicle);

// Gives who is at the wheel. A motorist first becomes an entity, so this is for serial code.
EntityId embody_motorist(World& world, EntityId vehicle);

// Calls visit(entity, rider) for each who is in it.
void for_each_rider(const World& world, EntityId vehicle, FunctionRef<void(EntityId, const Rider&)> visit);

struct Body;
// Where the rider sits, with its vehicle's body as it is or as it was.
Point seat_position(const World& world, const Rider& rider, const Body& vehicle);

bool is_stopped(const World& world, EntityId vehicle);
// Whether the person could touch it.
bool is_at_hand(const World& world, EntityId person, EntityId vehicle);
Status has_free_seat(const World& world, EntityId vehicle, Seat seat);

// These are for serial code, and change nothing when they fail.
Status get_in(World& world, EntityId person, EntityId vehicle, Seat seat);
// By the door that is nearer to `toward`, or else the one at the kerb.
Status get_out(World& world, EntityId person, std::optional<Point> toward = {});
// Takes the driver out of a car that has stopped, and leaves it helpless for a moment. `target` is either of the two.
Status pull_out(World& world, EntityId person, EntityId target);
// Out at once, where it is, if it is in a vehicle at all.
void throw_out(World& world, EntityId person);

// The `riders` system, which comes before every mind, and `seats`, which comes after vehicles have moved.
void register_seats(Registry& registry);

}  // namespace borough
