#include "content/bake/osm/tagging.hpp"

#include "content/bake/osm/access.hpp"
#include "content/bake/osm/lane_tags.hpp"
#include "content/bake/osm/values.hpp"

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

void read_pavements(const Tags& tags, Side drive_on, Highway& way) {
    Street& street = *way.street;
    const bool barred =
        street.rank == Rank::motorway || tags["motorroad"] == "yes" || street.level < 0 || tags["foot"] == "no";
    const auto width = [&](std::string_view side, std::string_view other, std::string_view key) {
        const std::string_view value = tags.first_of({key, "sidewalk:both", "sidewalk"});
        if (value.empty() || value == "separate") return barred || street.rank == Rank::service ? 0.0 : 3.0;
        return value != side && is_one_of(value, {"no", "none", other}) ? 0.0 : 3.0;
    };
    street.pavement_left = width("left", "right", "sidewalk:left");
    street.pavement_right = width("right", "left", "sidewalk:right");
    if (way.reversed) std::swap(street.pavement_left, street.pavement_right);
    street.cars_only = street.pavement_left + street.pavement_right == 0 && (barred || street.rank >= Rank::primary);

    const std::string_view offside = (drive_on == Side::right) != way.reversed ? "sidewalk:left" : "sidewalk:right";
    way.offside_pavement_guessed =
        tags.first_of({offside, "sidewalk:both"}).empty() && is_one_of(tags["sidewalk"], {"", "yes", "separate"});
}

// By the scheme of `parking:SIDE`, or else by the older `parking:lane:SIDE`.
KerbParking read_parking(const Tags& tags, const std::string& side) {
    const auto tag = [&](const std::string& prefix, const std::string& suffix) {
        return tags.first_of({prefix + side + suffix, prefix + "both" + suffix});
    };
    const auto is_across = [](std::string_view value) { return is_one_of(value, {"perpendicular", "diagonal"}); };
    const std::initializer_list<std::string_view> bans{"no",          "no_parking", "no_stopping",
                                                       "no_standing", "fire_lane",  "loading_only"};
    if (is_one_of(tag("parking:", ":restriction"), bans) || is_one_of(tag("parking:condition:", ""), bans))
        return KerbParking::none;
    const std::string_view position = tag("parking:", "").empty() ? tag("parking:lane:", "") : tag("parking:", "");
    if (position.empty() || position == "separate") return KerbParking::unknown;
    if (is_one_of(position, bans)) return KerbParking::none;
    return is_across(position) || is_across(tag("parking:", ":orientation")) ? KerbParking::across : KerbParking::along;
}

// Leaves the way without a street if cars may go in neither direction.
void read_street(const Tags& tags, const StreetClass& kind, Side drive_on, Highway& way) {
    const std::array<CarLanes, 2> lanes = read_car_lanes(tags, kind.rank, drive_on);
    if (lanes[0].count + lanes[1].count == 0) return;
    way.reversed = lanes[0].count == 0;
    way.arrows_misfit = lanes[0].arrows_misfit || lanes[1].arrows_misfit;
    const CarLanes& forward = lanes[way.reversed ? 1 : 0];
    const CarLanes& backward = lanes[way.reversed ? 0 : 1];

    const double usual =
        tags["highway"].ends_with("_link") ? std::min(kind.speed_limit_kmh, 60.0) : kind.speed_limit_kmh;
    const double limit =
        read_speed_limit(tags, way.reversed ? ":backward" : ":forward", forward, kind.rank).value_or(usual);
    const double limit_back = read_speed_limit(tags, ":backward", backward, kind.rank).value_or(usual);
    const bool single_track = backward.count > 0 && whole_number(tags["lanes"], 0) == 1;
    way.street = {.lanes_forward = forward.count,
                  .lanes_backward = backward.count,
                  .lane_width = single_track ? 2.75 : kind.lane_width,
                  .speed_limit_kmh = limit,
                  .level = level_of(tags, false),
                  .rank = kind.rank,
                  .roundabout = is_one_of(tags["junction"], {"roundabout", "circular"}),
                  .speed_limit_backward_kmh = backward.count > 0 && limit_back != limit ? limit_back : 0,
                  .arrows_forward = forward.arrows,
                  .arrows_backward = backward.arrows};
    read_pavements(tags, drive_on, way);
    way.street->left.parking = read_parking(tags, way.reversed ? "right" : "left");
    way.street->right.parking = read_parking(tags, way.reversed ? "left" : "right");
    (drive_on == Side::right ? way.street->right : way.street->left).bus_lane = forward.has_bus_lane;
    (drive_on == Side::right ? way.street->left : way.street->right).bus_lane = backward.has_bus_lane;
}

bool is_driveway(const Tags& tags) {
    return tags["highway"] == "service" &&
           (tags.says("tunnel") || tags.says("covered") || (tags.says("service") && tags["service"] != "alley"));
}

}  // namespace

Highway read_highway(const Tags& tags, Side drive_on) {
    std::string_view name = tags["highway"];
    if (name.ends_with("_link")) name.remove_suffix(5);
    const auto kind = std::find_if(street_classes.begin(), street_classes.end(),
                                   [&](const StreetClass& c) { return c.name == name; });
    const bool for_cars = kind != street_classes.end();
    if (!for_cars && !is_one_of(name, {"footway", "path", "pedestrian", "steps", "track", "cycleway", "bridleway",
                                       "busway", "corridor"}))
        return {.no_footpath = "way that is no street or path, or is not built"};
    if (tags["area"] == "yes") return {.no_footpath = "street mapped as an area"};

    Highway way;
    if (for_cars && !is_driveway(tags)) read_street(tags, *kind, drive_on, way);
    if (for_cars && !way.street)
        way.no_street = is_driveway(tags) ? "driveway, parking aisle or covered service road"
                                          : "street that access tags close to cars";
    const Level level = level_of(tags, true);
    const bool upstairs =
        level == 0 && whole_number(tags["level"], 0) != 0 && name != "steps" && !is_passage(tags) && tags.says("layer");
    if (name == "corridor" || tags.says("indoor") || upstairs || (for_cars && level < 0)) {
        way.no_footpath = "way that is indoors or serves a basement";
    } else if (!admits_people(tags)) {
        way.no_footpath = "way that is closed to cars and people";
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

bool is_open_car_park(const Tags& tags) {
    const bool is_on_the_ground =
        is_one_of(tags["parking"], {"", "surface", "street_side", "lane", "layby", "on_kerb", "half_on_kerb"});
    return tags["amenity"] == "parking" && is_on_the_ground && !tags.says("building") && !is_out_of_reach(tags);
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
    // Open water is often put on a low layer, to lie under its bridges.
    const bool water = cover_of(tags) == Cover::water || tags.says("waterway");
    if (!tags.says("building")) return tags.says("bridge") || (!water && (layer < 0 || layer > 1));
    return is_one_of(tags["building"], {"roof", "carport", "bridge", "canopy"}) ||
           whole_number(tags["building:min_level"], 0) > 0 || length_in_metres(tags["min_height"]).value_or(0) > 2 ||
           (layer < 0 && whole_number(tags["building:levels"], 0) <= 0);
}

double building_height(const Tags& tags) {
    const int usual = is_one_of(tags["building"], {"garage", "garages", "shed", "hut", "kiosk", "service"}) ? 1 : 3;
    const std::optional<double> height = length_in_metres(tags.first_of({"height", "building:height", "est_height"}));
    return std::max(height.value_or(3.2 * whole_number(tags["building:levels"], usual)), 2.5);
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

std::optional<double> waterway_width(const Tags& tags) {
    const std::string_view kind = tags["waterway"];
    if (!is_one_of(kind, {"river", "canal", "tidal_channel", "stream", "ditch", "drain"})) return std::nullopt;
    double usual = is_one_of(kind, {"ditch", "drain"}) ? 1 : 10;
    if (kind == "stream") usual = 2;
    return std::max(length_in_metres(tags.first_of({"width", "est_width"})).value_or(usual), 0.5);
}

bool is_built_into_water(const Tags& tags) {
    return is_one_of(tags["man_made"], {"pier", "quay", "breakwater", "groyne"}) || tags["waterway"] == "dam";
}

int count_unreadable_values(const Tags& tags) {
    int count = 0;
    for (const std::string_view key : {"height", "width"})
        count += tags[key].empty() || length_in_metres(tags[key]) ? 0 : 1;
    for (const std::string_view key : {"maxspeed", "maxspeed:forward", "maxspeed:backward"})
        count += is_one_of(tags[key], {"", "signals", "variable"}) || speed_limit_kmh(tags[key]) ? 0 : 1;
    for (const std::string_view key : {"lanes", "lanes:forward", "lanes:backward"})
        count += tags[key].empty() || whole_number(tags[key], -1) >= 0 ? 0 : 1;
    return count + (has_readable_oneway(tags) ? 0 : 1);
}

}  // namespace borough::bake
