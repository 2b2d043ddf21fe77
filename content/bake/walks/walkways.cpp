// From closely spaced points to few straight strips.

#include "content/bake/geometry/parallel.hpp"
#include "content/bake/walks/walk_net.hpp"

namespace borough::bake {
namespace {

constexpr double gap_reach = 4.5;
constexpr size_t shortest_spur = 7;  // points
constexpr double smallest_network = 40;
constexpr double longest_walkway = 80;
constexpr double straightness = 0.25;
constexpr double evenness = 0.45;  // of the half width along one walkway

using Chain = std::vector<uint32_t>;

void close_gaps(WalkNet& net) {
    for (uint32_t i = 0; i < net.points.size(); ++i) {
        if (net.points[i].links.size() != 1) continue;
        const std::vector<uint32_t> near = net.neighbourhood(i);
        const uint32_t other = net.nearest(net.points[i].at, net.points[i].level, gap_reach, [&](uint32_t k) {
            return !net.points[k].links.empty() && std::find(near.begin(), near.end(), k) == near.end();
        });
        if (other != nothing) net.link(i, other);
    }
}

// Strips that lie side by side, such as a square's edge and the pavement round it, are linked now and then.
void join_neighbours(WalkNet& net) {
    constexpr uint32_t spacing = 7;
    for (uint32_t i = net.first_path_point; i < net.points.size(); ++i) {
        const WalkPoint& point = net.points[i];
        if (point.links.empty() || (point.links.size() == 2 && i % spacing != 0)) continue;
        std::vector<uint32_t> near;
        const uint32_t other = net.nearest(point.at, point.level, point.half_width + 7, [&](uint32_t k) {
            const WalkPoint& candidate = net.points[k];
            if (candidate.line == point.line || candidate.links.empty() ||
                distance(candidate.at, point.at) > point.half_width + candidate.half_width + 0.6)
                return false;
            if (near.empty()) near = net.neighbourhood(i, 24);
            return std::find(near.begin(), near.end(), k) == near.end();
        });
        if (other != nothing) net.link(i, other);
    }
}

bool is_corner(const WalkPoint& point) { return point.pinned || point.links.size() != 2; }

// From a corner to the next.
Chain chain_from(const WalkNet& net, uint32_t start, uint32_t next) {
    Chain chain{start, next};
    while (!is_corner(net.points[chain.back()]) && chain.back() != start) {
        const std::vector<uint32_t>& links = net.points[chain.back()].links;
        chain.push_back(links[links[0] == chain[chain.size() - 2] ? 1 : 0]);
    }
    return chain;
}

void prune_spurs(WalkNet& net) {
    for (uint32_t i = 0; i < net.points.size(); ++i) {
        if (net.points[i].links.size() != 1 || net.points[i].pinned) continue;
        const Chain chain = chain_from(net, i, net.points[i].links[0]);
        if (chain.size() >= shortest_spur) continue;
        for (size_t k = 1; k < chain.size(); ++k) {
            std::erase(net.points[chain[k - 1]].links, chain[k]);
            std::erase(net.points[chain[k]].links, chain[k - 1]);
        }
    }
}

std::vector<Chain> list_chains(const WalkNet& net) {
    std::vector<Chain> chains;
    std::vector<bool> passed(net.points.size());
    for (const bool rings : {false, true}) {
        for (uint32_t i = 0; i < net.points.size(); ++i) {
            if (passed[i] || is_corner(net.points[i]) == rings) continue;
            passed[i] = true;
            for (const uint32_t next : net.points[i].links) {
                if (passed[next]) continue;
                const Chain& chain = chains.emplace_back(chain_from(net, i, next));
                for (size_t k = 1; k + 1 < chain.size(); ++k) passed[chain[k]] = true;
            }
        }
    }
    return chains;
}

// Where the stretch must be split to be straight and of one width, or `first` if it need not be.
size_t split_point(const WalkNet& net, const Chain& chain, size_t first, size_t last, double& half_width) {
    const auto point = [&](size_t i) -> const WalkPoint& { return net.points[chain[i]]; };
    const Vec a = point(first).at;
    const Vec b = point(last).at;
    double widest = 0;
    double worst = straightness;
    size_t split = first;
    half_width = HUGE_VAL;
    for (size_t i = first; i <= last; ++i) {
        half_width = std::min(half_width, point(i).half_width);
        widest = std::max(widest, point(i).half_width);
        const double off = distance(point(i).at, nearest_on_segment(point(i).at, a, b));
        if (off > worst) std::tie(worst, split) = std::pair(off, i);
    }
    if (split != first) return split;
    if (widest - half_width > evenness && last - first > 6) {
        const auto wide = [&](size_t i) { return point(i).half_width > (widest + half_width) / 2; };
        while (wide(split + 1) == wide(first)) ++split;
        return std::clamp(wide(first) ? split : split + 1, first + 2, last - 2);
    }
    const double wanted = half_width;
    if (distance(a, b) <= longest_walkway) half_width = net.clearance(a, b, point(first).level, wanted);
    const bool fits =
        distance(a, b) <= longest_walkway && half_width >= std::max(narrowest_half_width, wanted - straightness - 0.05);
    return fits ? first : (first + last) / 2;
}

std::vector<WalkSpan> straighten(const WalkNet& net, const Chain& chain) {
    std::vector<WalkSpan> spans;
    std::vector<size_t> ends{chain.size() - 1};
    for (size_t first = 0; !ends.empty();) {
        double half_width = 0;
        if (const size_t split = split_point(net, chain, first, ends.back(), half_width); split != first) {
            ends.push_back(split);
            continue;
        }
        if (chain[first] != chain[ends.back()]) spans.push_back({chain[first], chain[ends.back()], half_width});
        first = ends.back();
        ends.pop_back();
    }
    return spans;
}

void write_walkways(const WalkNet& net, const std::vector<WalkSpan>& spans, const Ranking& networks, MapData& map) {
    std::vector<uint32_t> degree(net.points.size());
    for (const WalkSpan& span : spans) {
        for (const uint32_t end : {span.from, span.to}) ++degree[end];
    }
    std::vector<uint32_t> node_of(net.points.size());
    uint32_t count = 0;
    for (uint32_t i = 0; i < net.points.size(); ++i) {
        if (degree[i] == 0) continue;
        node_of[i] = count_of(map.walk_nodes);
        map.walk_nodes.push_back({to_point(net.points[i].at), {count, 0}, networks.rank[i]});
        count += degree[i];
    }
    map.walkways.resize(count);
    for (const WalkSpan& span : spans) {
        const std::array ends{span.from, span.to};
        std::array<Index<Walkway>, 2> rows;
        for (const int k : {0, 1}) {
            Slice<Walkway>& out = map.walk_nodes[node_of[ends[k]]].out;
            rows[k] = out[out.count++];
        }
        const Vec middle = mix(net.points[span.from].at, net.points[span.to].at, 0.5);
        const bool shared = net.ground.shared.contains(middle, net.points[span.from].level);
        for (const int k : {0, 1}) {
            const WalkPoint& from = net.points[ends[k]];
            const Vec step = net.points[ends[1 - k]].at - from.at;
            map.walkways[rows[k].value] = {
                {node_of[ends[k]]},
                {node_of[ends[1 - k]]},
                rows[1 - k],
                {to_fixed<Ratio>(unit(step).x), to_fixed<Ratio>(unit(step).y)},
                to_fixed(std::max(length(step), 0.001)),
                to_fixed(std::min(span.half_width, 20.0) - 0.01),
                span.level.value_or(from.level),
                span.crossing ? Surface::crossing : (shared ? Surface::shared : Surface::pavement),
                span.crossing ? Index<Crossing>::at(map.crossings.size()) : Index<Crossing>{}};
        }
        if (span.crossing) map.crossings.push_back(*span.crossing);
    }
}

}  // namespace

void finish_walkways(WalkNet& net, MapData& map) {
    close_gaps(net);
    join_neighbours(net);
    prune_spurs(net);
    const std::vector<Chain> chains = list_chains(net);
    std::vector<WalkSpan> spans = net.spans;
    for (const auto& made : made_in_parallel(chains.size(), [&](size_t i) { return straighten(net, chains[i]); }))
        spans.insert(spans.end(), made.begin(), made.end());

    Groups groups(net.points.size());
    std::vector<double> lengths(net.points.size());
    for (const WalkSpan& span : spans) {
        groups.join(span.from, span.to);
        lengths[span.from] += distance(net.points[span.from].at, net.points[span.to].at);
    }
    const Ranking networks = rank_groups(groups.all(), lengths);
    std::erase_if(spans, [&](const WalkSpan& span) {
        const uint32_t rank = networks.rank[span.from];
        return rank > 0 && networks.weight[rank] < smallest_network;
    });
    write_walkways(net, spans, networks, map);
}

}  // namespace borough::bake
