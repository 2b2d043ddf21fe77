// What the streets themselves say of the driving side.

#include "content/bake/geometry/graphs.hpp"
#include "content/bake/osm/import.hpp"

namespace borough::bake {
namespace {

constexpr double widest_median = 30;
constexpr double least_evidence = 60;  // metres of street

// Metres of street that speak for each side.
using SideVotes = std::map<Side, double>;

// Traffic on the right goes round anticlockwise.
void count_roundabouts(const Site& site, SideVotes& votes) {
    for (const OsmObject& way : site.extract.ways) {
        if (way.tags["junction"] != "roundabout" || !way.tags.says("highway") || way.tags["oneway"] == "-1") continue;
        for (const Line& line : site.lines(way.nodes)) {
            if (line.size() > 2) votes[signed_area(line) > 0 ? Side::right : Side::left] += length(line);
        }
    }
}

// Traffic on the right has the other half of a dual carriageway on its left.
void count_dual_carriageways(const Site& site, SideVotes& votes) {
    std::vector<std::pair<std::string_view, Line>> halves;
    Segments segments;
    for (const OsmObject& way : site.extract.ways) {
        const std::string_view name = way.tags.first_of({"name", "ref"});
        const bool is_main = is_one_of(way.tags["highway"], {"motorway", "trunk", "primary", "secondary", "tertiary"});
        if (!is_main || name.empty() || way.tags["oneway"] != "yes" || way.tags.says("junction")) continue;
        for (const Line& line : site.lines(way.nodes)) {
            segments.add(line, 0, count_of(halves));
            halves.emplace_back(name, line);
        }
    }
    for (const auto& [name, line] : halves) {
        for (size_t i = 1; i < line.size(); ++i) {
            const Vec middle = mix(line[i - 1], line[i], 0.5);
            const Vec ahead = unit(line[i] - line[i - 1]);
            for (const Segment& other : segments.near(Bounds::around(middle, widest_median), 0)) {
                const Vec gap = nearest_on_segment(middle, other.from, other.to) - middle;
                if (halves[other.owner].first != name || dot(ahead, unit(other.to - other.from)) > -0.9 ||
                    length(gap) > widest_median || std::abs(dot(gap, ahead)) > length(gap) / 2)
                    continue;
                votes[cross(ahead, gap) > 0 ? Side::right : Side::left] += distance(line[i - 1], line[i]);
                break;
            }
        }
    }
}

}  // namespace

std::optional<Side> side_shown_by_streets(const Site& site) {
    SideVotes votes;
    count_roundabouts(site, votes);
    count_dual_carriageways(site, votes);
    const auto [less, more] = std::minmax(votes[Side::left], votes[Side::right]);
    if (more < least_evidence || more < 3 * less) return std::nullopt;
    return votes[Side::left] > votes[Side::right] ? Side::left : Side::right;
}

}  // namespace borough::bake
