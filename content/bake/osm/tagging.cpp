#include "content/bake/osm/tagging.hpp"

#include <charconv>

namespace borough::bake {
namespace {

struct StreetClass {
    std::string_view name;
    Rank rank;
    double speed_limit_kmh;
    double lane_width;
};

constexpr std::array<StreetClass, 10> street_classes{{{"motorway", Rank::motorway, 100, 3.5},
                                                      {"trunk", Rank::primary, 70, 3.25},
                                                      {"primary", Rank::primary, 50, 3.25},
                                                      {"secondary", Rank::secondary, 50, 3.25},
                                                      {"tertiary", Rank::tertiary, 50, 3},
                                                      {"unclassified", Rank::local, 40, 3},
                                                      {"road", Rank::local, 40, 3},
                                                      {"residential", Rank::local, 30, 3},
                                                      {"living_street", Rank::service, 15, 2.75},
                                                      {"service", Rank::service, 20, 2.75}}};

// The number that a value starts with, as in "30 mph" or "2;3".
std::optional<double> leading_number(std::string_view value) {
    double number = 0;
    const bool read = std::from_chars(value.data(), value.data() + value.size(), number).ec == std::errc{};
    return read && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<double> length_in_metres(std::string_view value) {
    const std::optional<double> number = leading_number(value);
    const bool feet = value.find('\'') != std::string_view::npos || value.ends_with("ft");
    return number && feet ? *number * 0.3048 : number;
}

int whole_number(std::string_view value, int otherwise) {
    return static_cast<int>(std::clamp(leading_number(value).value_or(otherwise), -100.0, 100.0));
}

bool is_passage(const Tags& tags) {
    return is_one_of(tags["tunnel"], {"building_passage", "passage", "covered", "avalanche_protector"}) ||
           (tags.says("covered") && !tags.says("tunnel"));
}

Level level_of(const Tags& tags, bool on_foot) {
    const int layer = std::clamp(whole_number(tags["layer"], 0), -max_level, max_level);
    if (tags.says("bridge")) return static_cast<Level>(std::max(layer, 1));
    const bool below = (tags.says("tunnel") && !is_passage(tags)) || tags["location"] == "underground" ||
                       (layer < 0 && (tags.says("covered") || (on_foot && whole_number(tags["level"], 0) < 0)));
    return static_cast<Level>(below ? std::min(layer, -1) : 0);
}

void read_lanes(const Tags& tags, bool one_way, Street& street) {
    const int usual =
        one_way && street.rank >= Rank::primary && !tags["highway"].ends_with("_link") && !street.roundabout ? 2 : 1;
    const int total = whole_number(tags["lanes"], one_way ? usual : 2) - whole_number(tags["lanes:both_ways"], 0);
    const int backward =
        whole_number(tags["lanes:backward"], total - whole_number(tags["lanes:forward"], total - total / 2));
    street.lanes_backward = one_way ? 0 : std::clamp(backward, 1, max_lanes);
    street.lanes_forward =
        std::clamp(one_way ? total : whole_number(tags["lanes:forward"], total - backward), 1, max_lanes);
    if (!one_way && total == 1) street.lane_width = 2.75;
}

void read_pavements(const Tags& tags, bool reversed, Street& street) {
    const bool barred =
        street.rank == Rank::motorway || tags["motorroad"] == "yes" || street.level < 0 || tags["foot"] == "no";
    const auto width = [&](std::string_view side, std::string_view other, std::string_view key) {
        const std::string_view value = tags.first_of({key, "sidewalk:both", "sidewalk"});
        if (value.empty() || value == "separate") return barred || street.rank == Rank::service ? 0.0 : 3.0;
        return value != side && is_one_of(value, {"no", "none", other}) ? 0.0 : 3.0;
    };
    street.pavement_left = width("left", "right", "sidewalk:left");
    street.pavement_right = width("right", "left", "sidewalk:right");
    if (reversed) std::swap(street.pavement_left, street.pavement_right);
    street.cars_only = street.pavement_left + street.pavement_right == 0 && (barred || street.rank >= Rank::primary);
}

Street read_street(const Tags& tags, const StreetClass& kind, bool reversed) {
    Street street{.lane_width = kind.lane_width,
                  .level = level_of(tags, false),
                  .rank = kind.rank,
                  .roundabout = is_one_of(tags["junction"], {"roundabout", "circular"})};
    const bool implied = (street.roundabout || kind.rank == Rank::motorway) && tags["oneway"] != "no";
    read_lanes(tags, implied || reversed || is_one_of(tags["oneway"], {"yes", "true", "1"}), street);
    const double usual =
        tags["highway"].ends_with("_link") ? std::min(kind.speed_limit_kmh, 60.0) : kind.speed_limit_kmh;
    street.speed_limit_kmh =
        speed_limit_kmh(tags.first_of({"maxspeed", "maxspeed:forward", "maxspeed:type"})).value_or(usual);
    read_pavements(tags, reversed, street);
    return street;
}

bool open_to_cars(const Tags& tags) {
    const std::string_view access = tags.first_of({"motorcar", "motor_vehicle", "vehicle", "access"});
    const bool minor = tags["highway"] == "service" && (tags.says("tunnel") || tags.says("covered") ||
                                                        (tags.says("service") && tags["service"] != "alley"));
    return !minor && !is_one_of(access, {"no", "private", "agricultural", "forestry", "bus", "psv", "emergency",
                                         "military", "permit"});
}

bool open_to_people(const Tags& tags) {
    if (!tags["foot"].empty()) return !is_one_of(tags["foot"], {"no", "use_sidepath"});
    return tags["access"] != "no" &&
           !is_one_of(tags["highway"], {"cycleway", "bridleway", "busway", "motorway", "motorway_link"});
}

}  // namespace

Highway read_highway(const Tags& tags) {
    std::string_view name = tags["highway"];
    if (name.ends_with("_link")) name.remove_suffix(5);
    const auto kind = std::find_if(street_classes.begin(), street_classes.end(),
                                   [&](const StreetClass& c) { return c.name == name; });
    const bool for_cars = kind != street_classes.end();
    if (!for_cars && !is_one_of(name, {"footway", "path", "pedestrian", "steps", "track", "cycleway", "bridleway",
                                       "busway", "corridor"}))
        return {.left_out = "way that is no street or path, or is not built"};
    if (tags["area"] == "yes") return {.left_out = "street mapped as an area"};

    Highway way{.reversed = is_one_of(tags["oneway"], {"-1", "reverse"})};
    if (for_cars && open_to_cars(tags)) way.street = read_street(tags, *kind, way.reversed);
    const Level level = level_of(tags, true);
    const bool upstairs =
        level == 0 && whole_number(tags["level"], 0) != 0 && name != "steps" && !is_passage(tags) && tags.says("layer");
    if (name == "corridor" || tags.says("indoor") || upstairs || (for_cars && level < 0)) {
        way.left_out = "way that is indoors or serves a basement";
    } else if (!open_to_people(tags)) {
        way.left_out = "way that is closed to cars and people";
    } else {
        double usual = for_cars ? 3.5 : 2.5;
        if (name == "pedestrian") usual = 6;
        way.footpath = {.width = std::clamp(length_in_metres(tags["width"]).value_or(usual), 2.0, 12.0),
                        .level = level,
                        .passage = is_passage(tags),
                        .beside_street = tags["footway"] == "sidewalk"};
    }
    return way;
}

std::optional<double> speed_limit_kmh(std::string_view value) {
    if (const std::optional<double> number = leading_number(value); number && *number > 0) {
        const auto in = [&](std::string_view unit) { return value.find(unit) != std::string_view::npos; };
        double kmh_per_unit = in("knots") ? 1.852 : 1;
        if (in("mph")) kmh_per_unit = 1.609344;
        return std::clamp(*number * kmh_per_unit, 5.0, 160.0);
    }
    constexpr std::array<std::pair<std::string_view, double>, 9> words{{{"none", 130},
                                                                        {"walk", 7},
                                                                        {":living_street", 15},
                                                                        {"zone30", 30},
                                                                        {"zone:30", 30},
                                                                        {":urban", 50},
                                                                        {":rural", 80},
                                                                        {":nsl_single", 96},
                                                                        {":nsl_dual", 112}}};
    for (const auto& [word, limit] : words) {
        if (value.ends_with(word)) return limit;
    }
    return std::nullopt;
}

std::optional<Cover> cover_of(const Tags& tags) {
    if (tags.says("building")) return Cover::building;
    if (tags["natural"] == "water" || is_one_of(tags["waterway"], {"riverbank", "dock"}) ||
        tags["landuse"] == "reservoir")
        return Cover::water;
    if (is_one_of(tags["highway"], {"pedestrian", "footway"}) &&
        (tags["area"] == "yes" || tags["type"] == "multipolygon"))
        return Cover::square;
    const bool green =
        is_one_of(tags["leisure"], {"park", "garden", "dog_park", "common", "pitch"}) || tags["natural"] == "wood" ||
        is_one_of(tags["landuse"],
                  {"grass", "forest", "meadow", "village_green", "recreation_ground", "cemetery", "allotments"});
    return green ? std::optional(Cover::park) : std::nullopt;
}

bool is_out_of_reach(const Tags& tags) {
    if (is_one_of(tags["location"], {"underground", "roof", "rooftop"}) || tags.says("tunnel") || tags.says("indoor"))
        return true;
    const int layer = whole_number(tags["layer"], 0);
    if (!tags.says("building")) return tags.says("bridge") || (tags["natural"] != "water" && (layer < 0 || layer > 1));
    return is_one_of(tags["building"], {"roof", "carport", "bridge", "canopy"}) ||
           whole_number(tags["building:min_level"], 0) > 0 || length_in_metres(tags["min_height"]).value_or(0) > 2 ||
           (layer < 0 && whole_number(tags["building:levels"], 0) <= 0);
}

double building_height(const Tags& tags) {
    const int usual = is_one_of(tags["building"], {"garage", "garages", "shed", "hut", "kiosk", "service"}) ? 1 : 3;
    return std::clamp(length_in_metres(tags["height"]).value_or(3.2 * whole_number(tags["building:levels"], usual)),
                      2.5, 1000.0);
}

std::optional<double> barrier_height(const Tags& tags) {
    if (!is_one_of(tags["barrier"], {"wall", "fence", "hedge", "retaining_wall", "city_wall", "handrail"}))
        return std::nullopt;
    return std::clamp(length_in_metres(tags["height"]).value_or(tags["barrier"].ends_with("wall") ? 2 : 1.2), 0.3,
                      50.0);
}

std::string_view prop_kind_of(const Tags& tags) {
    if (tags["natural"] == "tree") return "tree";
    if (tags["highway"] == "street_lamp" &&
        !is_one_of(tags.first_of({"lamp_mount", "support"}), {"suspended", "wire", "wall_mounted", "wall"}))
        return "lamp_post";
    if (tags["emergency"] == "fire_hydrant" && !is_one_of(tags["fire_hydrant:type"], {"underground", "wall"}))
        return "hydrant";
    return tags["amenity"] == "waste_basket" ? "bin" : "";
}

bool is_gate(const Tags& tags) {
    return is_one_of(tags["barrier"],
                     {"gate", "swing_gate", "sliding_gate", "wicket_gate", "kissing_gate", "hampshire_gate"});
}

bool stops_cars(const Tags& node_tags) {
    const std::string_view access = node_tags.first_of({"motorcar", "motor_vehicle", "vehicle", "access"});
    if (is_one_of(access, {"yes", "permissive", "designated", "destination"})) return false;
    return is_gate(node_tags) || is_one_of(node_tags["barrier"], {"bollard", "block", "cycle_barrier", "jersey_barrier",
                                                                  "chain", "planter", "lift_gate"});
}

}  // namespace borough::bake
