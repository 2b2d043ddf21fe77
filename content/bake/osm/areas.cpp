#include <set>

#include "content/bake/osm/import.hpp"
#include "content/bake/osm/tagging.hpp"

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

// The share of the town's streets on the ground that lie in the shape, by a sample of them.
double share_of_streets_in(const Shape& shape, const Layout& layout) {
    const Bounds bounds = bounds_of(shape);
    double inside = 0;
    double all = 0;
    for (size_t i = 0; i < layout.streets.size(); i += 1 + layout.streets.size() / 1000) {
        const Street& street = layout.streets[i];
        if (street.level != 0) continue;
        const Polyline course(street.points);
        const Vec middle = course.at(course.length() / 2);
        all += course.length();
        inside += bounds.contains(middle) && contains(shape, middle) ? course.length() : 0;
    }
    return inside / std::max(all, 1.0);
}

// The water is on the side of its shores where the town is not. Nothing if the town is on both.
Shape water_within(const Site& site, const std::vector<Line>& shores, const Layout& layout) {
    constexpr double most_flooded = 0.01;
    Shape one_side = closed_at_edge(shores, site.bounds);
    const double flooded = share_of_streets_in(one_side, layout);
    if (flooded < most_flooded) return one_side;
    return flooded > 1 - most_flooded ? without({site.bounds.ring()}, one_side) : Shape{};
}

// From what the file has of an outline.
Shape cut_area(const Site& site, const std::vector<NodeList>& outline, Cover cover, const Layout& layout) {
    std::vector<Line> lines;
    for (const NodeList& nodes : outline) {
        if (cover != Cover::water) {
            for (const NodeList& run : site.runs(nodes)) lines.push_back(site.line(run));
        } else {
            for (const Line& line : site.lines(nodes)) lines.push_back(line);
        }
    }
    Shape shape = cover == Cover::water ? water_within(site, lines, layout) : closed_directly(lines);
    const auto is_sliver = [](const Line& ring) { return std::abs(signed_area(ring)) < length(ring) / 2; };
    return std::all_of(shape.begin(), shape.end(), is_sliver) ? Shape{} : shape;
}

Shape outlined_shape(const Site& site, const OsmObject& object, Cover cover, const Layout& layout) {
    std::vector<NodeList> parts;
    bool lacks_ways = false;
    if (object.nodes.size() > 1) parts.push_back(object.nodes);
    for (const OsmMember& member : object.members) {
        const OsmObject* way = member.kind == OsmKind::way ? site.extract.way(member.id) : nullptr;
        if (way != nullptr && way->nodes.size() > 1) parts.push_back(way->nodes);
        lacks_ways |= member.kind == OsmKind::way && way == nullptr;
    }
    // Roles are often wrong, so rings nest by size: each is cut from or added to the larger ones.
    const std::vector<NodeList> outline = joined_lists(parts, true);
    std::multimap<double, Line, std::greater<>> rings;
    for (const NodeList& nodes : outline) {
        if (const std::optional<Line> ring = ring_of(site, nodes)) rings.emplace(std::abs(signed_area(*ring)), *ring);
    }
    Shape shape;
    for (const auto& [area, ring] : rings) {
        const Shape next = shape_of(ring);
        shape = shape.empty() ? next : united(without(shape, next), without(next, shape));
    }
    // All that is left of a lake may be the ring round an island.
    return lacks_ways || rings.size() < outline.size() ? cut_area(site, outline, cover, layout) : shape;
}

void import_area(const Site& site, const OsmObject& object, const Tags& tags, Layer& dry, Layout& layout) {
    const bool is_ring = object.nodes.size() > 3 && object.nodes.front() == object.nodes.back() && tags["area"] != "no";
    const bool pier = is_built_into_water(tags) && (is_ring || object.kind == OsmKind::relation);
    const std::optional<Cover> cover = pier && !tags.says("building") ? Cover::square : cover_of(tags);
    if (is_open_car_park(tags)) {
        for (const Shape& piece :
             pieces(overlap(outlined_shape(site, object, Cover::square, layout), {site.bounds.ring()})))
            layout.car_parks.push_back({piece[0], 0, true});
    }
    if (!cover) return;
    if (!pier && is_out_of_reach(tags)) {
        ++layout.skipped["building or area above or below the ground"];
        return;
    }
    const Shape shape = outlined_shape(site, object, *cover, layout);
    if (shape.empty()) ++layout.skipped["building or area with too little of its outline in the map"];
    add_shape(site, shape, *cover, building_height(tags), layout);
    if (pier) dry.add(overlap(shape, {site.bounds.ring()}), 0);
}

// Older data has a multipolygon's tags on its ways, as well or instead. Those ways are added to `outlines`, as they
// are not areas of their own.
Tags multipolygon_tags(const Extract& extract, const OsmObject& relation, std::set<OsmId>& outlines) {
    std::array<std::vector<const OsmObject*>, 2> ways;
    auto& [outer, inner] = ways;
    for (const OsmMember& member : relation.members) {
        const OsmObject* way = member.kind == OsmKind::way ? extract.way(member.id) : nullptr;
        if (way != nullptr && cover_of(way->tags)) (member.role == "inner" ? inner : outer).push_back(way);
    }
    Tags tags = relation.tags;
    // A relation that is something else, such as a school, only borrows their outlines.
    const bool bare =
        tags.first_of({"amenity", "landuse", "leisure", "natural", "man_made", "place", "boundary"}).empty();
    const std::optional<Cover> cover =
        !cover_of(tags) && bare && !outer.empty() ? cover_of(outer[0]->tags) : cover_of(tags);
    std::erase_if(outer, [&](const OsmObject* way) { return cover_of(way->tags) != cover; });
    if (outer.empty()) return tags;
    tags.add(outer[0]->tags);
    for (const OsmObject* way : outer) outlines.insert(way->id);
    for (const OsmObject* way : inner) {
        if (way->tags.is_part_of(outer[0]->tags)) outlines.insert(way->id);
    }
    return tags;
}

// Where a coastline does not part the sea from the town, it is only a shore.
void import_sea(const Site& site, Layout& layout) {
    std::vector<NodeList> parts;
    for (const OsmObject& way : site.extract.ways) {
        if (way.tags["natural"] == "coastline" && way.nodes.size() > 1) parts.push_back(way.nodes);
    }
    std::vector<Line> shores;
    for (const NodeList& nodes : joined_lists(parts, false)) {
        for (const Line& line : site.lines(nodes)) shores.push_back(line);
    }
    const Shape sea = water_within(site, shores, layout);
    add_shape(site, sea, Cover::water, 0, layout);
    for (const Line& shore : sea.empty() ? shores : std::vector<Line>{}) layout.walls.push_back({shore, 0, 0, true});
}

}  // namespace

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

void import_areas(const Site& site, Layout& layout) {
    std::set<OsmId> outlines;
    std::vector<std::pair<const OsmObject*, Tags>> multipolygons;
    for (const OsmObject& relation : site.extract.relations) {
        if (relation.tags["type"] == "multipolygon")
            multipolygons.emplace_back(&relation, multipolygon_tags(site.extract, relation, outlines));
    }
    Layer dry;
    for (const OsmObject& way : site.extract.ways) {
        if (!outlines.contains(way.id)) import_area(site, way, way.tags, dry, layout);
    }
    for (const auto& [relation, tags] : multipolygons) import_area(site, *relation, tags, dry, layout);
    import_sea(site, layout);
    import_waterways(site, layout);
    import_piers(site, std::move(dry), layout);
}

}  // namespace borough::bake
