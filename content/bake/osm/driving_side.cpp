// What a file itself says of the driving side.

#include "content/bake/geometry/graphs.hpp"
#include "content/bake/osm/import.hpp"
#include "content/bake/osm/values.hpp"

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

std::optional<Side> clear_winner(SideVotes& votes, double least) {
    const auto [less, more] = std::minmax(votes[Side::left], votes[Side::right]);
    if (more < least || more < 3 * less) return std::nullopt;
    return votes[Side::left] > votes[Side::right] ? Side::left : Side::right;
}

// The tag marks exceptions to a country's rule, so it takes most of the streets to speak for the map.
std::optional<Side> side_tagged_on_streets(const Site& site) {
    SideVotes votes;
    double streets = 0;
    for (const OsmObject& way : site.extract.ways) {
        if (!way.tags.says("highway")) continue;
        const std::string_view side = way.tags["driving_side"];
        if (is_one_of(side, {"left", "right"})) ++votes[side == "left" ? Side::left : Side::right];
        ++streets;
    }
    return clear_winner(votes, std::max(streets / 2, 1.0));
}

// The code in an address, or in a limit such as ZM:urban. Empty if there is none.
std::string country_of(const Tags& tags) {
    std::string_view code = tags.first_of({"addr:country", "is_in:country_code"});
    for (const std::string_view key :
         {"maxspeed", "maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic"}) {
        if (code.empty() && tags[key].find(':') == 2) code = tags[key].substr(0, 2);
    }
    return code.size() == 2 ? as_keyword(code) : "";
}

std::optional<Side> side_of_named_countries(const Site& site) {
    const std::vector<std::string_view> keep_left = list_items(
        "ag ai au bb bd bm bn bs bt bw cc ck cx cy dm fj fk gb gd gg gy hk id ie im in je jm jp ke ki kn ky lc lk ls "
        "mo "
        "ms mt mu mv mw my mz na nf np nr nu nz pg pk pn sb sc sg sh sr sz tc th tk tl to tt tv tz ug uk vc vg vi ws "
        "za "
        "zm zw",
        ' ');
    SideVotes votes;
    for (const std::vector<OsmObject>* objects : {&site.extract.tagged_nodes, &site.extract.ways}) {
        for (const OsmObject& object : *objects) {
            const std::string country = country_of(object.tags);
            const GeoPoint* place = site.extract.place_of(object.nodes.empty() ? object.id : object.nodes[0]);
            if (!country.empty() && place != nullptr && site.bounds.contains(site.plane.place(*place)))
                ++votes[std::ranges::count(keep_left, country) > 0 ? Side::left : Side::right];
        }
    }
    return clear_winner(votes, 1);
}

}  // namespace

std::optional<Side> side_shown_by_streets(const Site& site) {
    SideVotes votes;
    count_roundabouts(site, votes);
    count_dual_carriageways(site, votes);
    return clear_winner(votes, least_evidence);
}

Side choose_driving_side(const Site& site) {
    const GeoPoint origin = site.plane.origin();
    std::optional<Side> side = side_tagged_on_streets(site);
    if (!side && driving_side_is_doubtful(origin)) side = side_shown_by_streets(site);
    if (!side && driving_side_is_doubtful(origin)) side = side_of_named_countries(site);
    return side.value_or(driving_side(origin));
}

}  // namespace borough::bake
