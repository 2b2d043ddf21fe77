#include "sim/city/traffic/road_fit.hpp"

#include "sim/city/traffic/lane_rings.hpp"
#include "sim/city/traffic/road_search.hpp"
#include "sim/city/traffic/swept_path.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/movement/ramps.hpp"

namespace borough {
namespace {

constexpr Metres class_step = 1.5_m;  // of half the length
constexpr Metres class_half_width = 1.25_m;
constexpr Metres fit_step = 0.75_m;
// From the box to the line of another lane: half a car and a little, or where it can be kept clear, half a lorry.
constexpr Metres gap_to_street = 1.1_m;
constexpr Metres gap_to_turn = 1.35_m;
// Cars there have just come through a junction, and are on their way.
constexpr Metres start_of_street = 12_m;
constexpr Metres longest_shared_lane = 350_m;

struct LaneSweep {
    bool fits = true;
    std::vector<SweptLane> lanes;

    void add(Index<Lane> lane, Metres from, Metres to) {
        const auto known = std::ranges::find(lanes, lane, &SweptLane::lane);
        if (known == lanes.end()) return lanes.push_back({lane, from, to});
        *known = {lane, min(known->from, from), to};
    }
};

// Drives a box along one lane, and notes what it comes near.
class Surveyor {
public:
    Surveyor(const World& world, uint32_t size_class)
        : map_(world.map()),
          guide_(world.cache<RoadGuide>()),
          feeders_(world.cache<Feeders>()),
          stretches_(world.cache<StretchIndex>()),
          half_length_(3_m + class_step * static_cast<int32_t>(size_class)) {}

    LaneSweep survey(Index<Lane> index) const {
        const Lane& lane = map_.lanes[index];
        if (lane.outside) return {};
        const std::vector<Index<Lane>> path = path_through(index);
        const std::vector<Index<Lane>> own = lanes_in_line(path);
        // A turn is driven from where the nose is at its line, until the tail has straightened beyond it.
        const Metres from = is_turn(lane) ? -half_length_ : min(half_length_, lane.length);
        const Metres to = is_turn(lane) ? lane.length + half_length_ : lane.length - half_length_;
        const Place start = place_on_path(path, index, from);
        TrailingBox box({.position = start.at,
                         .facing = start.facing,
                         .level = start.level,
                         .shape = Shape::box,
                         .radius = class_half_width,
                         .half_length = half_length_});
        LaneSweep sweep;
        for (Metres along = from; along <= min(to, world_limit) && sweep.fits; along += fit_step) {
            const Place steered = place_on_path(path, index, along + steering_lead(half_length_));
            box.draw_to(steered.at);
            box.body().level = place_on_path(path, index, along).level;
            const Ratio slant = abs(cross(direction_of(box.body().facing), direction_of(steered.facing)));
            // Where it is in line with its lane, it needs no more room than the lane has.
            if (slant < 0.02_x) continue;
            constexpr Ratio widest_slant = 0.78_x;
            sweep.fits = slant < widest_slant && keeps_to_road(box.body());
            note_lanes_near(box.body(), along, own, bool{lane.signal}, sweep);
        }
        return sweep;
    }

private:
    // A turn with the lanes at both its ends, or a street's lane alone.
    std::vector<Index<Lane>> path_through(Index<Lane> index) const {
        const Lane& lane = map_.lanes[index];
        if (!is_turn(lane) || feeders_.of(index).empty()) return {index};
        return {feeders_.of(index)[0], index, map_.lane_links[lane.next.first].lane};
    }

    // Whoever is on these is followed, or follows.
    std::vector<Index<Lane>> lanes_in_line(const std::vector<Index<Lane>>& path) const {
        std::vector<Index<Lane>> own = path;
        for (const Index<Lane> end : {path.front(), path.back()}) {
            for (const LaneLink& next : map_.lane_links[map_.lanes[end].next]) {
                own.push_back(next.lane);
                if (end == path.back()) own.push_back(map_.lane_links[map_.lanes[next.lane].next.first].lane);
            }
        }
        for (const Index<Lane> turn : feeders_.of(path.front())) {
            own.push_back(turn);
            if (!map_.lanes[turn].outside) own.insert(own.end(), feeders_.of(turn).begin(), feeders_.of(turn).end());
        }
        return own;
    }

    Place place_on_path(const std::vector<Index<Lane>>& path, Index<Lane> index, Metres along) const {
        const Metres length = map_.lanes[index].length;
        if (path.size() == 1 || (along >= 0_m && along <= length)) return guide_.place_at(map_, {index, along});
        if (along > length) return guide_.place_at(map_, {path.back(), along - length});
        return guide_.place_at(map_, {path.front(), map_.lanes[path.front()].length + along});
    }

    // Its inner wheels may cut over a kerb, and its nose may swing over any ground that is clear.
    bool keeps_to_road(const Body& box) const {
        const Point pivot =
            world_box.nearest(box.position - direction_of(box.facing) * Chassis{box.half_length}.pivot());
        const Surface surface = surface_at(map_, pivot, level_after(map_, box.position, pivot, box.level));
        if (surface != Surface::carriageway && surface != Surface::crossing && surface != Surface::shared) return false;
        Body with_margin = box;
        with_margin.radius += 0.12_m;
        // Or people would be trapped between its nose and a wall.
        with_margin.half_length += 0.6_m;
        return !touches_wall(with_margin, map_);
    }

    void note_lanes_near(const Body& box, Metres along, const std::vector<Index<Lane>>& own, bool is_signalled,
                         LaneSweep& sweep) const {
        const Offset spine = direction_of(box.facing) * box.half_length;
        const RoundedBox shape{box.position - spine, box.position + spine, direction_of(box.facing), box.radius};
        stretches_.boxes.for_each(shape.grown(gap_to_turn).bounds(), [&](uint32_t item) {
            const auto [lane, point] = stretches_.stretches[item];
            const LanePoint& from = map_.lane_points[point];
            if (from.level != box.level || std::ranges::count(own, lane) > 0) return;
            const Point end = map_.lane_points[point + 1].at;
            if (!shape.touches(from.at, end, gap_to_turn)) return;
            if (is_turn(map_.lanes[lane])) return sweep.add(lane, along, along);
            const Metres spared = max(start_of_street - from.along, 0_m);
            const bool is_crossed = shape.touches(from.at, end, gap_to_street);
            if (is_crossed && spared > 0_m) {
                for (const Index<Lane> turn : feeders_.of(lane)) {
                    if (is_turn(map_.lanes[turn])) sweep.add(turn, along, along);
                }
            }
            // Cars stand at its line, however short it is.
            const Metres free = min(spared, map_.lanes[lane].length - 5_m - from.along);
            const Point first = between(from.at, end, max(free, 0_m).raw, distance(from.at, end).raw);
            if (!is_crossed || free >= distance(from.at, end) || !shape.touches(first, end, gap_to_street)) return;
            // It waits until that lane is empty, which a long one, or one that waits for other lights, may never be.
            sweep.add(lane, -world_limit, along);
            if (map_.lanes[lane].length > longest_shared_lane || is_signalled) sweep.fits = false;
        });
    }

    const Map& map_;
    const RoadGuide& guide_;
    const Feeders& feeders_;
    const StretchIndex& stretches_;
    Metres half_length_;
};

}  // namespace

uint32_t size_class_of(Metres half_length, Metres half_width) {
    const int32_t steps = (max(half_length - 3_m, 0_m).raw + class_step.raw - 1) / class_step.raw;
    return std::clamp<uint32_t>(steps, half_width > 1.1_m ? 1 : 0, size_classes - 1);
}

TrailingBox::TrailingBox(const Body& start)
    : body_(start),
      lead_(steering_lead(start.half_length)),
      wheelbase_(lead_ + Chassis{start.half_length}.pivot()),
      pivot_(start.position - direction_of(start.facing) * (wheelbase_ - lead_)) {}

void TrailingBox::draw_to(Point steering_point) {
    const Direction ahead = direction_of(steering_point - pivot_);
    pivot_ = steering_point - ahead * wheelbase_;
    body_.position = world_box.nearest(steering_point - ahead * lead_);
    body_.facing = angle_of(ahead);
}

RoadFit::RoadFit(const World& world, uint32_t size_class, bool takes_bus_lanes) {
    constexpr uint32_t lanes_per_job = 64;
    const Map& map = world.map();
    const auto count = static_cast<uint32_t>(map.lanes.size());
    const Surveyor surveyor(world, size_class);
    std::vector<LaneSweep> sweeps(count);
    const auto survey = [&](Chunk chunk) {
        for (uint32_t lane = chunk.begin; lane < chunk.end; ++lane) sweeps[lane] = surveyor.survey({lane});
    };
    for_chunks(world.executor(), count, survey, lanes_per_job);
    for (uint32_t lane = 0; lane < count; ++lane) {
        admitted_.push_back(sweeps[lane].fits && (takes_bus_lanes || !map.lanes[lane].buses_only));
        first_swept_.push_back(static_cast<uint32_t>(swept_.size()));
        swept_.insert(swept_.end(), sweeps[lane].lanes.begin(), sweeps[lane].lanes.end());
    }
    first_swept_.push_back(static_cast<uint32_t>(swept_.size()));

    const RoadGuide& guide = world.cache<RoadGuide>();
    const std::vector<uint32_t> networks = number_rings(map, admitted_);
    for (uint32_t lane = 0; lane < count; ++lane) admitted_[lane] = networks[lane] != no_circuit;
    std::vector<bool> on_the_map = admitted_;
    if (guide.outside()) on_the_map[guide.outside().value] = false;
    circuits_ = number_rings(map, on_the_map);
    for (const Index<Lane> street : guide.streets()) {
        if (admits(street)) streets_.add(street, weight_of_street(map.lanes[street]));
    }
}

std::vector<bool> RoadAccess::lanes_ahead(Index<Lane> start) const {
    std::vector<bool> reached(map.lanes.size());
    for (std::vector<Index<Lane>> waiting{start}; !waiting.empty();) {
        const Index<Lane> lane = waiting.back();
        waiting.pop_back();
        if (!lane || reached[lane.value] || map.lanes[lane].outside || (lane != start && !admits(lane))) continue;
        reached[lane.value] = true;
        waiting.insert(waiting.end(), {map.lanes[lane].left, map.lanes[lane].right});
        for (const LaneLink& link : map.lane_links[map.lanes[lane].next]) waiting.push_back(link.lane);
    }
    return reached;
}

const RoadFit* RoadFits::of(const World& world, const Body& body, bool takes_bus_lanes) {
    const uint32_t size_class = size_class_of(body.half_length, body.radius);
    if (size_class == 0) return nullptr;
    std::optional<RoadFit>& fit = made_[size_class * 2 + (takes_bus_lanes ? 1 : 0)];
    if (!fit) fit.emplace(world, size_class, takes_bus_lanes);
    return &*fit;
}

}  // namespace borough
