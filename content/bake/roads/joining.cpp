// From streets that merely touch to a graph of roads.

#include "content/bake/geometry/curves.hpp"
#include "content/bake/geometry/grid.hpp"
#include "content/bake/roads/restrictions.hpp"

namespace borough::bake {
namespace {

constexpr double touch_reach = 0.5;  // an end this near a street meets it
constexpr double longest_road = 800;

// Gives each street a point wherever another crosses or touches it.
std::vector<Line> lines_with_meeting_points(const std::vector<Street>& streets) {
    std::vector<Line> lines;
    std::vector<std::pair<uint32_t, uint32_t>> owners;  // the street, and the segment's place in it
    std::map<Spot, int> uses;
    Segments segments;
    for (uint32_t s = 0; s < streets.size(); ++s) {
        lines.push_back(Polyline(streets[s].points).points());
        for (const Vec p : lines[s]) ++uses[spot_of(p)];
        for (uint32_t i = 1; i < lines[s].size(); ++i) {
            segments.add(lines[s][i - 1], lines[s][i], 0, count_of(owners));
            owners.emplace_back(s, i - 1);
        }
    }
    std::vector<Line> extra(owners.size());
    for (uint32_t k = 0; k < owners.size(); ++k) {
        const auto [s, i] = owners[k];
        const Vec a = lines[s][i];
        const Vec b = lines[s][i + 1];
        for (const Segment& other : segments.near(Bounds::of(a, b).grown(touch_reach), 0)) {
            const uint32_t t = owners[other.owner].first;
            const bool same_level = streets[s].level == streets[t].level;
            if (const auto share = crossing_share(a, b, other.from, other.to); share && same_level && other.owner > k) {
                for (const uint32_t segment : {k, other.owner}) extra[segment].push_back(mix(a, b, *share));
            }
            for (const Vec end : {lines[t].front(), lines[t].back()}) {
                const bool loose = t != s && (end == other.from || end == other.to) && uses[spot_of(end)] == 1;
                if (loose && distance(end, nearest_on_segment(end, a, b)) < (same_level ? touch_reach : 0.01))
                    extra[k].push_back(end);
            }
        }
    }
    std::vector<Line> result(streets.size());
    for (uint32_t k = 0; k < owners.size(); ++k) {
        const auto [s, i] = owners[k];
        const Vec a = lines[s][i];
        const Vec b = lines[s][i + 1];
        extra[k].insert(extra[k].end(), {a, b});
        std::stable_sort(extra[k].begin(), extra[k].end(), [&](Vec p, Vec q) { return dot(q - p, b - a) > 0; });
        for (const Vec p : extra[k]) {
            if (result[s].empty() || spot_of(result[s].back()) != spot_of(p)) result[s].push_back(p);
        }
    }
    return result;
}

// Cuts the streets at every point that two of them share.
RoadPlan cut_into_pieces(const std::vector<Street>& streets) {
    const std::vector<Line> lines = lines_with_meeting_points(streets);
    std::set<Spot> ends;
    for (const Line& line : lines) {
        if (line.size() > 1) ends.insert({spot_of(line.front()), spot_of(line.back())});
    }
    const auto key = [&](Vec p, Level level) { return std::pair(spot_of(p), ends.contains(spot_of(p)) ? 0 : level); };
    std::map<std::pair<Spot, int>, int> uses;
    for (size_t s = 0; s < lines.size(); ++s) {
        for (const Vec p : lines[s]) ++uses[key(p, streets[s].level)];
    }
    RoadPlan plan;
    std::map<std::pair<Spot, int>, uint32_t> nodes;
    std::set<std::tuple<uint32_t, uint32_t, Spot, Level>> seen;
    for (uint32_t s = 0; s < lines.size(); ++s) {
        Street street = streets[s];
        street.points = {};
        street.arrows_forward = street.arrows_backward = {};
        const auto end_at = [&](Vec p) {
            const auto [found, is_new] = nodes.emplace(key(p, street.level), count_of(plan.nodes));
            if (is_new) plan.nodes.push_back({p});
            RoadEnd end{found->second, s};
            if (p == lines[s].front()) end.arrows = streets[s].arrows_backward;
            if (p == lines[s].back()) end.arrows = streets[s].arrows_forward;
            return end;
        };
        Line piece;
        for (const Vec& p : lines[s]) {
            piece.push_back(p);
            if (piece.size() < 2 || (&p != &lines[s].back() && uses[key(p, street.level)] < 2)) continue;
            const Road road{street, Polyline(piece), {end_at(piece.front()), end_at(p)}, {{0, street.level}}};
            const auto [low, high] = std::minmax(road.ends[0].node, road.ends[1].node);
            if (seen.emplace(low, high, spot_of(road.course.at(road.length() / 2)), street.level).second)
                plan.roads.push_back(road);
            piece = {p};
        }
    }
    plan.list_arms();
    return plan;
}

// Whether a node only lies on the way. Short changes in the number of lanes or the limit are not worth a junction.
bool merely_continues(const RoadPlan& plan, const RoadNode& node) {
    if (node.arms.size() != 2) return false;
    const Road& first = plan.roads[node.arms[0].road];
    const Road& second = plan.roads[node.arms[1].road];
    if (first.invented || second.invented) return false;
    const Street a = seen_from(first.street, 1 - node.arms[0].end);
    const Street b = seen_from(second.street, node.arms[1].end);
    if ((a.lanes_forward == 0) != (b.lanes_forward == 0) || (a.lanes_backward == 0) != (b.lanes_backward == 0))
        return false;
    const auto traits = [](const Street& s) {
        return std::tie(s.lanes_forward, s.lanes_backward, s.speed_limit_kmh, s.speed_limit_backward_kmh,
                        s.pavement_left, s.pavement_right, s.cars_only, s.lane_width);
    };
    return traits(a) == traits(b) || std::min(first.length(), second.length()) < 50;
}

// The chain's pieces are each given by the end that it enters them at.
Road road_along(const RoadPlan& pieces, std::vector<Arm> chain) {
    if (pieces.roads[chain[0].road].lanes_from(chain[0].end) == 0) {
        std::reverse(chain.begin(), chain.end());
        for (Arm& arm : chain) arm = arm.other_end();
    }
    Road road{.ends = {pieces[chain.front()], pieces[chain.back().other_end()]}};
    road.invented = pieces.roads[chain[0].road].invented;
    Line line;
    double longest = -1;
    double total = 0;
    for (const Arm arm : chain) {
        const Road& piece = pieces.roads[arm.road];
        Line points = piece.course.points();
        if (arm.end == 1) std::reverse(points.begin(), points.end());
        line.insert(line.end(), points.begin(), points.end());
        if (road.mapped_levels.empty() || road.mapped_levels.back().level != piece.street.level)
            road.mapped_levels.push_back({total, piece.street.level});
        total += piece.length();
        if (piece.length() > longest) road.street = seen_from(piece.street, arm.end);
        longest = std::max(longest, piece.length());
    }
    road.course = Polyline(rounded(simplified(Polyline(line).points(), 0.15), road.half_width() + 6));
    for (LevelSpan& span : road.mapped_levels) span.from *= road.length() / std::max(total, 1e-3);
    road.levels = road.mapped_levels;
    return road;
}

}  // namespace

void split_road(RoadPlan& plan, uint32_t index, double along) {
    Road first = plan.roads[index];
    Road second = first;
    for (RoadEnd* end : {&first.ends[1], &second.ends[0]}) *end = {count_of(plan.nodes), end->source};
    plan.nodes.push_back({first.course.at(along)});
    second.course = Polyline(first.course.part(along, first.length()));
    first.course = Polyline(first.course.part(0, along));
    second.mapped_levels = {{0, level_in(first.mapped_levels, along)}};
    for (const LevelSpan& span : first.mapped_levels) {
        if (span.from > along) second.mapped_levels.push_back({span.from - along, span.level});
    }
    std::erase_if(first.mapped_levels, [&](const LevelSpan& span) { return span.from > along; });
    for (Road* road : {&first, &second}) road->levels = road->mapped_levels;
    plan.roads[index] = first;
    plan.roads.push_back(second);
}

RoadPlan join_streets(const Layout& layout) {
    RoadPlan pieces = cut_into_pieces(layout.streets);
    if (layout.facts.on_earth) mark_edge(pieces);
    link_one_way_ends(pieces);
    RoadPlan plan{.nodes = pieces.nodes};
    std::vector<bool> used(pieces.roads.size());
    const auto follow = [&](Arm arm) {
        std::vector<Arm> chain;
        while (!used[arm.road]) {
            used[arm.road] = true;
            chain.push_back(arm);
            const RoadNode& node = pieces.nodes[pieces[arm.other_end()].node];
            if (merely_continues(pieces, node)) arm = node.arms[node.arms[0] == arm.other_end() ? 1 : 0];
        }
        if (!chain.empty()) plan.roads.push_back(road_along(pieces, chain));
    };
    for (const RoadNode& node : pieces.nodes) {
        if (!merely_continues(pieces, node)) std::for_each(node.arms.begin(), node.arms.end(), follow);
    }
    for (uint32_t i = 0; i < pieces.roads.size(); ++i) follow({i, 0});  // rings that meet nothing
    for (uint32_t i = 0; i < plan.roads.size(); ++i) {
        if (plan.roads[i].length() > longest_road) split_road(plan, i, longest_road / 2);
    }
    plan.list_arms();
    place_turn_rules(layout, plan);
    return plan;
}

}  // namespace borough::bake
