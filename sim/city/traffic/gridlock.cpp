#include "sim/city/traffic/traffic.hpp"

#include <tuple>

#include "sim/city/traffic/assignment.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/city/traffic/manoeuvres.hpp"
#include "sim/city/traffic/ways_out.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

constexpr Seconds suspect_after = 3_s;
constexpr Seconds edging_time = 5_s;

// Who is best placed to break a ring. Zero for one who can do nothing about it.
int freedom_of(const Driver& driver, const CarTuning& tuning) {
    const Hold hold = driver.hold;
    if (driver.is_manoeuvring()) return 6;
    if (driver.passing) return driver.stalled < suspect_after ? 0 : 5;
    if (hold == Hold::car) return 4;
    // The rest get the time to find another way first.
    if (driver.stalled < tuning.patience + suspect_after) return 0;
    if (hold == Hold::full_exit) return 3;
    return hold == Hold::priority ? 2 : 1;
}

struct RingScratch {
    std::vector<uint32_t> walk_of_row;
    std::vector<uint32_t> ring_of_row;
    std::vector<uint32_t> chosen;  // to break each ring
};

// Each car waits for one other at most, so following the waits from every car in turn finds all rings in one pass.
void break_rings(World& world, const CarTuning& tuning) {
    const Columns<Driver> drivers = world.table<Driver>();
    const auto awaited = [&](uint32_t row) {
        // A queue that shuffles up is part of the ring all the same.
        const bool stands =
            drivers[&Driver::stalled][row] >= suspect_after || drivers[&Driver::hold][row] == Hold::leader;
        const bool waits = stands && drivers[&Driver::edging][row] <= 0_s;
        return waits ? world.row_of<Driver>(drivers[&Driver::held_by][row]) : no_row;
    };
    const auto rank = [&](uint32_t row) {
        return std::tuple(freedom_of(drivers.get(row), tuning), drivers[&Driver::stalled][row], row);
    };
    auto& [walk_of_row, ring_of_row, chosen] = world.cache<RingScratch>();
    walk_of_row.assign(drivers.size(), no_row);
    ring_of_row.assign(drivers.size(), no_row);
    chosen.clear();
    chosen.reserve(drivers.size());
    for (uint32_t first = 0; first < drivers.size(); ++first) {
        uint32_t row = first;
        for (; row != no_row && walk_of_row[row] == no_row; row = awaited(row)) walk_of_row[row] = first;
        if (row == no_row || walk_of_row[row] != first) continue;
        for (; ring_of_row[row] == no_row; row = awaited(row)) ring_of_row[row] = static_cast<uint32_t>(chosen.size());
        chosen.push_back(row);
    }
    // One that waits for room in a ring's street is a candidate too, or a ring that turns slowly would starve it.
    for (uint32_t row = 0; row < drivers.size() && !chosen.empty(); ++row) {
        const bool joins = drivers[&Driver::hold][row] == Hold::full_exit && awaited(row) != no_row;
        const uint32_t ring = ring_of_row[joins ? awaited(row) : row];
        if (ring != no_row && rank(row) > rank(chosen[ring])) chosen[ring] = row;
    }
    for (const uint32_t row : chosen) {
        // One in a manoeuvre has others make way, or gives it up by itself.
        if (std::get<0>(rank(row)) == 0 || drivers.get(row).is_manoeuvring()) continue;
        if (drivers[&Driver::passing][row]) {
            drivers[&Driver::wedged][row] = wedged_limit;
            continue;
        }
        drivers[&Driver::edging][row] = edging_time;
        drivers[&Driver::edging_past][row] = drivers[&Driver::hold][row];
    }
}

// One at a time, since that may free the rest.
void remove_longest_stalled(World& world, const CarTuning& tuning) {
    const Columns<const Driver> drivers = world.table<Driver>();
    const Columns<const Body> bodies = world.table<Body>();
    Seconds longest = tuning.give_up;
    EntityId chosen;
    for (uint32_t row = 0; row < drivers.size(); ++row) {
        const Slot slot = drivers.slot_of(row);
        if (drivers[&Driver::stalled][row] <= longest || !drivers[&Driver::in_crowd][row] || !bodies.has(slot))
            continue;
        if (world.table<Assignment>().has(slot) || carries_somebody(world, world.id_of(slot))) continue;
        if (player_could_see_car(world, bodies[&Body::position][slot], bodies[&Body::level][slot])) continue;
        longest = drivers[&Driver::stalled][row];
        chosen = world.id_of(slot);
    }
    if (!chosen) return;
    world.emit(Act::of(GridlockRemoved{longest}, chosen, bodies[&Body::position][chosen.slot]));
    world.destroy(chosen);
}

}  // namespace

void break_gridlock(World& world) {
    if (world.tick() % world.ticks(0.5_s) != 0) return;
    const CarTuning tuning = world.single<CarTuning>();
    break_rings(world, tuning);
    let_cars_back_off_map(world);
    remove_longest_stalled(world, tuning);
}

}  // namespace borough
