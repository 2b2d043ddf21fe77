// Water that is mapped as a line, and what is built out into water.

#include "content/bake/osm/access.hpp"
#include "content/bake/osm/import.hpp"
#include "content/bake/osm/tagging.hpp"
#include "content/bake/osm/values.hpp"

namespace borough::bake {
namespace {

constexpr double usual_pier_width = 3;

void add_pier_line(const Site& site, const OsmObject& way, Layer& dry, Layout& layout) {
    const double width = std::clamp(length_in_metres(way.tags["width"]).value_or(usual_pier_width), 2.0, 40.0);
    // With a `highway` tag it is a street or a path already.
    const bool walked = way.tags["man_made"] == "pier" && !way.tags.says("highway") && admits_people(way.tags);
    for (const Line& line : site.lines(way.nodes)) {
        dry.add(stroked(line, width / 2, Corners::sharp), 0);
        if (walked) layout.footpaths.push_back({line, width});
    }
}

}  // namespace

void import_waterways(const Site& site, Layout& layout) {
    Layer mapped;
    for (const Area& area : layout.areas) {
        if (area.kind == Cover::water) mapped.add(shape_of(area.points, area.holes), 0);
    }
    Shape channels;
    for (const OsmObject& way : site.extract.ways) {
        const std::optional<double> width = waterway_width(way.tags);
        if (!width || cover_of(way.tags) == Cover::water) continue;
        if (is_out_of_reach(way.tags) || way.tags.says("covered") || way.tags["intermittent"] == "yes") {
            ++layout.skipped["waterway that is covered, raised or often dry"];
            continue;
        }
        // Where its banks are mapped, they know better.
        for (const Line& line : site.lines(way.nodes)) {
            const Shape banks = mapped.gather(Bounds::of(line).grown(1), 0);
            for (const Line& part : banks.empty() ? std::vector<Line>{line} : outside(line, banks))
                append(channels, stroked(part, *width / 2));
        }
    }
    if (!channels.empty()) add_shape(site, tidied(united(channels), 0.1), Cover::water, 0, layout);
}

void import_piers(const Site& site, Layer dry, Layout& layout) {
    for (const OsmObject& way : site.extract.ways) {
        if (!is_built_into_water(way.tags) || way.nodes.empty()) continue;
        if (way.nodes.front() != way.nodes.back() || way.tags["area"] == "no") add_pier_line(site, way, dry, layout);
    }
    for (Area& area : std::exchange(layout.areas, {})) {
        const Shape piers = area.kind == Cover::water ? dry.gather(Bounds::of(area.points).grown(1), 0) : Shape{};
        if (piers.empty()) {
            layout.areas.push_back(std::move(area));
        } else {
            add_shape(site, without(shape_of(area.points, area.holes), piers), Cover::water, 0, layout);
        }
    }
}

}  // namespace borough::bake
