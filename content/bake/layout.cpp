#include "content/bake/layout.hpp"

#include <cstdio>

#include "content/bake/geometry/graphs.hpp"

namespace borough::bake {
namespace {

// Keeps the first mistake.
class LayoutChecker {
public:
    void begin(std::string_view kind) {
        number_ = kind == kind_ ? number_ + 1 : 1;
        kind_ = kind;
    }
    void require(bool holds, std::string_view complaint) {
        if (!holds && status)
            status = Error{std::string(kind_) + " " + std::to_string(number_) + " " + std::string(complaint)};
    }
    void range(std::string_view what, double value, double lowest, double highest) {
        if (value >= lowest && value <= highest) return;
        std::array<char, 64> limits{};
        std::snprintf(limits.data(), limits.size(), " that is not from %g to %g", lowest, highest);
        require(false, "has " + std::string(what) + limits.data());
    }
    void points(const Line& line, size_t fewest) {
        if (line.size() < fewest) require(false, "needs at least " + std::to_string(fewest) + " points");
        for (const Vec p : line) {
            for (const double value : {p.x, p.y}) range("a coordinate", value, -max_coordinate, max_coordinate);
        }
    }
    void thing(std::string_view kind, const Line& line, size_t fewest, Level level) {
        begin(kind);
        points(line, fewest);
        range("a level", level, -max_level, max_level);
    }
    void name(const std::string& text) {
        require(text.size() <= Name::capacity && is_utf8(text) && text.find('\0') == std::string::npos,
                "has a name that is not UTF-8 of at most 64 bytes");
    }

    Status status;

private:
    std::string_view kind_;
    size_t number_ = 0;
};

void check_layout_ways(const Layout& layout, LayoutChecker& checker) {
    for (const Street& street : layout.streets) {
        checker.thing("street", street.points, 2, street.level);
        checker.range("a number of lanes", street.lanes_forward, 1, max_lanes);
        checker.range("a number of lanes", street.lanes_backward, 0, max_lanes);
        checker.range("a lane width", street.lane_width, 2.5, 10);
        checker.range("a speed limit", street.speed_limit_kmh, 1, 1000);
        checker.range("a speed limit", street.speed_limit_backward_kmh, 0, 1000);
        for (const double width : {street.pavement_left, street.pavement_right})
            checker.range("a pavement width", width, 0, 40);
    }
    for (const TurnRule& rule : layout.turn_rules) {
        checker.thing("turn rule", {rule.via}, 1, 0);
        const auto is_street = [&](uint32_t street) { return street < layout.streets.size(); };
        checker.require(is_street(rule.from) && is_street(rule.to) && std::ranges::all_of(rule.through, is_street),
                        "names no street");
    }
    for (const Footpath& path : layout.footpaths) {
        checker.thing("footpath", path.points, 2, path.level);
        checker.range("a width", path.width, 1, 40);
    }
}

void check_layout_props(const Layout& layout, LayoutChecker& checker) {
    std::vector<PropType> kinds = built_in_prop_kinds();
    for (const PropType& kind : layout.prop_kinds) {
        checker.begin("prop kind");
        checker.name(kind.name);
        checker.range("a radius", kind.radius, 0, 2);
        kinds.push_back(kind);
    }
    for (const PropPlace& prop : layout.props) {
        checker.thing("prop", {prop.at}, 1, prop.level);
        if (std::none_of(kinds.begin(), kinds.end(), [&](const PropType& kind) { return kind.name == prop.kind; }))
            checker.require(false, "is of the unknown kind " + in_quotes(prop.kind));
    }
}

}  // namespace

bool Layout::empty() const {
    size_t count = 0;
    for_each_list([&](auto list) { count += (this->*list).size(); });
    return count == 0 && !has_height();
}

void Layout::add(const Layout& other) {
    const auto first_street = static_cast<uint32_t>(streets.size());
    const size_t first_rule = turn_rules.size();
    for_each_list(
        [&](auto list) { (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end()); });
    models.insert(models.end(), other.models.begin(), other.models.end());
    for (const auto& [reason, count] : other.skipped) skipped[reason] += count;
    if (other.terrain) terrain = other.terrain;
    for (size_t i = first_rule; i < turn_rules.size(); ++i) {
        turn_rules[i].from += first_street;
        turn_rules[i].to += first_street;
        for (uint32_t& street : turn_rules[i].through) street += first_street;
    }
}

std::vector<PropType> built_in_prop_kinds() {
    return {{"tree", 0.25, true}, {"lamp_post", 0.1, true}, {"hydrant", 0.15, true}, {"bin", 0.2, true}};
}

Status check(const Layout& layout) {
    if (!layout.has_land && layout.models.empty() && layout.open_buildings.empty())
        return Error{"the map \"none\" has no ground, so it needs a [[mesh]]"};
    if (layout.terrain && (layout.terrain->files.empty() || layout.terrain->files.size() > max_terrain_files))
        return Error{"terrain has from 1 to 64 files"};
    LayoutChecker checker;
    check_layout_ways(layout, checker);
    check_layout_props(layout, checker);
    for (const Building& building : layout.buildings) {
        checker.thing("building", building.points, 3, building.level);
        checker.range("a height", building.height, 0, 1000);
        for (const Line& ring : building.courtyards) checker.points(ring, 3);
    }
    for (const OpenBuilding& building : layout.open_buildings) {
        checker.thing("building with floors", building.points, 3, 0);
        checker.range("a number of floors", building.floors, 1, max_floors);
        checker.range("a height for each floor", building.floor_height, 2.5, 10);
        for (const Line& ring : building.courtyards) checker.points(ring, 3);
    }
    for (const Barrier& wall : layout.walls) {
        checker.thing("wall", wall.points, 2, wall.level);
        checker.range("a height", wall.height, 0, 1000);
    }
    for (const GatePlace& gate : layout.gates) {
        checker.thing("gate", {gate.from, gate.to}, 2, gate.level);
        checker.name(gate.name);
    }
    for (const Area& area : layout.areas) {
        checker.thing("area", area.points, 3, area.level);
        checker.require(area.kind != Cover::building, "is not a square, a park or water");
        for (const Line& ring : area.holes) checker.points(ring, 3);
    }
    for (const DoorPlace& door : layout.doors) checker.thing("door", {door.at}, 1, door.level);
    for (const CrossingPlace& place : layout.crossings) checker.thing("crossing", {place.at}, 1, place.level);
    for (const SignalPlace& place : layout.signals) checker.thing("signal", {place.at}, 1, place.level);
    for (const SignPlace& place : layout.signs) checker.thing("sign", {place.at}, 1, place.level);
    for (const ParkingSpot& spot : layout.parking_spots) checker.thing("parking place", {spot.at}, 1, spot.level);
    for (const CarPark& park : layout.car_parks) checker.thing("car park", park.points, 3, park.level);
    for (const TransitLine& line : layout.lines) {
        checker.begin("line");
        checker.name(line.name);
        checker.name(line.prefab);
        checker.range("a number of stops", count_of(line.stops), 2, max_line_calls);
        checker.range("a number of buses", line.buses, 0, max_line_calls);
        for (const StopPlace& stop : line.stops) {
            checker.name(stop.name);
            checker.points({stop.at}, 1);
        }
    }
    return checker.status;
}

}  // namespace borough::bake
