#pragma once

// Pedestrians who leave their walk to fetch a parked car, or to catch a bus.

#include "sim/map/kerbside.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class ErrandStage : uint8_t { walk, wait };
constexpr auto choices(ErrandStage) { return names("walk", "wait"); }

struct Errand {
    ErrandStage activity = ErrandStage::walk;
    Index<BusStop> stop;  // none for one who is fetching a car
    EntityId vehicle;     // nobody until a bus has come
    Tick until = 0;       // it gives up

    static constexpr std::string_view label = "errand";
    static constexpr auto fields() {
        using T = Errand;
        return field_list(field("activity", &T::activity).working().in_spare(Spare::activity),
                          field("stop", &T::stop).working(), field("vehicle", &T::vehicle).working(),
                          field("until", &T::until).working());
    }
};

// These two take the nearest of the crowd who is free. False if nobody is near.
bool send_somebody_to_car(World& world, EntityId car, Tick until);
bool send_somebody_to_stop(World& world, Index<BusStop> index);

// A parked car of the crowd joins the traffic, as soon as there is a gap.
void drive_off(World& world, EntityId car);

// The component, and the `errands` system, which is among the minds.
void register_errands(Registry& registry);

}  // namespace borough
