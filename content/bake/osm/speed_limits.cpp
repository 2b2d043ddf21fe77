#include "content/bake/osm/access.hpp"
#include "content/bake/osm/lane_tags.hpp"
#include "content/bake/osm/values.hpp"

namespace borough::bake {
namespace {

constexpr double kmh_per_mph = 1.609344;
constexpr double unlimited_kmh = 130;
constexpr double walking_kmh = 7;

// A limit that the law sets for a kind of road. The first row that fits counts, and one with no countries fits all.
struct ImplicitLimit {
    std::string_view road;
    std::string_view countries;
    double kmh;
};

constexpr auto implicit_limits = std::to_array<ImplicitLimit>({
    {"urban", "gb uk", 30 * kmh_per_mph},
    {"urban", "ru by kz uz za th", 60},
    {"urban", "be_bru", 30},
    {"urban", "", 50},
    {"rural", "de at za au nz", 100},
    {"rural", "be_wal bg by cz ee es gr hr hu it lt lu lv pl pt ro rs ru si sk tr ua", 90},
    {"rural", "be_vlg be_bru se", 70},
    {"rural", "gb uk", 60 * kmh_per_mph},
    {"rural", "", 80},
    {"trunk", "fr it hu cz", 110},
    {"trunk", "", 100},
    {"motorroad", "", 100},
    {"expressway", "pl", 120},
    {"expressway", "", 100},
    {"motorway", "gb uk", 70 * kmh_per_mph},
    {"motorway", "pl bg", 140},
    {"motorway", "be be_vlg be_wal be_bru ch es fi ie pt za", 120},
    {"motorway", "by no ru se", 110},
    {"motorway", "", 130},
    {"nsl_restricted", "", 30 * kmh_per_mph},
    {"nsl_single", "", 60 * kmh_per_mph},
    {"nsl_dual", "", 70 * kmh_per_mph},
    {"living_street", "de at", walking_kmh},
    {"living_street", "be by ch cz fi fr pl ru ua", 20},
    {"living_street", "", 15},
    {"bicycle_road", "", 30},
    {"walk", "", walking_kmh},
});

std::optional<double> posted_limit(std::string_view value, double kmh_if_no_unit) {
    const std::optional<Measure> measure = read_measure(value);
    if (!measure || measure->number <= 0 || measure->number > 300) return std::nullopt;
    if (measure->unit.empty()) return measure->number * kmh_if_no_unit;
    const std::string name = as_keyword(measure->unit);
    if (is_one_of(name, {"km/h", "kmh", "kph", "kmph"})) return measure->number;
    if (name == "mph") return measure->number * kmh_per_mph;
    return is_one_of(name, {"knots", "kn"}) ? std::optional(measure->number * 1.852) : std::nullopt;
}

// Such as DE:urban, DE:zone30, DE:zone:30 or DE:30.
std::optional<double> zone_limit(std::string_view value) {
    const std::string country = as_keyword(value.substr(0, value.find(':')));
    std::string_view road = value.substr(value.find(':') + 1);
    for (const ImplicitLimit& row : implicit_limits) {
        const std::vector<std::string_view> countries = list_items(row.countries, ' ');
        if (row.road == road && (countries.empty() || std::ranges::count(countries, country) > 0)) return row.kmh;
    }
    if (road.starts_with("zone")) road.remove_prefix(road.starts_with("zone:") ? 5 : 4);
    return posted_limit(road, is_one_of(country, {"gb", "uk", "us"}) ? kmh_per_mph : 1);
}

std::optional<double> lower_limit(std::optional<double> a, std::optional<double> b) {
    return a && (!b || *a < *b) ? a : b;
}

}  // namespace

std::optional<double> speed_limit_kmh(std::string_view value) {
    std::optional<double> lowest;
    for (const std::string_view item : list_items(value)) {
        if (item == "none") lowest = lower_limit(lowest, unlimited_kmh);
        if (item == "walk") lowest = lower_limit(lowest, walking_kmh);
        lowest =
            lower_limit(lowest, item.find(':') != std::string_view::npos ? zone_limit(item) : posted_limit(item, 1));
    }
    return lowest ? std::optional(std::clamp(*lowest, 5.0, 160.0)) : std::nullopt;
}

std::optional<double> read_speed_limit(const Tags& tags, std::string_view direction, const CarLanes& lanes, Rank rank) {
    // On a lesser street `none` means that there is no sign.
    const auto limit = [&](std::string_view value) {
        return value == "none" && rank < Rank::primary ? std::nullopt : speed_limit_kmh(value);
    };
    std::optional<double> whole = limit(tag_for_cars(tags, "maxspeed", direction));
    if (!whole) whole = limit(tag_for_cars(tags, "maxspeed"));
    for (const std::string_view key : {"zone:maxspeed", "maxspeed:type", "source:maxspeed", "zone:traffic"}) {
        // A town's limit is no speed for its yards and living streets.
        if (!whole && rank > Rank::service && tags[key].find(':') != std::string_view::npos) whole = limit(tags[key]);
    }
    // Lanes side by side share one limit, and the lowest breaks no law.
    std::optional<double> lowest;
    for (const std::string_view lane : lanes.limits) lowest = lower_limit(lowest, limit(lane) ? limit(lane) : whole);
    return lowest ? lowest : whole;
}

}  // namespace borough::bake
