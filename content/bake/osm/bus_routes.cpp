#include "content/bake/osm/import.hpp"

namespace borough::bake {
namespace {

std::string short_name(std::string_view text) {
    return is_utf8(text) ? std::string(Name::of(text).view()) : std::string();
}

// Of a node, or of the middle of a platform that is mapped as a way.
std::optional<StopPlace> stop_of(const Site& site, const OsmMember& member) {
    const Extract& extract = site.extract;
    const OsmObject* object = member.kind == OsmKind::way ? extract.way(member.id) : nullptr;
    if (member.kind == OsmKind::node) {
        const auto tagged = std::ranges::lower_bound(extract.tagged_nodes, member.id, {}, &OsmObject::id);
        if (tagged != extract.tagged_nodes.end() && tagged->id == member.id) object = &*tagged;
    } else if (object == nullptr) {
        return std::nullopt;
    }
    Bounds bounds;
    for (const OsmId node : member.kind == OsmKind::node ? std::vector{member.id} : object->nodes) {
        if (const GeoPoint* place = extract.place_of(node)) bounds.add(site.plane.place(*place));
    }
    if (bounds.empty() || !site.bounds.contains(mix(bounds.low, bounds.high, 0.5))) return std::nullopt;
    return StopPlace{object != nullptr ? short_name(object->tags["name"]) : "", mix(bounds.low, bounds.high, 0.5)};
}

// A stop may be mapped as a position on the road, a platform beside it, or one after the other. A platform tells more.
std::vector<StopPlace> stops_of(const Site& site, const OsmObject& route) {
    constexpr double same_stop_within = 40;
    std::vector<StopPlace> stops;
    for (const OsmMember& member : route.members) {
        const bool is_platform = member.role.find("platform") != std::string::npos;
        const std::optional<StopPlace> stop =
            is_platform || member.kind == OsmKind::node ? stop_of(site, member) : std::nullopt;
        if (!stop) continue;
        if (stops.empty() || distance(stops.back().at, stop->at) > same_stop_within) {
            stops.push_back(*stop);
        } else if (is_platform) {
            stops.back() = {stop->name.empty() ? stops.back().name : stop->name, stop->at};
        }
    }
    return stops;
}

}  // namespace

void import_bus_lines(const Site& site, Layout& layout) {
    for (const OsmObject& route : site.extract.relations) {
        if (!is_bus_route(route.tags)) continue;
        std::vector<StopPlace> stops = stops_of(site, route);
        if (stops.size() < 2 || stops.size() > max_line_calls) {
            ++layout.skipped[stops.size() < 2 ? "bus line with under two stops on the map"
                                              : "bus line with over 250 stops"];
            continue;
        }
        layout.lines.push_back(
            {.name = short_name(route.tags.first_of({"ref", "name"})), .stops = std::move(stops), .yields = true});
    }
}

}  // namespace borough::bake
