#include "content/bake/geometry/graphs.hpp"
#include "content/bake/osm/import.hpp"
#include "content/bake/osm/tagging.hpp"

#include <set>

namespace borough::bake {
namespace {

// Part of a way, from one meeting of streets to the next.
struct WayPiece {
    OsmId way = 0;
    Highway highway;
    std::vector<OsmId> nodes;
};

std::vector<WayPiece> list_way_pieces(const Site& site, Layout& layout) {
    std::vector<WayPiece> whole;
    std::unordered_map<OsmId, int> uses;
    for (const OsmObject& way : site.extract.ways) {
        if (!way.tags.says("highway") || cover_of(way.tags) == Cover::square) continue;
        Highway highway = read_highway(way.tags);
        if (highway.street) highway.street->way = way.id;
        const auto missing = [&](OsmId node) { return site.extract.place_of(node) == nullptr; };
        if (!highway.street && !highway.footpath) {
            ++layout.skipped[std::string(highway.left_out)];
            continue;
        }
        if (std::any_of(way.nodes.begin(), way.nodes.end(), missing))
            ++layout.skipped["part of a way whose nodes are missing"];
        if (site.lines(way.nodes).empty() && !site.runs(way.nodes).empty())
            ++layout.skipped["way beyond the map's edge"];
        for (std::vector<OsmId>& run : site.runs(way.nodes)) {
            if (highway.reversed) std::reverse(run.begin(), run.end());
            for (const OsmId node : run) uses[node] += highway.street ? 1 : 0;
            whole.push_back({way.id, highway, std::move(run)});
        }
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

// A street with a bollard or a gate in it is for people. So is a service road that leads nowhere, as a turning
// loop would not fit in the yard at its end.
void close_to_cars(const Extract& extract, std::vector<WayPiece>& pieces) {
    std::set<OsmId> barriers;
    for (const OsmObject& node : extract.tagged_nodes) {
        if (stops_cars(node.tags)) barriers.insert(node.id);
    }
    std::map<OsmId, std::vector<WayPiece*>> meeting;
    for (WayPiece& piece : pieces) {
        if (!piece.highway.street) continue;
        for (const OsmId end : {piece.nodes.front(), piece.nodes.back()}) meeting[end].push_back(&piece);
    }
    std::vector<OsmId> suspects;
    const auto close = [&](WayPiece& piece) {
        piece.highway.street.reset();
        for (const OsmId end : {piece.nodes.front(), piece.nodes.back()}) {
            std::erase(meeting[end], &piece);
            suspects.push_back(end);
        }
    };
    for (WayPiece& piece : pieces) {
        const auto bars = [&](OsmId node) { return barriers.contains(node) && meeting[node].size() < 3; };
        if (piece.highway.street && piece.highway.street->rank <= Rank::local &&
            std::any_of(piece.nodes.begin(), piece.nodes.end(), bars))
            close(piece);
    }
    // A map of nothing but service roads keeps them.
    const auto is_public = [](const WayPiece& piece) {
        return piece.highway.street && piece.highway.street->rank > Rank::service;
    };
    if (std::none_of(pieces.begin(), pieces.end(), is_public)) return;
    for (const auto& [node, ends] : meeting) suspects.push_back(node);
    while (!suspects.empty()) {
        const std::vector<WayPiece*>& ends = meeting[suspects.back()];
        suspects.pop_back();
        if (ends.size() == 1 && !is_public(*ends[0])) close(*ends[0]);
    }
}

using StreetsOfWays = std::multimap<OsmId, uint32_t>;

bool add_turn_rule(const Site& site, const OsmObject& relation, const StreetsOfWays& streets, Layout& layout) {
    const std::string_view kind = relation.tags.first_of({"restriction:motorcar", "restriction"});
    const auto member = [&](std::string_view role) {
        return std::find_if(relation.members.begin(), relation.members.end(),
                            [&](const OsmMember& m) { return m.role == role; });
    };
    const auto none = relation.members.end();
    const auto via = member("via");
    if (member("from") == none || member("to") == none || via == none) return false;
    if ((!kind.starts_with("no_") && !kind.starts_with("only_")) ||
        relation.tags["except"].find("motorcar") != std::string_view::npos)
        return false;
    std::vector<OsmId> via_nodes;
    for (auto part = via; part != none; ++part) {
        const OsmObject* way = part->kind == OsmKind::way ? site.extract.way(part->id) : nullptr;
        if (part->role == "via" && part->kind == OsmKind::node) via_nodes.push_back(part->id);
        if (part->role == "via" && way != nullptr && !way->nodes.empty())
            via_nodes.insert(via_nodes.end(), {way->nodes.front(), way->nodes.back()});
    }
    // Each piece of the way that ends at the junction, and where.
    const auto ends_of = [&](OsmId way) {
        std::vector<std::pair<uint32_t, Vec>> ends;
        for (auto [street, last] = streets.equal_range(way); street != last; ++street) {
            const Line& points = layout.streets[street->second].points;
            for (const OsmId node : via_nodes) {
                const GeoPoint* place = site.extract.place_of(node);
                if (place == nullptr) continue;
                if (const Vec at = site.plane.place(*place); at == points.front() || at == points.back())
                    ends.emplace_back(street->second, at);
            }
        }
        return ends;
    };
    const auto from = ends_of(member("from")->id);
    const auto to = ends_of(member("to")->id);
    // A way that runs on through the junction does not say which of its halves is meant.
    if (from.size() != 1 || to.size() != 1) return false;
    layout.turn_rules.push_back({from[0].first, to[0].first, from[0].second, kind.starts_with("only_")});
    return true;
}

}  // namespace

std::map<OsmId, Level> import_ways(const Site& site, Layout& layout) {
    std::vector<WayPiece> pieces = list_way_pieces(site, layout);
    close_to_cars(site.extract, pieces);
    StreetsOfWays streets;
    std::map<OsmId, Level> levels;
    for (const WayPiece& piece : pieces) {
        const Highway& way = piece.highway;
        if (!way.street && !way.footpath) {
            ++layout.skipped["way that is closed to cars and people"];
            continue;
        }
        for (const Line& line : site.lines(piece.nodes)) {
            if (way.street) streets.emplace(piece.way, count_of(layout.streets));
            (way.street ? layout.streets.emplace_back(*way.street).points
                        : layout.footpaths.emplace_back(*way.footpath).points) = line;
        }
        const Level level = way.street ? way.street->level : way.footpath->level;
        for (size_t i = 1; level != 0 && i + 1 < piece.nodes.size(); ++i) levels[piece.nodes[i]] = level;
    }
    for (const OsmObject& relation : site.extract.relations) {
        if (relation.tags["type"] == "restriction" && !add_turn_rule(site, relation, streets, layout))
            ++layout.skipped["turn restriction that is unclear or not for these cars"];
    }
    return levels;
}

}  // namespace borough::bake
