#include "sim/city/traffic/routing.hpp"

#include <array>

#include "sim/city/mix.hpp"
#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/edge.hpp"
#include "sim/city/traffic/lane_changes.hpp"

namespace borough {
namespace {

constexpr uint32_t most_lanes_per_search = 1500;
constexpr uint32_t lane_change_ms = 3000;
constexpr Seconds search_for_place = 60_s;
constexpr uint32_t longest_queues_ms = 60000;
// Of straight line. Nearer to what towns really allow than to their speed limits, which keeps a search narrow.
constexpr uint32_t guessed_ms_per_metre = 140;

// A queue costs two headways a car, as it moves for half of the time. One that has held a car for longer than a red
// light would costs that too.
uint32_t queue_ms(Index<Lane> lane, const Streets& streets) {
    constexpr int32_t usual_red_s = 20;
    uint32_t total = 0;
    int32_t longest_s = 0;
    streets.occupancy.for_each(lane, [&](const Occupant& car, const SeenCar& seen) {
        if (car.presence != Presence::on) return;
        total += seen.speed < 2_mps ? 5000 : 700;
        longest_s = std::max(longest_s, min(seen.on_lane, 600_s).raw >> fraction_bits);
    });
    if (longest_s <= usual_red_s) return total;
    const auto unhindered_s = static_cast<int32_t>(streets.guide.travel_ms(lane) / 1000);
    return total + 1000 * static_cast<uint32_t>(std::max(longest_s - usual_red_s - unhindered_s, 0));
}

// A car of the crowd may go wherever its circuit leads, and until it is on one it drives at random. A car that must
// stay keeps to its circuit, or makes for one.
bool may_head_for(Index<Lane> goal, Index<Lane> start, bool stays, const RoadAccess& access, const Streets& streets) {
    if (streets.map.lanes[goal].network != streets.map.lanes[start].network || !access.admits(goal)) return false;
    const uint32_t circuit = access.circuit_of(start);
    if (circuit == no_circuit) return (stays || access.fit != nullptr) && access.circuit_of(goal) != no_circuit;
    return access.circuit_of(goal) == circuit ||
           (!stays && access.fit == nullptr && streets.guide.fed_by(goal) == circuit);
}

// Of a few streets, the one whose distance best suits a trip of a random length.
Index<Lane> draw_goal(const Car& car, Index<Lane> start, const Streets& streets) {
    struct Candidate {
        Index<Lane> lane;
        Metres away;
    };
    constexpr Ratio straight_share = 0.75_x;
    Random random = streets.world.random(car.id, "car.goal");
    Metres wanted = streets.tuning.trip * straight_share * random.between(0.5_x, 1.5_x);
    std::array<Candidate, 12> candidates{};
    Metres farthest = 0_m;
    const bool stays = must_stay(streets.world, car.id);
    const RoadAccess access = car.access(streets.map);
    const auto draw = [&] {
        return access.fit != nullptr ? access.fit->streets().draw(random) : streets.guide.draw_street(random);
    };
    const auto locate = [&](Index<Lane> lane) { return lane ? streets.guide.end_of(lane) : Point{}; };
    const Densities densities(streets.world);
    for (Candidate& candidate : candidates) {
        const Index<Lane> lane = densities.choose(random, draw, locate);
        if (!lane || lane == start || !may_head_for(lane, start, stays, access, streets)) continue;
        if (streets.closures.is_blind(lane)) continue;
        candidate = {lane, distance(streets.guide.end_of(lane), streets.guide.end_of(start))};
        farthest = max(farthest, candidate.away);
    }
    // On a map too small for the trip, every car would otherwise go from corner to corner.
    if (farthest < wanted) wanted = farthest * random.between(0.25_x, 1_x);
    const auto miss = [&](const Candidate& each) { return each.lane ? abs(each.away - wanted) : Metres::max(); };
    return std::ranges::min(candidates, {}, miss).lane;
}

}  // namespace

uint32_t Router::node_of(Visit visit) {
    if (!visit.progress) return visit.lane.value;
    const auto known = static_cast<uint32_t>(std::ranges::find(midway_, visit) - midway_.begin());
    if (known == midway_.size()) {
        midway_.push_back(visit);
        nodes_.emplace_back();
    }
    return lane_count_ + known;
}

Router::Visit Router::visit_at(uint32_t node) const {
    return node < lane_count_ ? Visit{{node}, {}} : midway_[node - lane_count_];
}

void Router::fetch(Index<Lane> lane, const Streets& streets) const {
    prefetch(&streets.map.lanes[lane].next);
    prefetch(&streets.map.lanes[lane].buses_only);
    prefetch(&nodes_[lane.value]);
    streets.guide.prefetch_lane(lane);
    streets.occupancy.prefetch_lane(lane);
}

void Router::reach(Index<Lane> lane, uint32_t from, uint32_t cost_ms, Point target, const Streets& streets) {
    uint32_t at = 0;
    // A turn has one way on, so it needs no place in the heap.
    for (;;) {
        const Lane& here = streets.map.lanes[lane];
        if (here.outside || !access_->admits(lane) || (circuit_ != no_circuit && access_->circuit_of(lane) != circuit_))
            return;
        if (heeds_closures_ && streets.closures.is_blind(lane)) return;
        const RestrictionStep step = restriction_on(streets.map, here, visit_at(from).progress);
        if (step.forbidden) return;
        const uint32_t travel_ms = streets.guide.travel_ms(lane);
        // A bus has a liking for its own lanes.
        cost_ms += travel_ms - (here.buses_only ? travel_ms / 4 : 0) + queue_ms(lane, streets);
        at = node_of({lane, step.after});
        Node& node = nodes_[at];
        if (node.settled || cost_ms >= node.cost_ms) return;
        if (node.cost_ms == unreached) reached_.push_back(at);
        node = {cost_ms, from};
        if (!is_turn(here) || here.next.count != 1) break;
        from = at;
        lane = streets.map.lane_links[here.next.first].lane;
    }
    prefetch(&streets.map.lane_links[streets.map.lanes[lane].next.first]);
    const auto metres = static_cast<uint32_t>(distance(streets.guide.end_of(lane), target).raw >> fraction_bits);
    open_.push_back(uint64_t{cost_ms + metres * guessed_ms_per_metre} << 32 | at);
    std::push_heap(open_.begin(), open_.end(), std::greater<>());
}

void Router::leave(uint32_t node, Metres room_to_change, Point target, const Streets& streets) {
    constexpr int32_t most_changes = 7;
    const Map& map = streets.map;
    const Index<Lane> lane = visit_at(node).lane;
    const auto take_turns = [&](Index<Lane> by, int32_t changes) {
        const uint32_t cost_ms = nodes_[node].cost_ms + lane_change_ms * static_cast<uint32_t>(changes) +
                                 (changes > 0 ? queue_ms(by, streets) : 0);
        const std::span<const LaneLink> turns = map.lane_links[map.lanes[by].next];
        for (const LaneLink& turn : turns) fetch(turn.lane, streets);
        for (const LaneLink& turn : turns) fetch(map.lane_links[map.lanes[turn.lane].next.first].lane, streets);
        for (const LaneLink& turn : turns) reach(turn.lane, node, cost_ms, target, streets);
    };
    take_turns(lane, 0);
    for (const auto side : {&Lane::left, &Lane::right}) {
        Index<Lane> beside = map.lanes[lane].*side;
        for (int32_t n = 1; beside && n <= most_changes && lane_change_run * n <= room_to_change; ++n) {
            if (!access_->admits(beside) || (heeds_closures_ && streets.closures.is_blind(beside))) break;
            take_turns(beside, n);
            beside = map.lanes[beside].*side;
        }
    }
}

Index<Lane> Router::search(Index<Lane> start, Metres room_to_change, Index<Lane> goal, const Streets& streets) {
    for (const uint32_t node : reached_) nodes_[node] = {};
    nodes_.resize(lane_count_);
    midway_.clear();
    const uint32_t first = node_of({start, first_progress_});
    reached_.assign(1, first);
    open_.assign(1, first);
    nodes_[first].cost_ms = 0;
    const Point target = streets.guide.end_of(goal);
    const Lane& wanted = streets.map.lanes[goal];
    circuit_ = access_->circuit_of(goal) == access_->circuit_of(start) ? access_->circuit_of(goal) : no_circuit;
    const auto miss = [&](uint32_t node) { return length_squared(streets.guide.end_of(visit_at(node).lane) - target); };
    uint32_t nearest = first;
    for (uint32_t count = 0; !open_.empty() && count < most_lanes_per_search; ++count, ++searched_) {
        std::pop_heap(open_.begin(), open_.end(), std::greater<>());
        const auto node = static_cast<uint32_t>(open_.back());
        open_.pop_back();
        if (nodes_[node].settled) continue;
        nodes_[node].settled = true;
        const Index<Lane> lane = visit_at(node).lane;
        const bool is_goal = lane == goal || lane == wanted.left || lane == wanted.right;
        if (is_goal || miss(node) < miss(nearest)) nearest = node;
        if (is_goal) break;
        leave(node, node == first ? room_to_change : streets.map.lanes[lane].length - 5_m, target, streets);
    }
    path_.clear();
    for (uint32_t node = nearest; node != first; node = nodes_[node].from) path_.push_back(visit_at(node).lane);
    return visit_at(nearest).lane;
}

uint32_t Router::queues_ms(const Streets& streets) const {
    uint32_t total = 0;
    for (const Index<Lane> lane : path_) total += queue_ms(lane, streets);
    return total;
}

uint32_t Router::plan(Car& car, const Streets& streets) {
    // The last lanes of the window are left for the next plan, so that no run of junctions is cut in two.
    constexpr uint32_t most_planned = route_window - 6;
    const Map& map = streets.map;
    Driver& driver = car.driver;
    reached_.reserve(std::min<size_t>(nodes_.size(), most_lanes_per_search * 8));
    open_.reserve(most_lanes_per_search * 4);
    path_.reserve(most_lanes_per_search);
    path_.clear();
    searched_ = 1;
    access_.emplace(car.access(map));

    const uint32_t kept = driver.cleared;
    const Index<Lane> start = lane_before(driver, kept);
    first_progress_ = progress_before(driver, kept, map);
    const Metres room = map.lanes[start].length - (kept == 0 ? driver.along + car.speed * 1_s : 5_m);
    if (map.lanes.has(driver.goal) && !car.has_destination() && would_stray(car, start, driver.goal, streets))
        driver.goal = {};
    const Index<Lane> last = map.lanes.has(driver.goal) ? search(start, room, driver.goal, streets) : start;
    // With no other way to do its task, a car goes up to the closure and tries for itself.
    const bool is_cut_off = car.assignment && streets.closures.any() && map.lanes.has(driver.goal) &&
                            last != driver.goal && (open_.empty() || streets.closures.is_blind(driver.goal));
    driver.insists = is_cut_off && (driver.insists || !streets.closures.is_blind(start));
    if (driver.insists) {
        heeds_closures_ = false;
        search(start, room, driver.goal, streets);
        heeds_closures_ = true;
    }
    const bool ends_trip = !car.has_destination() && driver.goal && last == start && driver.haste == 0_s;
    // Nobody joins a long jam for an errand that could be run elsewhere.
    if (!car.has_destination() && (last == start || (driver.in_crowd && queues_ms(streets) > longest_queues_ms))) {
        driver.goal = draw_goal(car, start, streets);
        if (driver.goal) search(start, room, driver.goal, streets);
    }
    const bool has_nowhere_to_go = !car.has_destination() && !driver.goal;
    if ((ends_trip || has_nowhere_to_go) && driver.in_crowd && car.fit == nullptr)
        driver.seeks_place = search_for_place;

    const size_t taken = std::min<size_t>(path_.size(), route_window - kept);
    if (taken > 0) {
        const auto rest = std::copy_n(path_.rbegin(), taken, driver.route.begin() + kept);
        std::fill(rest, driver.route.end(), Index<Lane>{});
        extend_route(car, streets);
    }
    driver.planned = static_cast<uint8_t>(std::clamp<size_t>(kept + path_.size(), kept + 1, most_planned));
    driver.replan_at = streets.world.after(streets.tuning.reroute);
    return searched_;
}

}  // namespace borough
