#include "content/bake/osm/access.hpp"

#include "content/bake/osm/values.hpp"

namespace borough::bake {
namespace {

constexpr double narrowest_gap_for_cars = 1.8;

std::string_view tag_of_parts(const Tags& tags, std::string_view a, std::string_view b, std::string_view c = "") {
    return tags[std::string(a).append(b).append(c)];
}

bool lets_cars_by(const Tags& tags) {
    if (tags["barrier"] == "kerb") return tags["kerb"] != "raised" || tags["highway"] == "crossing";
    return is_one_of(tags["barrier"], {"toll_booth", "cattle_grid", "border_control", "checkpoint", "entrance", "arch",
                                       "sally_port", "height_restrictor", "bump_gate", "coupure", "spikes"});
}

}  // namespace

std::string_view tag_for_cars(const Tags& tags, std::string_view key, std::string_view suffix) {
    const std::string stem = std::string(key) + ":";
    for (const std::string_view mode : car_modes) {
        if (const std::string_view value = tag_of_parts(tags, stem, mode, suffix); !value.empty()) return value;
    }
    return tag_of_parts(tags, key, suffix);
}

std::optional<bool> admits_public(std::string_view value) {
    std::optional<bool> admitted;
    for (const std::string_view item : list_items(value)) {
        if (is_one_of(item, {"yes", "public", "permissive", "designated", "official", "destination", "customers",
                             "discouraged"}))
            return true;
        if (is_one_of(item,
                      {"no", "private", "permit", "restricted", "residents", "employees", "delivery", "agricultural",
                       "forestry", "military", "emergency", "bus", "psv", "taxi", "hgv", "goods", "hov", "disabled"}))
            admitted = false;
    }
    return admitted;
}

std::optional<bool> admits_cars(const Tags& tags, std::string_view direction) {
    const auto says = [&](std::string_view key) {
        const std::optional<bool> one_way = admits_public(tag_of_parts(tags, key, direction));
        return one_way.has_value() ? one_way : admits_public(tags[key]);
    };
    for (const std::string_view mode : car_modes) {
        for (const std::string& key : {std::string(mode), std::string("access:").append(mode)}) {
            if (const std::optional<bool> admitted = says(key)) return admitted;
        }
    }
    return says("access");
}

// A private path is open, as it is how people reach their doors.
bool admits_people(const Tags& way_tags) {
    const std::vector<std::string_view> values = list_items(way_tags.first_of({"foot", "access"}));
    const auto bars = [](std::string_view value) { return is_one_of(value, {"no", "use_sidepath", "military"}); };
    if (!values.empty() && std::ranges::all_of(values, bars)) return false;
    return !way_tags["foot"].empty() ||
           (way_tags["motorroad"] != "yes" &&
            !is_one_of(way_tags["highway"], {"cycleway", "bridleway", "busway", "motorway", "motorway_link"}));
}

Blocking blocking_of(const Tags& node_tags) {
    if (!node_tags.says("barrier")) return Blocking::none;
    const std::optional<double> gap = length_in_metres(node_tags.first_of({"maxwidth:physical", "maxwidth"}));
    if (gap && *gap < narrowest_gap_for_cars) return Blocking::solid;
    const std::optional<bool> admitted = node_tags["locked"] == "yes" ? false : admits_cars(node_tags);
    if (admitted.value_or(lets_cars_by(node_tags))) return Blocking::none;
    // A kind that is not known is taken to be closed.
    if (!is_one_of(node_tags["barrier"], {"gate", "lift_gate", "swing_gate", "sliding_gate", "sliding_beam"}))
        return Blocking::solid;
    return admitted.has_value() ? Blocking::shut_gate : Blocking::gate;
}

bool is_gate(const Tags& node_tags) {
    return is_one_of(node_tags["barrier"],
                     {"gate", "swing_gate", "sliding_gate", "wicket_gate", "kissing_gate", "hampshire_gate"});
}

}  // namespace borough::bake
