#include "content/bake/summary.hpp"

#include <set>

#include "content/bake/geometry/polyline.hpp"

namespace borough::bake {
namespace {

ReliefSummary summarise_relief(const Map& map) {
    ReliefSummary relief;
    std::vector<Metres> underfoot;
    for (const Triangle& triangle : map.triangles) {
        relief.triangles += triangle.is_solid() ? 1 : 0;
        if (!triangle.is_underfoot()) continue;
        for (const Index<Vertex> corner : triangle.corners) underfoot.push_back(map.vertices[corner].elevation);
    }
    if (!underfoot.empty()) {
        relief.lowest = to_double(std::ranges::min(underfoot));
        relief.highest = to_double(std::ranges::max(underfoot));
    }
    for (const NavCell& cell : map.nav_cells) {
        Line ring;
        for (const NavEdge& edge : map.nav_edges[cell.edges]) ring.push_back(to_vec(edge.from));
        relief.walkable_area += signed_area(ring);
        relief.reachable_area += cell.region == 0 ? signed_area(ring) : 0;
    }
    return relief;
}

}  // namespace

MapSummary summarise(const Map& map) {
    MapSummary summary;
    std::set<Index<Junction>> signalled;
    for (const Lane& lane : map.lanes) {
        if (lane.signal) signalled.insert(lane.junction);
        if (lane.outside) summary.entrances = lane.next.count;
        if (lane.turn != Turn::none || lane.outside) continue;
        if (lane.buses_only) {
            summary.bus_lane_km += to_double(lane.length) / 1000;
            continue;
        }
        summary.lane_km += to_double(lane.length) / 1000;
        std::span<const LaneLink> turns = map.lane_links[lane.next];
        if (map.lanes[turns.back().lane].outside) {
            ++summary.exits;
            turns = turns.first(turns.size() - 1);
        }
        for (const LaneLink& link : turns)
            summary.lane_km += to_double(map.lanes[link.lane].length) / static_cast<double>(turns.size()) / 1000;
    }
    for (const Omission& omission : map.omissions) {
        OmissionTotal& total = summary.omissions[omission.reason.view()];
        total.metres += to_double(omission.length);
        total.stretches.push_back(&omission);
    }
    for (auto& [reason, total] : summary.omissions)
        std::ranges::stable_sort(total.stretches, std::greater<>(), &Omission::length);
    summary.signalled_junctions = static_cast<uint32_t>(signalled.size());
    for (const Walkway& way : map.walkways) summary.pavement_km += way.crossing ? 0 : to_double(way.length) / 2000;
    for (const Outline& outline : map.outlines) summary.buildings += outline.cover == Cover::building ? 1 : 0;
    std::set<int> levels;
    for (const NavCell& cell : map.nav_cells) levels.insert(cell.level);
    summary.levels.assign(levels.begin(), levels.end());
    if (map.has_height()) summary.relief = summarise_relief(map);
    return summary;
}

}  // namespace borough::bake
