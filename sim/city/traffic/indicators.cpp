#include "sim/city/traffic/indicators.hpp"

#include "sim/city/traffic/driver.hpp"

namespace borough {
namespace {

constexpr Metres signalling_distance = 30_m;

Indicator indicator_for(Turn turn, Side drive_on) {
    if (turn == Turn::back) return drive_on == Side::right ? Indicator::left : Indicator::right;
    if (turn == Turn::left) return Indicator::left;
    return turn == Turn::right ? Indicator::right : Indicator::none;
}

Indicator drivers_indicator(const Driver& driver, const Map& map) {
    if (!map.lanes.has(driver.lane)) return Indicator::none;
    const Indicator kerbward = map.facts.drive_on == Side::right ? Indicator::right : Indicator::left;
    const bool pulls_in = driver.halt_lane == driver.lane && driver.halt_along - driver.along < signalling_distance;
    if (pulls_in && driver.manoeuvre == Manoeuvre::none) return kerbward;
    if (driver.is_manoeuvring()) return Indicator::hazard;
    if (driver.aside != 0_m) return driver.aside > 0_m ? Indicator::left : Indicator::right;
    const Lane& lane = map.lanes[driver.lane];
    if (lane.turn != Turn::none) return indicator_for(lane.turn, map.facts.drive_on);
    const Index<Lane> next = driver.route[0];
    if (!map.lanes.has(next)) return Indicator::none;
    const auto leads_there = [&](Index<Lane> from) {
        return from && std::ranges::count(map.lane_links[map.lanes[from].next], next, &LaneLink::lane) > 0;
    };
    if (!leads_there(driver.lane) && leads_there(lane.left)) return Indicator::left;
    if (!leads_there(driver.lane) && leads_there(lane.right)) return Indicator::right;
    return lane.length - driver.along < signalling_distance ? indicator_for(map.lanes[next].turn, map.facts.drive_on)
                                                            : Indicator::none;
}

}  // namespace

Indicator indicator_of(const World& world, Slot vehicle) {
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Vehicle own = vehicles.get(vehicles.row_of(vehicle));
    if (own.indicator != Indicator::none) return own.indicator;
    if (world.tick() < own.stunned_until) return Indicator::hazard;
    const Table* drivers = world.find_table(schema_of<Driver>());
    if (!own.in_traffic || drivers == nullptr || drivers->row_of(vehicle) == no_row) return Indicator::none;
    return drivers_indicator(Columns<const Driver>(*drivers).get(drivers->row_of(vehicle)), world.map());
}

}  // namespace borough
