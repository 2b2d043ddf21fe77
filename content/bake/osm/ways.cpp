#include "content/bake/osm/ways.hpp"

#include "content/bake/osm/access.hpp"

namespace borough::bake {
namespace {

void leave_out(std::string_view reason, OsmId way, const Line& line, Layout& layout) {
    layout.left_out.push_back({std::string(reason), way, line});
}

void report_absent_parts(const Site& site, const OsmObject& way, Layout& layout) {
    const std::vector<std::vector<OsmId>> runs = site.runs(way.nodes);
    const auto missing = [&](OsmId node) { return site.extract.place_of(node) == nullptr; };
    if (std::ranges::any_of(way.nodes, missing)) {
        ++layout.skipped["part of a way whose nodes are missing"];
    } else if (runs.size() != 1) {
        ++layout.skipped["way with under two nodes, or a step of over 8 km"];
    }
    constexpr std::string_view beyond = "way beyond the map's edge";
    if (!runs.empty() && site.lines(way.nodes).empty()) ++layout.skipped[std::string(beyond)];
    for (const std::vector<OsmId>& run : runs) {
        const Line line = site.line(run);
        if (site.boxed || std::ranges::all_of(line, [&](Vec p) { return site.bounds.contains(p); })) continue;
        for (const Line& part : outside(line, {site.bounds.ring()})) leave_out(beyond, way.id, part, layout);
    }
}

// One for each stretch whose nodes are in the file.
std::vector<WayPiece> list_whole_ways(const Site& site, Layout& layout) {
    std::vector<WayPiece> whole;
    for (const OsmObject& way : site.extract.ways) {
        if (!way.tags.says("highway") || cover_of(way.tags) == Cover::square) continue;
        Highway highway = read_highway(way.tags, layout.facts.drive_on);
        if (highway.street) highway.street->way = way.id;
        if (highway.arrows_misfit) ++layout.skipped["turn:lanes that does not match the lanes"];
        report_absent_parts(site, way, layout);
        for (std::vector<OsmId>& run : site.runs(way.nodes)) {
            if (highway.reversed) std::reverse(run.begin(), run.end());
            whole.push_back({&way, highway, std::move(run)});
        }
    }
    return whole;
}

std::vector<WayPiece> cut_ways(const Site& site, const std::vector<WayPiece>& whole) {
    std::unordered_map<OsmId, int> uses;
    for (const WayPiece& way : whole) {
        for (const OsmId node : way.nodes) uses[node] += way.highway.street ? 1 : 0;
    }
    for (const OsmObject& node : site.extract.tagged_nodes) {
        if (blocking_of(node.tags) != Blocking::none) ++uses[node.id];
    }
    std::vector<WayPiece> pieces;
    for (const WayPiece& way : whole) {
        pieces.push_back({way.way, way.highway, {}});
        for (const OsmId& node : way.nodes) {
            pieces.back().nodes.push_back(node);
            if (way.highway.street && uses[node] > 1 && pieces.back().nodes.size() > 1 && &node != &way.nodes.back())
                pieces.push_back({way.way, way.highway, {node}});
        }
    }
    return pieces;
}

void place_footpath(const Site& site, OsmId way, const Highway& highway, const Line& course, Layout& layout) {
    for (const Line& line : clipped(course, site.bounds)) {
        if (highway.footpath) layout.footpaths.emplace_back(*highway.footpath).points = line;
        const std::string_view reason = highway.no_street.empty() ? highway.no_footpath : highway.no_street;
        if (!reason.empty()) leave_out(reason, way, line, layout);
        if (!highway.footpath) ++layout.skipped[std::string(highway.no_footpath)];
    }
}

// Returns what is left for cars. People go on to the barrier.
Line set_back(const Site& site, const WayPiece& piece, Layout& layout) {
    Line whole = site.line(piece.nodes);
    if (piece.setbacks[0] + piece.setbacks[1] == 0) return whole;
    const Polyline course(whole);
    const std::array cuts{piece.setbacks[0], course.length() - piece.setbacks[1]};
    for (const size_t end : {0U, 1U}) {
        if (piece.setbacks[end] > 0)
            place_footpath(site, piece.way->id, piece.highway, course.part(cuts[end], end == 0 ? 0 : course.length()),
                           layout);
    }
    return course.part(cuts[0], cuts[1]);
}

void place_street(const Site& site, const WayPiece& piece, PlacedWays& placed, Layout& layout) {
    for (const Line& line : clipped(set_back(site, piece, layout), site.bounds)) {
        const uint32_t index = count_of(layout.streets);
        Street& street = layout.streets.emplace_back(*piece.highway.street);
        street.points = line;
        placed.pieces.push_back(piece);
        for (const size_t end : {0U, 1U}) {
            const OsmId node = piece.node_at(end);
            const bool reaches = distance(site.line({node})[0], end == 0 ? line.front() : line.back()) < 0.01;
            if (reaches) placed.ends.emplace(std::pair(node, street.way), StreetEnd{index, end});
            // Arrows are for the junction that the way ends at, and not for those on the way.
            const OsmId last =
                (end == 0) != piece.highway.reversed ? piece.way->nodes.front() : piece.way->nodes.back();
            if (!reaches || node != last) (end == 0 ? street.arrows_backward : street.arrows_forward).clear();
        }
    }
}

}  // namespace

Vec direction_from(const Layout& layout, StreetEnd at) {
    constexpr double reach = 10;  // past any kink at the junction
    const Polyline course(layout.streets[at.street].points);
    const double step = std::min(reach, course.length() / 2);
    return unit(at.end == 0 ? course.at(step) - course.at(0)
                            : course.at(course.length() - step) - course.at(course.length()));
}

PlacedWays import_ways(const Site& site, Layout& layout) {
    std::vector<WayPiece> pieces = cut_ways(site, list_whole_ways(site, layout));
    close_to_cars(site, pieces);
    part_layers(site, pieces);
    PlacedWays placed;
    for (WayPiece& piece : pieces) {
        if (piece.highway.street) {
            place_street(site, piece, placed, layout);
        } else {
            place_footpath(site, piece.way->id, piece.highway, site.line(piece.nodes), layout);
        }
        const Level level = piece.highway.street || piece.highway.footpath ? piece.level() : Level{0};
        for (size_t i = 1; level != 0 && i + 1 < piece.nodes.size(); ++i) placed.levels[piece.nodes[i]] = level;
    }
    return placed;
}

}  // namespace borough::bake
