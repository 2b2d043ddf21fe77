// What a road engineer asks of elevations: smooth, not steep, level where ways meet, and with headroom where they
// cross.

#include <queue>
#include <unordered_map>

#include "content/bake/terrain/profiles.hpp"
#include "content/bake/terrain/relaxation.hpp"

namespace borough::bake {
namespace {

struct WayStandard {
    double steepest;   // rise over run
    double crossfall;  // likewise, where another way meets it
    double headroom;   // beneath what crosses it
    double smoothness;
    double weight;  // so that paths give way to roads
};

constexpr WayStandard road_standard{0.12, 0.02, 5.2, 150, 1};
constexpr WayStandard path_standard{0.6, 0.1, 3, 15, 0.05};
constexpr double retaining_slope = 2.5;  // between ways that lie side by side
constexpr double shoulders = 1.5;        // pavings that are nearer than this become one
constexpr double landing_length = 2;     // of a way, before the one that it meets
constexpr double tie_reach = landing_length + station_spacing;
constexpr double tunnel_depth = 6;
constexpr double bridge_rise = 1.5;
constexpr double approach_length = 60;
constexpr double least_headroom = 2.6;  // for which ways grow steeper than their standard
constexpr double crossing_reach = 12;

const WayStandard& standard_of(const Station& station) { return station.is_road ? road_standard : path_standard; }

// Where another way passes nearest to a station.
struct Passing {
    uint32_t stretch = 0;
    double share = 0;
    double apart = HUGE_VAL;  // between the centre lines
    double gap = 0;           // between the pavings
    double overshoot = 0;     // past the other's end
    double sideways = 0;      // 1 if the other lies to the side, and 0 if it lies ahead or behind
};

// A station that lies over or under another way.
struct Overpass {
    uint32_t station = 0;
    Passing passing;
    bool is_upper = false;
};

class Grader {
public:
    Grader(Profiles& profiles, const Terrain& terrain)
        : profiles_(profiles), stations_(profiles.stations), terrain_(terrain), rises_(stations_.size()) {}

    uint32_t run() {
        for (uint32_t i = 0; i < stations_.size(); ++i) find_overpasses(i);
        for (uint32_t i = 0; i < stations_.size(); ++i) {
            problem_.pulls.push_back(pull_on(stations_[i]));
            if (profiles_.begins_stretch(i)) limit_stretch(i);
            tie_to_neighbours(i);
        }
        for (const auto& [ways, overpass] : overpasses_) keep_headroom(overpass);

        std::vector<double> elevations = first_guess();
        relax(problem_, elevations);
        for (size_t i = 0; i < stations_.size(); ++i) stations_[i].elevation = elevations[i];
        return count_low_crossings(elevations);
    }

private:
    using Distances = std::unordered_map<uint32_t, double>;
    using WayPair = std::pair<uint32_t, uint32_t>;

    GradePull pull_on(const Station& station) const {
        const double land = terrain_.elevation(station.at);
        const double weight = standard_of(station).weight;
        const double climbed = road_standard.steepest * station.to_ramp;
        if (station.level > 0) return {land + std::min(bridge_rise, climbed), HUGE_VAL, weight / 10};
        if (station.level < 0) return {-HUGE_VAL, land - std::min(tunnel_depth, climbed), weight / 10};
        // It is the bridge's approach that should rise, and not the road beneath that should dip.
        return {land, land, station.to_ramp < approach_length ? weight / 20 : weight};
    }

    void link(uint32_t a, uint32_t b, double rise) {
        rises_[a].emplace_back(b, rise);
        rises_[b].emplace_back(a, rise);
    }

    void limit_stretch(uint32_t i) {
        const WayStandard& standard = standard_of(stations_[i]);
        const Station& from = stations_[i];
        const Station& to = stations_[i + 1];
        // The inside of a bend is shorter, and so steeper.
        const double shortening =
            std::abs(angle_between(from.direction, to.direction)) * std::max(from.left, from.right) / 2;
        const double rise =
            standard.steepest * std::max(distance(from.at, to.at) - shortening, 0.3 * (to.along - from.along));
        problem_.limits.push_back({{i, i + 1, i}, {1, -1, 0}, -rise, rise, standard.weight});
        link(i, i + 1, rise);
        if (stations_[i].level != 0) problem_.wishes.push_back({{i, i + 1, i}, {1, -1, 0}, 0, 0, standard.weight});
        if (profiles_.begins_stretch(i + 1))
            problem_.wishes.push_back({{i, i + 1, i + 2}, {1, -2, 1}, 0, 0, standard.smoothness * standard.weight});
    }

    Passing passing_of(const Station& station, uint32_t stretch) const {
        const Station& from = stations_[stretch];
        const Station& to = stations_[stretch + 1];
        const Vec foot = nearest_on_segment(station.at, from.at, to.at);
        const double apart = distance(station.at, foot);
        const Vec toward = unit(foot - station.at);
        const double own_reach = station.reach_toward(foot) * std::abs(cross(station.direction, toward));
        return {stretch,
                distance(from.at, foot) / std::max(distance(from.at, to.at), 1e-6),
                apart,
                apart - from.reach_toward(station.at) - own_reach,
                std::abs(dot(station.at - foot, unit(to.at - from.at))),
                1 - std::abs(dot(station.direction, toward))};
    }

    // One for each way. A way passes itself only where it has turned round.
    std::map<uint32_t, Passing> passings(const Station& station, Level level, double reach) const {
        std::map<uint32_t, Passing> nearest;
        const double search = reach + std::max(station.left, station.right);
        for (const uint32_t stretch : profiles_.stretches_near(station.at, level, search)) {
            const Station& other = stations_[stretch];
            const Passing passing = passing_of(station, stretch);
            const bool has_turned = std::abs(other.along - station.along) > 2 * passing.apart + 2 * station_spacing;
            if (passing.gap > reach || (other.way == station.way && !has_turned)) continue;
            if (Passing& best = nearest[other.way]; passing.apart < best.apart) best = passing;
        }
        return nearest;
    }

    static GradeTerm above(uint32_t station, const Passing& passing, double lowest, double highest, double weight) {
        return {{station, passing.stretch, passing.stretch + 1},
                {1, passing.share - 1, -passing.share},
                lowest,
                highest,
                weight};
    }

    void find_overpasses(uint32_t i) {
        constexpr double least_overlap = 0.3;
        const Station& station = stations_[i];
        for (const Level level : profiles_.levels) {
            if (station.is_on(level)) continue;
            for (const auto& [way, passing] : passings(station, level, 0)) {
                const Station& other = stations_[passing.stretch];
                if (other.level != level || other.is_on(station.level)) continue;
                if (passing.gap >= -least_overlap || passing.overshoot >= station_spacing / 2) continue;
                overpasses_.emplace(std::minmax(station.way, way), Overpass{i, passing, station.level > level});
            }
        }
    }

    // A way that runs over the mouth of a tunnel is close to its approach, but does not meet it.
    bool passes_over_or_under(const Station& station, uint32_t way) const {
        const auto [first, last] = overpasses_.equal_range(std::minmax(station.way, way));
        return std::any_of(first, last, [&](const auto& found) {
            return distance(stations_[found.second.station].at, station.at) < crossing_reach;
        });
    }

    // Ways that touch are level with each other there. That is all that a junction is.
    void tie_to_neighbours(uint32_t i) {
        const Station& station = stations_[i];
        for (const Level level : std::set{station.level, station.shared_level}) {
            for (const auto& [way, passing] : passings(station, level, tie_reach)) {
                const Station& other = stations_[passing.stretch];
                if ((station.is_road && !other.is_road) || passes_over_or_under(station, way)) continue;
                const WayStandard& standard = standard_of(other);
                const double wall = retaining_slope * passing.sideways * std::max(passing.gap - shoulders, 0.0);
                const double climb = standard_of(station).steepest * std::max(passing.gap - landing_length, 0.0);
                const double rise =
                    standard.crossfall * passing.apart + standard.steepest * passing.overshoot + wall + climb;
                problem_.limits.push_back(above(i, passing, -rise, rise, standard_of(station).weight / 2));
                const double to_nearer_end = std::min(passing.share, 1 - passing.share) * station_spacing;
                link(i, passing.stretch + (passing.share > 0.5 ? 1 : 0), rise + standard.steepest * to_nearer_end);
            }
        }
    }

    // Dijkstra's algorithm, over how far elevations may differ.
    Distances spread(Distances reached, double furthest) const {
        using Entry = std::pair<double, uint32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        for (const auto& [station, value] : reached) queue.emplace(value, station);
        while (!queue.empty()) {
            const auto [value, station] = queue.top();
            queue.pop();
            if (value > reached[station]) continue;
            for (const auto& [next, rise] : rises_[station]) {
                if (value + rise > furthest) continue;
                const auto [found, is_new] = reached.try_emplace(next, value + rise);
                if (!is_new && found->second <= value + rise) continue;
                found->second = value + rise;
                queue.emplace(value + rise, next);
            }
        }
        return reached;
    }

    static GradeTerm clearing(const Overpass& overpass, double room, double weight) {
        return overpass.is_upper ? above(overpass.station, overpass.passing, room, HUGE_VAL, weight)
                                 : above(overpass.station, overpass.passing, -HUGE_VAL, -room, weight);
    }

    // The standard's headroom gives way to grades, and grades give way to the least headroom.
    void keep_headroom(const Overpass& overpass) {
        constexpr double usable_share = 0.85;  // of what the ways between the two could climb
        const Station& station = stations_[overpass.station];
        const Station& other = stations_[overpass.passing.stretch];
        const double wanted = standard_of(overpass.is_upper ? other : station).headroom;
        const Distances reached = spread({{overpass.station, 0}}, wanted / usable_share);
        const auto found = reached.find(overpass.passing.stretch);
        const double room = found != reached.end() ? usable_share * found->second : wanted;
        const double weight = std::min(standard_of(station).weight, standard_of(other).weight);
        problem_.limits.push_back(clearing(overpass, room, weight / 10));
        problem_.limits.push_back(clearing(overpass, least_headroom, weight * 8));
    }

    // Midway between the highest and the lowest elevations that keep to the limits and touch the land.
    std::vector<double> first_guess() const {
        Distances land;
        Distances inverted;
        for (uint32_t i = 0; i < stations_.size(); ++i) {
            if (stations_[i].level != 0) continue;
            land[i] = terrain_.elevation(stations_[i].at);
            inverted[i] = -land[i];
        }
        Distances beneath = spread(std::move(land), HUGE_VAL);
        Distances over = spread(std::move(inverted), HUGE_VAL);
        std::vector<double> guess(stations_.size());
        for (uint32_t i = 0; i < stations_.size(); ++i) {
            const double apart_from_land = terrain_.elevation(stations_[i].at) + tunnel_depth * stations_[i].level;
            guess[i] = beneath.contains(i) ? (beneath[i] - over[i]) / 2 : apart_from_land;
        }
        return guess;
    }

    uint32_t count_low_crossings(const std::vector<double>& elevations) const {
        constexpr double standing_room = 2.2;
        std::set<WayPair> low;
        for (const auto& [ways, overpass] : overpasses_) {
            if (clearing(overpass, standing_room, 1).miss(elevations) != 0) low.insert(ways);
        }
        return count_of(low);
    }

    const Profiles& profiles_;
    std::vector<Station>& stations_;
    const Terrain& terrain_;
    GradeProblem problem_;
    std::multimap<WayPair, Overpass> overpasses_;
    std::vector<std::vector<std::pair<uint32_t, double>>> rises_;  // from each station to its neighbours
};

}  // namespace

uint32_t grade(Profiles& profiles, const Terrain& terrain) { return Grader(profiles, terrain).run(); }

}  // namespace borough::bake
