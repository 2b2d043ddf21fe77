#pragma once

// One car's dealings with a parking place: making for it, backing in, standing there and pulling out.

#include "sim/city/traffic/car.hpp"

namespace borough {

enum class ParkingStage : uint8_t { approaching, reversing, parked, leaving };
constexpr auto choices(ParkingStage) { return names("approaching", "reversing", "parked", "leaving"); }

// A car's hold on a place. One of the crowd has no `driver` while it is parked, so that traffic need not look at it.
struct Parking {
    Index<ParkingPlace> place;
    ParkingStage stage = ParkingStage::approaching;
    Tick until = 0;  // it gives up making for the place, or waiting there for somebody who is to drive it away

    static constexpr std::string_view label = "parking";
    static constexpr auto fields() {
        using T = Parking;
        return field_list(field("place", &T::place).working(), field("stage", &T::stage).read_only(),
                          field("until", &T::until).working());
    }
};

inline bool fits_parking_place(Metres half_length, Metres half_width) {
    return half_length <= parking_half_length && half_width <= parking_half_width;
}

inline bool is_in_parking_place(const World& world, EntityId car) {
    return world.has<Parking>(car) && world.get<Parking>(car).stage == ParkingStage::parked;
}

// Whether nothing but people stands in it. It may be promised to a car all the same.
bool is_vacant(const World& world, const ParkingPlace& place, EntityId but_for = {});

// The rest is for serial code. Those that take a Car or a Driver leave it to the caller to store it.
void make_for_place(World& world, EntityId car, Driver& driver, Index<ParkingPlace> place, Tick until);
void give_up_place(World& world, EntityId car, Driver& driver);
// Once it stands beyond the place that it is making for.
void begin_backing_in(World& world, Car& car);
// One decision of a car whose manoeuvre is `parking`.
void steer_by_parking_place(World& world, Car& car, const Streets& streets);
// It begins to leave its place if there is a gap in the traffic.
void pull_out_of_place(World& world, Car& car, const Streets& streets);

// Takes the `driver` from a car of the crowd that is parked, and gives it back. The car then still stands.
void lay_up(World& world, EntityId car);
void recommission(World& world, EntityId car);

}  // namespace borough
