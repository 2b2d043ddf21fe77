#include "content/bake/osm/import.hpp"

#include "content/bake/osm/access.hpp"
#include "content/bake/osm/ways.hpp"

namespace borough::bake {
namespace {

constexpr double tree_row_spacing = 8;
constexpr double edge_margin = 2;  // so that a person fits between the world's edge and what was cut at it

void import_barriers(const Site& site, Layout& layout) {
    for (const OsmObject& way : site.extract.ways) {
        const std::optional<double> height = barrier_height(way.tags);
        if ((!height && way.tags["natural"] != "tree_row") || is_out_of_reach(way.tags)) continue;
        for (const Line& line : site.lines(way.nodes)) {
            if (height) layout.walls.push_back({line, *height, 0, true});
            for (const Vec at : height ? Line{} : Polyline(line).samples(tree_row_spacing))
                layout.props.push_back({"tree", at, 0, true});
        }
    }
}

void import_nodes(const Site& site, const std::map<OsmId, Level>& levels, Layout& layout) {
    for (const OsmObject& node : site.extract.tagged_nodes) {
        const Tags& tags = node.tags;
        const Vec at = site.plane.place(*site.extract.place_of(node.id));
        if (!site.bounds.contains(at)) {
            ++layout.skipped["node beyond the map's edge"];
            continue;
        }
        const auto raised = levels.find(node.id);
        const Level level = raised == levels.end() ? Level{0} : raised->second;
        if (tags["highway"] == "traffic_signals" &&
            !is_one_of(tags["traffic_signals"], {"blinker", "emergency", "ramp_meter"}))
            layout.signals.push_back({at, level});
        if (tags["highway"] == "crossing" && tags["crossing"] != "no")
            layout.crossings.push_back(
                {at, level, tags["crossing"] == "traffic_signals" || tags["crossing:signals"] == "yes"});
        if (is_gate(tags)) layout.gates.push_back({"", at, at, level});
        if (is_out_of_reach(tags)) continue;
        if (tags.says("entrance") && !is_one_of(tags["entrance"], {"emergency", "garage"}) && !is_gate(tags) &&
            level == 0)
            layout.doors.push_back({at, 0, true});
        if (const std::string_view kind = prop_kind_of(tags); !kind.empty())
            layout.props.push_back({std::string(kind), at, level, true});
    }
}

void count_unreadable_tags(const Extract& extract, Layout& layout) {
    for (const std::vector<OsmObject>* objects : {&extract.ways, &extract.relations}) {
        for (const OsmObject& object : *objects) {
            const bool used = !object.tags.first_of({"highway", "building", "barrier", "waterway"}).empty();
            if (const int count = used ? count_unreadable_values(object.tags) : 0; count > 0)
                layout.skipped["length, speed limit, lanes or oneway that cannot be read"] += count;
        }
    }
}

}  // namespace

Result<Layout> import_osm(const std::string& path, const std::optional<GeoBox>& box) {
    const Result<Extract> extract = read_extract(path, box);
    if (!extract) return extract.error();
    const Result<Site> site = choose_site(*extract, box);
    if (!site) return site.error();

    const GeoPoint origin = site->plane.origin();
    Layout layout{.bounds = site->bounds.grown(edge_margin), .infer = true};
    layout.facts = {.drive_on = choose_driving_side(*site),
                    .credit = Text<128>::of("© OpenStreetMap contributors, ODbL 1.0, openstreetmap.org/copyright"),
                    .on_earth = true,
                    .latitude = static_cast<int32_t>(std::lround(origin.latitude * 1e7)),
                    .longitude = static_cast<int32_t>(std::lround(origin.longitude * 1e7))};
    layout.skipped["object marked as deleted"] = extract->deleted;
    const PlacedWays ways = import_ways(*site, layout);
    import_restrictions(*site, ways, layout);
    import_signs(*site, ways, layout);
    import_nodes(*site, ways.levels, layout);
    import_areas(*site, layout);
    clear_medians(ways, layout);
    import_barriers(*site, layout);
    import_bus_lines(*site, layout);
    count_unreadable_tags(*extract, layout);
    if (layout.streets.empty()) return Error{"it has no streets that are open to cars"};
    return layout;
}

}  // namespace borough::bake
