#include "sim/map/map.hpp"

namespace borough {
namespace {

using RowLinks = std::vector<std::pair<uint32_t, uint32_t>>;

// Whether each row can be reached from the first row with its number, which must count up from 0 with no gap.
bool reached_from_firsts(RowLinks links, const std::vector<uint32_t>& numbers) {
    std::sort(links.begin(), links.end());
    std::vector<bool> begun(numbers.size());
    std::vector<bool> reached(numbers.size());
    std::vector<uint32_t> queue;
    for (uint32_t row = 0; row < numbers.size(); ++row) {
        if (numbers[row] >= numbers.size()) return false;
        if (!begun[numbers[row]]) queue.push_back(row);
        reached[row] = !begun[numbers[row]];
        begun[numbers[row]] = true;
    }
    for (size_t next = 0; next < queue.size(); ++next) {
        const uint32_t row = queue[next];
        for (auto link = std::lower_bound(links.begin(), links.end(), std::pair(row, 0U));
             link != links.end() && link->first == row; ++link) {
            if (numbers[link->second] != numbers[row]) return false;
            if (!reached[link->second]) queue.push_back(link->second);
            reached[link->second] = true;
        }
    }
    return queue.size() == numbers.size() && std::is_partitioned(begun.begin(), begun.end(), [](bool b) { return b; });
}

class MapChecker {
public:
    explicit MapChecker(const MapData& map) : map_(map), bounds_{map.facts.low, map.facts.high} {}

    Status check() {
        require(bounds_.low.x < bounds_.high.x && bounds_.low.y < bounds_.high.y, "the world has no area");
        slices(map_.lanes, &Lane::points, map_.lane_points, 2);
        slices(map_.lanes, &Lane::next, map_.lane_links, 1);
        slices(map_.lanes, &Lane::conflicts, map_.conflicts, 0);
        slices(map_.lanes, &Lane::restrictions, map_.restriction_steps, 0);
        slices(map_.junctions, &Junction::turns, map_.lanes, 0);
        slices(map_.walk_nodes, &WalkNode::out, map_.walkways, 1, 255);
        slices(map_.rings, &Ring::points, map_.ring_points, 3);
        slices(map_.outlines, &Outline::rings, map_.rings, 1);
        slices(map_.nav_cells, &NavCell::edges, map_.nav_edges, 3, max_cell_edges);
        slices(map_.omissions, &Omission::points, map_.omission_points, 0);
        slices(map_.bus_lines, &BusLine::calls, map_.bus_calls, 2, max_line_calls);
        if (!status_) return status_;
        check_kerbside();
        for (const Signal& signal : map_.signals)
            require(signal.green + signal.amber <= signal.cycle, "a light outlasts its cycle");
        for (const Door& door : map_.doors) require(bounds_.contains(door.at), "a door is beyond the world's edge");
        check_lanes();
        check_walkways();
        check_mesh();
        for (const Triangle& triangle : map_.triangles) check_triangle(triangle);
        return status_;
    }

private:
    void require(bool holds, std::string_view complaint) {
        if (!holds && status_) status_ = Error{"the baked map is unsound: " + std::string(complaint)};
    }

    // Slices follow each other, so that visiting them all costs no more than their table.
    template <class Owner, class T>
    void slices(const Rows<Owner>& owners, Slice<T> Owner::*member, const Rows<T>& table, uint32_t fewest,
                uint32_t most = UINT32_MAX) {
        uint64_t end = 0;
        bool sound = true;
        for (const Owner& owner : owners) {
            const Slice<T> slice = owner.*member;
            sound = sound && slice.count >= fewest && slice.count <= most && (slice.count == 0 || slice.first >= end);
            end = std::max(end, uint64_t{slice.first} + slice.count);
        }
        require(sound && end <= table.size(),
                std::string(Owner::label) + " have too few, too many or shared " + std::string(T::label));
    }

    static bool about(Metres a, Metres b) { return std::abs(int64_t{a.raw} - b.raw) <= (0.05_m).raw; }

    void check_lane(const Lane& lane, uint32_t row) {
        const std::span<const LanePoint> points = map_.lane_points[lane.points];
        require(points.front().along == 0_m && points.back().along == lane.length, "a lane is not as long as it says");
        for (size_t i = 0; i < points.size(); ++i) {
            require(bounds_.contains(points[i].at), "a lane is beyond the world's edge");
            require(i == 0 || (points[i].along > points[i - 1].along &&
                               about(points[i].along - points[i - 1].along, distance(points[i].at, points[i - 1].at))),
                    "a lane's points are not as far apart as they say");
        }
        for (const Index<Lane> beside : {lane.left, lane.right}) {
            require(!beside || (beside.value != row && lane.turn == Turn::none &&
                                map_.lanes[beside].turn == Turn::none && map_.lanes[beside].network == lane.network),
                    "a lane lies beside the wrong kind of lane");
        }
        require((lane.turn != Turn::none) == bool{lane.junction}, "a turn has no junction, or a street's lane has one");
        require(!lane.junction ||
                    row - map_.junctions[lane.junction].turns.first < map_.junctions[lane.junction].turns.count,
                "a turn is not in its junction");
        for (const Conflict& conflict : map_.conflicts[lane.conflicts]) {
            const Lane& other = map_.lanes[conflict.other];
            require(lane.junction && other.junction == lane.junction && conflict.other.value != row &&
                        conflict.other_along <= other.length && max(conflict.along, conflict.leave) <= lane.length &&
                        conflict.enter <= conflict.leave,
                    "a conflict is not between two turns of a junction");
        }
    }

    void check_edge(const Lane& lane) {
        const std::span<const LaneLink> links = map_.lane_links[lane.next];
        for (const LaneLink& link : links) {
            const Lane& next = map_.lanes[link.lane];
            const bool is_exit = &link == &links.back() && !lane.junction && !lane.outside;
            require(!next.outside || is_exit, "the outside is not the last way on from a street's lane");
            require(!lane.outside || !next.junction, "an entrance is a turn");
        }
        for (const Index<Lane> beside : {lane.left, lane.right})
            require(!beside || !(lane.outside || map_.lanes[beside].outside), "a lane lies beside the outside");
        require(!lane.outside || (!lane.junction && lane.circuit == no_circuit), "the outside is a turn or a circuit");
    }

    void check_lanes() {
        require(std::ranges::count(map_.lanes, true, &Lane::outside) <= 1, "there is more than one outside");
        RowLinks forward;
        RowLinks backward;
        std::vector<uint32_t> networks;
        for (uint32_t row = 0; row < map_.lanes.size(); ++row) {
            const Lane& lane = map_.lanes[row];
            check_lane(lane, row);
            check_edge(lane);
            networks.push_back(lane.network);
            for (const LaneLink& link : map_.lane_links[lane.next]) {
                forward.emplace_back(row, link.lane.value);
                backward.emplace_back(link.lane.value, row);
            }
        }
        require(reached_from_firsts(forward, networks) && reached_from_firsts(backward, networks), "a lane is a trap");
    }

    template <class T>
    void check_halt(const T& halt) {
        const Lane& lane = map_.lanes[halt.lane];
        require(bounds_.contains(halt.at) && lane.turn == Turn::none && !lane.outside && halt.along <= lane.length,
                std::string(T::label) + " are not all beside streets");
    }

    void check_kerbside() {
        for (const ParkingPlace& place : map_.parking_places) check_halt(place);
        for (const BusStop& stop : map_.bus_stops) check_halt(stop);
        require(std::ranges::is_sorted(map_.parking_places, {}, &ParkingPlace::lane),
                "parking places are not in order");
    }

    void check_walkways() {
        RowLinks links;
        std::vector<uint32_t> networks;
        for (uint32_t row = 0; row < map_.walk_nodes.size(); ++row) {
            const WalkNode& node = map_.walk_nodes[row];
            require(bounds_.contains(node.at), "a walkway is beyond the world's edge");
            networks.push_back(node.network);
            for (const Walkway& way : map_.walkways[node.out]) {
                require(way.from.value == row, "a walkway does not leave its node");
                links.emplace_back(row, way.to.value);
            }
        }
        require(links.size() == map_.walkways.size(), "a walkway leaves no node");
        for (uint32_t row = 0; row < map_.walkways.size(); ++row) {
            const Walkway& way = map_.walkways[row];
            const Walkway& back = map_.walkways[way.back];
            const Point from = map_.walk_nodes[way.from].at;
            const Point to = map_.walk_nodes[way.to].at;
            require(
                back.back.value == row && back.from == way.to && way.from != way.to && back.crossing == way.crossing,
                "a walkway has no way back");
            require(way.length > 0_m && about(way.length, distance(from, to)) &&
                        within(from + way.direction * way.length, to, 0.05_m),
                    "a walkway does not lead to its end");
        }
        require(reached_from_firsts(links, networks), "the walkways' networks are wrongly numbered");
    }

    void check_mesh() {
        for (const NavCell& cell : map_.nav_cells) {
            const std::span<const NavEdge> edges = map_.nav_edges[cell.edges];
            require(cell.region < map_.nav_cells.size(), "the mesh's regions are wrongly numbered");
            for (const NavEdge& edge : edges) {
                require(bounds_.contains(edge.from) && within(edge.from, edges[0].from, max_cell_size),
                        "a cell is too large or beyond the world's edge");
                require(!edge.across || map_.nav_cells[edge.across].region == cell.region,
                        "the mesh's regions are wrongly numbered");
            }
        }
    }

    void check_triangle(const Triangle& triangle) {
        const auto is_a_vertex = [&](Index<Vertex> corner) { return map_.vertices.has(corner); };
        if (!std::ranges::all_of(triangle.corners, is_a_vertex)) return require(false, "a triangle lacks a corner");
        for (size_t side = 0; side < 3; ++side) {
            const Vertex& from = map_.vertices[triangle.corners[side]];
            const Vertex& to = map_.vertices[triangle.corners[(side + 1) % 3]];
            const Offset run = to.at - from.at;
            const Metres size = std::max({abs(run.x), abs(run.y), abs(to.elevation - from.elevation)});
            require(size <= max_triangle_size, "a triangle is too large");
        }
        require(triangle.level != INT8_MIN, "a triangle is on no level");
    }

    const MapData& map_;
    Box bounds_;
    Status status_;
};

}  // namespace

Status check_map(const MapData& map) { return MapChecker(map).check(); }

}  // namespace borough
