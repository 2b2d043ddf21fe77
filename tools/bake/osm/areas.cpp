#include "tools/bake/osm/import.hpp"
#include "tools/bake/osm/tagging.hpp"

namespace borough::bake {
namespace {

using NodeList = std::vector<OsmId>;

// Joins lists that share an end, as far as they go.
std::vector<NodeList> joined_lists(const std::vector<NodeList>& parts, bool may_reverse) {
    std::multimap<OsmId, size_t> by_end;
    for (size_t i = 0; i < parts.size(); ++i) {
        for (const OsmId end : {parts[i].front(), parts[i].back()}) by_end.emplace(end, i);
    }
    std::vector<bool> used(parts.size());
    const auto extend = [&](NodeList& list, bool backward) {
        for (auto [next, last] = by_end.equal_range(list.back()); next != last && list.front() != list.back(); ++next) {
            NodeList part = parts[next->second];
            const bool flipped = part.front() != list.back();
            if (used[next->second] || (!may_reverse && flipped != backward)) continue;
            if (flipped) std::reverse(part.begin(), part.end());
            used[next->second] = true;
            list.insert(list.end(), part.begin() + 1, part.end());
            return true;
        }
        return false;
    };
    std::vector<NodeList> lists;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (used[i]) continue;
        used[i] = true;
        NodeList& list = lists.emplace_back(parts[i]);
        for (const bool backward : {false, true}) {
            while (extend(list, backward)) continue;
            std::reverse(list.begin(), list.end());
        }
    }
    return lists;
}

// Nothing unless it closes and all of its nodes are in the file.
std::optional<Line> ring_of(const Site& site, const NodeList& nodes) {
    const std::vector<NodeList> runs = site.runs(nodes);
    if (runs.size() != 1 || runs[0].size() < 4 || runs[0].front() != runs[0].back()) return std::nullopt;
    Line ring = site.line(runs[0]);
    ring.pop_back();
    return ring;
}

void add_shape(const Site& site, const Shape& shape, Cover cover, double height, Layout& layout) {
    const Bounds bounds = bounds_of(shape);
    const bool within = site.bounds.contains(bounds.low) && site.bounds.contains(bounds.high);
    for (const Shape& piece : pieces(within ? shape : overlap(shape, {site.bounds.ring()}))) {
        const std::vector<Line> holes(piece.begin() + 1, piece.end());
        if (cover == Cover::building) {
            layout.buildings.push_back({piece[0], height, 0, holes, true});
        } else {
            layout.areas.push_back({piece[0], cover, 0, holes});
        }
    }
}

void import_area(const Site& site, const OsmObject& object, Layout& layout) {
    const std::optional<Cover> cover = cover_of(object.tags);
    if (!cover) return;
    std::vector<NodeList> parts;
    if (object.nodes.size() > 1) parts.push_back(object.nodes);
    for (const OsmMember& member : object.members) {
        const OsmObject* way = member.kind == OsmKind::way ? site.extract.way(member.id) : nullptr;
        if (way != nullptr && way->nodes.size() > 1) parts.push_back(way->nodes);
    }
    if (is_out_of_reach(object.tags)) {
        ++layout.skipped["building or area above or below the ground"];
        return;
    }
    // Roles are often wrong, so rings nest by size: each is cut from or added to the larger ones.
    std::multimap<double, Line, std::greater<>> rings;
    bool whole = !parts.empty();
    for (const NodeList& nodes : joined_lists(parts, true)) {
        const std::optional<Line> ring = ring_of(site, nodes);
        if (ring) rings.emplace(std::abs(signed_area(*ring)), *ring);
        whole &= ring.has_value();
    }
    if (!whole) {
        ++layout.skipped["building or area whose outline is not whole"];
        return;
    }
    Shape shape;
    for (const auto& [area, ring] : rings) {
        const Shape next = shape_of(ring);
        shape = shape.empty() ? next : united(without(shape, next), without(next, shape));
    }
    add_shape(site, shape, *cover, building_height(object.tags), layout);
}

// A coastline has the sea on its right. Where it parts the map, that side is water; otherwise it is only a shore.
void import_sea(const Site& site, Layout& layout) {
    std::vector<NodeList> parts;
    for (const OsmObject& way : site.extract.ways) {
        if (way.tags["natural"] == "coastline" && way.nodes.size() > 1) parts.push_back(way.nodes);
    }
    std::vector<Line> shores;
    Shape cuts;
    for (const NodeList& nodes : joined_lists(parts, false)) {
        for (const Line& line : site.lines(nodes)) {
            append(cuts, stroked(shores.emplace_back(line), 0.05, Corners::sharp));
            layout.walls.push_back({line, 0, 0, true});
        }
    }
    if (shores.empty()) return;
    for (const Shape& piece : pieces(without({site.bounds.ring()}, cuts))) {
        std::array<double, 2> borders{};  // on the right of a shore, and on the left
        const Bounds bounds = bounds_of(piece);
        for (const Line& shore : shores) {
            for (size_t i = 1; i < shore.size(); ++i) {
                for (const int left : {0, 1}) {
                    const Vec probe = mix(shore[i - 1], shore[i], 0.5) +
                                      left_of(unit(shore[i] - shore[i - 1])) * (left == 1 ? 0.2 : -0.2);
                    if (bounds.contains(probe) && contains(piece, probe))
                        borders[left] += distance(shore[i - 1], shore[i]);
                }
            }
        }
        if (borders[0] > 20 * borders[1]) add_shape(site, piece, Cover::water, 0, layout);
    }
}

}  // namespace

void import_areas(const Site& site, Layout& layout) {
    for (const OsmObject& way : site.extract.ways) import_area(site, way, layout);
    for (const OsmObject& relation : site.extract.relations) {
        if (relation.tags["type"] == "multipolygon") import_area(site, relation, layout);
    }
    import_sea(site, layout);
}

}  // namespace borough::bake
