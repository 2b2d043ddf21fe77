// Relations that forbid a turn, or all turns but one.

#include <set>

#include "content/bake/osm/access.hpp"
#include "content/bake/osm/values.hpp"
#include "content/bake/osm/ways.hpp"

namespace borough::bake {
namespace {

constexpr std::string_view unclear_restriction = "turn restriction that is unclear or not for these cars";

bool names_cars(std::string_view mode) { return std::ranges::count(car_modes, mode) > 0; }

// Such as no_left_turn. Empty if it holds only at times.
std::string_view lasting_restriction(const Tags& tags) {
    if (!tags.first_of({"day_on", "hour_on", "date_on", "time"}).empty()) return {};
    const std::vector<std::string_view> parts = list_items(tag_for_cars(tags, "restriction", ":conditional"), '@');
    const bool always = parts.size() == 2 && is_one_of(parts[1], {"24/7", "(24/7)", "00:00-24:00", "(00:00-24:00)"});
    return always ? parts[0] : tag_for_cars(tags, "restriction");
}

// Whether a change of direction, positive to the left, is the turn that a restriction names.
bool is_named_turn(std::string_view kind, double angle) {
    if (kind.ends_with("_straight_on")) return std::abs(angle) < 50 * degree;
    if (kind.ends_with("_u_turn")) return std::abs(angle) > 130 * degree;
    const double toward = kind.ends_with("_left_turn") ? angle : -angle;
    return kind.ends_with("_turn") && toward > 15 * degree && toward < 165 * degree;
}

// What lies between `from` and `to`: a node, or streets end to end.
struct ViaRoute {
    OsmId first = 0;
    OsmId last = 0;
    std::vector<uint32_t> streets;
};

class RestrictionReader {
public:
    RestrictionReader(const PlacedWays& ways, Layout& layout) : ways_(ways), layout_(layout) {
        for (const auto& [key, at] : ways.ends) ends_of_ways_.emplace(key.second, at);
    }

    // Returns why it is left out, if it is.
    std::string_view read(const OsmObject& relation) {
        const Tags& tags = relation.tags;
        const std::vector<std::string_view> type = list_items(tags["type"], ':');
        if ((type.size() > 1 && !names_cars(type[1])) || std::ranges::any_of(list_items(tags["except"]), names_cars))
            return unclear_restriction;
        const std::string_view kind = lasting_restriction(tags);
        const bool timed = kind.empty() && !(tag_for_cars(tags, "restriction").empty() &&
                                             tag_for_cars(tags, "restriction", ":conditional").empty());
        // Cars never turn on red.
        if (timed || kind.ends_with("_on_red")) return "turn restriction that holds only at times, or on red";
        if (!kind.starts_with("no_") && !kind.starts_with("only_")) return unclear_restriction;

        const std::set<OsmId> from = members(relation, "from", OsmKind::way);
        const std::set<OsmId> to = members(relation, "to", OsmKind::way);
        const std::multimap<OsmId, StreetEnd> via = via_ends(relation);
        if (from.size() * to.size() > max_restriction_turns || via.size() > 2 * max_via_streets)
            return "turn restriction with too many members";
        if (kind.starts_with("only_") && to.size() > 1) return unclear_restriction;

        const size_t before = layout_.turn_rules.size();
        const std::vector<ViaRoute> routes = via_routes(relation, via);
        for (const OsmId first : from) {
            for (const OsmId last : to) add_rules(kind, first, routes, last);
        }
        return layout_.turn_rules.size() > before ? "" : unclear_restriction;
    }

private:
    static std::set<OsmId> members(const OsmObject& relation, std::string_view role, OsmKind kind) {
        std::set<OsmId> ids;
        for (const OsmMember& member : relation.members) {
            if (member.role == role && member.kind == kind) ids.insert(member.id);
        }
        return ids;
    }

    OsmId node_of(StreetEnd at) const { return ways_.pieces[at.street].node_at(at.end); }

    // By node. It stops just past the limit.
    std::multimap<OsmId, StreetEnd> via_ends(const OsmObject& relation) const {
        std::multimap<OsmId, StreetEnd> ends;
        for (const OsmId way : members(relation, "via", OsmKind::way)) {
            if (!ends_of_ways_.contains(way)) return {};
            for (auto [at, end] = ends_of_ways_.equal_range(way); at != end && ends.size() <= 2 * max_via_streets; ++at)
                ends.emplace(node_of(at->second), at->second);
        }
        return ends;
    }

    // Ways may be listed in any order, so they are followed from each end of their chain.
    std::vector<ViaRoute> via_routes(const OsmObject& relation, const std::multimap<OsmId, StreetEnd>& via) const {
        const std::set<OsmId> nodes = members(relation, "via", OsmKind::node);
        if (members(relation, "via", OsmKind::way).empty() && nodes.size() == 1)
            return {{*nodes.begin(), *nodes.begin()}};
        std::vector<ViaRoute> routes;
        for (const auto& [start, first] : via) {
            if (via.count(start) != 1) continue;
            ViaRoute route{start, start};
            for (StreetEnd at = first; cars_leave(layout_, at);) {
                const StreetEnd far{at.street, 1 - at.end};
                route.streets.push_back(at.street);
                route.last = node_of(far);
                if (via.count(route.last) != 2) break;
                const auto next = via.lower_bound(route.last);
                at = (next->second == far ? std::next(next) : next)->second;
                if (2 * route.streets.size() > via.size()) break;
            }
            if (2 * route.streets.size() == via.size()) routes.push_back(route);
        }
        return routes;
    }

    std::vector<StreetEnd> ends_at(OsmId node, OsmId way, bool (*usable)(const Layout&, StreetEnd)) const {
        constexpr size_t most = 4;  // a way that passes a node more often tells nothing
        std::vector<StreetEnd> ends;
        for (auto [at, end] = ways_.ends.equal_range({node, way}); at != end && ends.size() < most; ++at) {
            if (usable(layout_, at->second)) ends.push_back(at->second);
        }
        return ends;
    }

    void add_rules(std::string_view kind, OsmId from, const std::vector<ViaRoute>& routes, OsmId to) {
        std::vector<TurnRule> possible;
        std::vector<TurnRule> named;
        for (const ViaRoute& route : routes) {
            for (const StreetEnd in : ends_at(route.first, from, cars_arrive)) {
                for (const StreetEnd out : ends_at(route.last, to, cars_leave)) {
                    const Line& points = layout_.streets[in.street].points;
                    possible.push_back({in.street, out.street, in.end == 0 ? points.front() : points.back(),
                                        kind.starts_with("only_"), route.streets});
                    if (is_named_turn(kind, angle_between(-direction_from(layout_, in), direction_from(layout_, out))))
                        named.push_back(possible.back());
                }
            }
        }
        // A way that runs on through the junction does not say which of its halves is meant, but the turn may.
        const auto all_share = [&](uint32_t TurnRule::*street) {
            return std::ranges::all_of(possible,
                                       [&](const TurnRule& rule) { return rule.*street == possible[0].*street; });
        };
        const bool all_meant = possible.size() == 1 || (kind == "no_entry" && all_share(&TurnRule::to)) ||
                               (kind == "no_exit" && all_share(&TurnRule::from));
        if (all_meant) layout_.turn_rules.insert(layout_.turn_rules.end(), possible.begin(), possible.end());
        if (!all_meant && named.size() == 1) layout_.turn_rules.push_back(named[0]);
    }

    const PlacedWays& ways_;
    Layout& layout_;
    std::multimap<OsmId, StreetEnd> ends_of_ways_;
};

}  // namespace

void import_restrictions(const Site& site, const PlacedWays& ways, Layout& layout) {
    RestrictionReader reader(ways, layout);
    for (const OsmObject& relation : site.extract.relations) {
        if (!relation.tags["type"].starts_with("restriction")) continue;
        if (const std::string_view reason = reader.read(relation); !reason.empty())
            ++layout.skipped[std::string(reason)];
    }
}

}  // namespace borough::bake
