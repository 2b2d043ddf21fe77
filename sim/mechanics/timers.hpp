#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr uint32_t max_timers = 65536;

// The act of a timer that is due. Its `by` is the timer's entity.
struct TimerDue {
    Text<32> name;

    static constexpr std::string_view label = "timer";
    static constexpr auto fields() { return field_list(field("name", &TimerDue::name)); }
};

// Until it is next due. Nothing if there is no such timer.
std::optional<Tick> ticks_left(const World& world, std::string_view name, EntityId entity);

// The commands `timer` and `cancel_timer`, and the `timers` system.
void register_timers(Registry& registry);

}  // namespace borough
