#include "sim/city/traffic/edge.hpp"

#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/fleet.hpp"
#include "sim/mechanics/seats.hpp"

namespace borough {
namespace {

// Whatever chose the next turn, be it a missed change of lane or a full street, it must not lead a car off for good.
void stay_on_circuit(Car& car, uint32_t entry, Index<Lane> last, const Streets& streets) {
    const Map& map = streets.map;
    if (!would_stray(car, last, car.driver.route[entry], streets)) return;
    const RoadAccess access = car.access(map);
    for (const LaneLink& link : map.lane_links[map.lanes[last].next]) {
        if (access.admits(link.lane) && access.circuit_of(link.lane) == access.circuit_of(last))
            return divert(car, entry, link.lane, streets);
    }
}

}  // namespace

bool must_stay(const World& world, EntityId car) {
    return !world.table<Driver>()[&Driver::in_crowd][world.row_of<Driver>(car)] || world.has<Assignment>(car) ||
           carries_somebody(world, car);
}

bool keeps_to_circuit(const Car& car, Index<Lane> lane, const Streets& streets) {
    return streets.guide.outside() && car.access(streets.map).circuit_of(lane) != no_circuit &&
           must_stay(streets.world, car.id);
}

bool would_stray(const Car& car, Index<Lane> from, Index<Lane> to, const Streets& streets) {
    const RoadAccess access = car.access(streets.map);
    return access.circuit_of(to) != access.circuit_of(from) && keeps_to_circuit(car, from, streets);
}

void mind_the_edge(Car& car, const Streets& streets) {
    const Map& map = streets.map;
    const Index<Lane> outside = streets.guide.outside();
    Driver& driver = car.driver;
    uint32_t entry = 0;
    while (entry < std::min<uint32_t>(driver.cleared, route_window - 1) && driver.route[entry] != outside) ++entry;
    const Index<Lane> last = lane_before(driver, entry);
    if (!is_exit(map, map.lanes[last])) return stay_on_circuit(car, entry, last, streets);

    const Point end = streets.guide.end_of(last);
    const Level level = map.lane_points[map.lanes[last].points].back().level;
    const bool may_leave = !must_stay(streets.world, car.id) && !player_could_see_car(streets.world, end, level);
    const std::span<const LaneLink> links = map.lane_links[map.lanes[last].next];
    const auto is_way_round = [&](LaneLink link) { return link.lane != outside && car.access(map).admits(link.lane); };
    if (const auto way = may_leave ? links.end() : std::ranges::find_if(links, is_way_round); way != links.end()) {
        const Index<Lane> turn = way->lane;
        if (driver.route[entry] == outside) divert(car, entry, turn, streets);
        return stay_on_circuit(car, entry, last, streets);
    }
    // With leave for all of its route, it drives on to the end without slowing.
    std::fill(driver.route.begin() + entry, driver.route.end(), outside);
    driver.planned = route_window;
    driver.cleared = static_cast<uint8_t>(may_leave ? route_window : entry);
}

}  // namespace borough
