#include "content/bake/geometry/graphs.hpp"
#include "content/bake/osm/import.hpp"
#include "content/bake/osm/tagging.hpp"

namespace borough::bake {
namespace {

constexpr double longest_step = 8000;  // between two nodes of a way; a longer one leads to a stray
constexpr double district_size = 1000;
constexpr double stray_share = 0.05;  // of all streets
constexpr double stray_length = 500;  // or this much, on a small map
constexpr double weighing_step = 25;
constexpr double site_margin = 60;

std::vector<std::vector<OsmId>> street_nodes(const Extract& extract) {
    std::vector<std::vector<OsmId>> streets;
    for (const OsmObject& way : extract.ways) {
        if (way.tags.says("highway") && read_highway(way.tags).street) streets.push_back(way.nodes);
    }
    return streets;
}

std::optional<GeoPoint> middle_node(const Extract& extract, const std::vector<std::vector<OsmId>>& streets) {
    std::vector<GeoPoint> places;
    for (const std::vector<OsmId>& street : streets) {
        for (const OsmId node : street) {
            if (const GeoPoint* place = extract.place_of(node)) places.push_back(*place);
        }
    }
    if (places.empty()) return std::nullopt;
    std::stable_sort(places.begin(), places.end(), [](GeoPoint a, GeoPoint b) { return a.latitude < b.latitude; });
    return places[places.size() / 2];
}

// Streets within a kilometre or two of each other are one town.
Bounds town_bounds(const Site& site, const std::vector<std::vector<OsmId>>& streets) {
    std::map<std::pair<int, int>, uint32_t> districts;
    std::vector<Bounds> extents;
    std::vector<double> weights;
    for (const std::vector<OsmId>& street : streets) {
        for (const Line& line : site.lines(street)) {
            for (const Vec p : Polyline(line).samples(weighing_step)) {
                const std::pair key{static_cast<int>(std::floor(p.x / district_size)),
                                    static_cast<int>(std::floor(p.y / district_size))};
                const uint32_t district = districts.emplace(key, count_of(districts)).first->second;
                extents.resize(districts.size());
                weights.resize(districts.size());
                extents[district].add(p);
                ++weights[district];
            }
        }
    }
    Groups towns(districts.size());
    for (const auto& [key, district] : districts) {
        for (const auto& [dx, dy] : {std::pair{1, -1}, {1, 0}, {1, 1}, {0, 1}}) {
            if (const auto other = districts.find({key.first + dx, key.second + dy}); other != districts.end())
                towns.join(district, other->second);
        }
    }
    const Ranking ranking = rank_groups(towns.all(), weights);
    // The smallest towns are strays, as long as all of them together are few.
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double spare = std::max(stray_share * total, std::min(stray_length / weighing_step, total / 4));
    size_t kept = ranking.weight.size();
    for (double dropped = 0; kept > 1 && dropped + ranking.weight[kept - 1] < spare;) dropped += ranking.weight[--kept];
    Bounds bounds;
    for (size_t i = 0; i < extents.size(); ++i) {
        if (ranking.rank[i] < kept) bounds.add(extents[i].low).add(extents[i].high);
    }
    return bounds;
}

Bounds box_bounds(const TangentPlane& plane, const std::optional<GeoBox>& box) {
    if (!box || box->north - box->south > 10 || std::fmod(box->east - box->west + 720, 360) > 10 ||
        box->east - box->west == 360)
        return Bounds::around({}, 1e7);
    Bounds bounds;
    for (const Vec corner : Bounds{{box->west, box->south}, {box->east, box->north}}.ring())
        bounds.add(plane.place({corner.x, corner.y}));
    return bounds;
}

}  // namespace

std::vector<std::vector<OsmId>> Site::runs(const std::vector<OsmId>& nodes) const {
    std::vector<std::vector<OsmId>> found;
    std::optional<Vec> last;
    for (const OsmId node : nodes) {
        const GeoPoint* place = extract.place_of(node);
        const std::optional<Vec> at = place != nullptr ? std::optional(plane.place(*place)) : std::nullopt;
        if (at && (!last || distance(*last, *at) > longest_step)) found.emplace_back();
        if (at && (found.back().empty() || found.back().back() != node)) found.back().push_back(node);
        last = at;
    }
    std::erase_if(found, [](const std::vector<OsmId>& run) { return run.size() < 2; });
    return found;
}

Line Site::line(const std::vector<OsmId>& run) const {
    Line points;
    for (const OsmId node : run) points.push_back(plane.place(*extract.place_of(node)));
    return points;
}

std::vector<Line> Site::lines(const std::vector<OsmId>& nodes) const {
    std::vector<Line> parts;
    for (const std::vector<OsmId>& run : runs(nodes)) {
        for (Line& part : clipped(line(run), bounds)) parts.push_back(std::move(part));
    }
    return parts;
}

Result<Site> choose_site(const Extract& extract, const std::optional<GeoBox>& box) {
    const Error no_streets{box ? "it has no streets in the box given by --bbox W,S,E,N" : "it has no streets"};
    const std::vector<std::vector<OsmId>> streets = street_nodes(extract);
    const std::optional<GeoPoint> middle = middle_node(extract, streets);
    if (!middle) return streets.empty() || box ? no_streets : Error{"it has no streets, as it lacks their nodes"};
    const TangentPlane trial(*middle);
    const Bounds first = town_bounds({extract, trial, box_bounds(trial, box)}, streets);
    if (first.empty()) return no_streets;
    const double across = std::max(first.high.x - first.low.x, first.high.y - first.low.y);
    if (across > 2 * (max_coordinate - 2 * site_margin)) {
        return Error{"it is " + std::to_string(std::lround(std::ceil(across / 1000))) +
                     " km across, and a map must be under 32 km; " + std::string(how_to_cut)};
    }
    const TangentPlane plane(trial.roughly_at(mix(first.low, first.high, 0.5)));
    const Bounds limit = box_bounds(plane, box);
    const Bounds town = town_bounds({extract, plane, limit}, streets).grown(site_margin);
    return Site{extract, plane,
                Bounds::of(cropped(cropped(town.ring(), limit), Bounds::around({}, max_coordinate - 1))),
                box.has_value()};
}

}  // namespace borough::bake
