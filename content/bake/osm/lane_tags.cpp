#include "content/bake/osm/lane_tags.hpp"

#include "content/bake/osm/access.hpp"
#include "content/bake/osm/values.hpp"

namespace borough::bake {
namespace {

// Directions are 0 along the way's nodes and 1 against them.
constexpr std::array<std::string_view, 2> direction_suffixes{":forward", ":backward"};

Arrows arrows_of(std::string_view value) {
    Arrows arrows = 0;
    for (const std::string_view turn : list_items(value)) {
        if (is_one_of(turn, {"left", "slight_left", "sharp_left"})) arrows |= arrow_left;
        if (is_one_of(turn, {"right", "slight_right", "sharp_right"})) arrows |= arrow_right;
        if (turn == "through") arrows |= arrow_through;
        if (turn == "reverse") arrows |= arrow_back;
    }
    return arrows;
}

bool runs_as_drawn(std::string_view oneway) { return is_one_of(oneway, {"yes", "true", "1", "reversible"}); }
bool runs_against(std::string_view oneway) { return is_one_of(oneway, {"-1", "reverse"}); }
bool runs_both_ways(std::string_view oneway) { return is_one_of(oneway, {"no", "false", "0", "alternating"}); }

// The direction of a one-way street.
std::optional<size_t> only_direction(const Tags& tags) {
    const std::string_view value = tag_for_cars(tags, "oneway");
    if (runs_as_drawn(value)) return 0;
    if (runs_against(value)) return 1;
    if (runs_both_ways(value)) return std::nullopt;
    const bool implied =
        tags["highway"].starts_with("motorway") || is_one_of(tags["junction"], {"roundabout", "circular"});
    return implied ? std::optional<size_t>(0) : std::nullopt;
}

// `lanes` counts bus lanes but not cycle lanes. A list by lane has both, from the driver's left.
class LaneTags {
public:
    LaneTags(const Tags& tags, Rank rank, Side drive_on)
        : tags_(tags), rank_(rank), drive_on_(drive_on), only_(only_direction(tags)) {}

    bool is_open(size_t way) const {
        return only_.value_or(way) == way && admits_cars(tags_, direction_suffixes[way]).value_or(true);
    }

    CarLanes read(size_t way) const {
        if (!is_open(way)) return {};
        const std::optional<int> mapped = mapped_count(way);
        const std::vector<bool> closed = closed_lanes(list_suffix(way));
        const bool placed = std::ranges::count(closed, true) > 0;
        const int listed = static_cast<int>(placed ? closed.size() : list("turn", list_suffix(way)).size());
        const int all = placed ? listed : mapped.value_or(listed > 0 ? listed : usual_count());
        CarLanes lanes{all};
        if (placed) lanes.count = static_cast<int>(std::ranges::count(closed, false));
        if (!placed && (mapped || listed > 0)) lanes.count -= bus_lanes(way, all);

        // Bus lanes that are only counted are taken to be at the kerb.
        const auto is_for_cars = [&](int lane) {
            if (placed) return !closed[lane];
            return drive_on_ == Side::right ? lane < lanes.count : lane >= all - lanes.count;
        };
        const std::vector<std::string_view> turns = list("turn", list_suffix(way));
        const std::vector<std::string_view> limits = list("maxspeed", list_suffix(way));
        Arrows of_bus_lanes = 0;
        for (int lane = 0; lane < all; ++lane) {
            if (std::ssize(limits) == all && is_for_cars(lane)) lanes.limits.push_back(limits[lane]);
            if (std::ssize(turns) != all) continue;
            if (is_for_cars(lane)) lanes.arrows.push_back(arrows_of(turns[lane]));
            if (!is_for_cars(lane) && !placed) of_bus_lanes |= arrows_of(turns[lane]);
        }
        keep_kerbside_turn(of_bus_lanes, lanes.arrows);
        if (std::ssize(turns) != all && std::ssize(turns) == lanes.count)
            std::ranges::transform(turns, std::back_inserter(lanes.arrows), arrows_of);

        const int at_kerb = drive_on_ == Side::right ? all - 1 : 0;
        lanes.has_bus_lane =
            lanes.count > 0 && (placed ? is_marked_for_buses(way, at_kerb) : has_counted_bus_lane(way, all));
        lanes.count = std::min(lanes.count, max_lanes);
        if (std::ssize(lanes.arrows) != lanes.count) lanes.arrows.clear();
        lanes.arrows_misfit = lanes.count > 0 && lanes.arrows.empty() && !turns.empty();
        return lanes;
    }

private:
    std::string_view tag(std::string_view key, std::string_view suffix) const {
        return tags_[std::string(key).append(suffix)];
    }
    int count(std::string_view key, std::string_view suffix = "") const {
        return std::max(whole_number(tag(key, suffix), 0), 0);
    }

    // On a one-way street the direction may go unsaid.
    std::array<std::string, 2> list_suffix(size_t way) const {
        return {std::string(":lanes").append(direction_suffixes[way]), only_ ? ":lanes" : ""};
    }
    std::vector<std::string_view> list(std::string_view key, const std::array<std::string, 2>& suffixes) const {
        const std::string_view value = tag(key, suffixes[0]);
        return list_items(value.empty() && !suffixes[1].empty() ? tag(key, suffixes[1]) : value, '|');
    }

    std::vector<bool> closed_lanes(const std::array<std::string, 2>& suffixes) const {
        std::vector<bool> closed;
        // Each key overrides those before it.
        const auto apply = [&](std::string_view key, auto admits) {
            const std::vector<std::string_view> values = list(key, suffixes);
            closed.resize(std::max(closed.size(), values.size()));
            for (size_t i = 0; i < values.size(); ++i) closed[i] = !admits(values[i]).value_or(!closed[i]);
        };
        const auto unless_theirs = [](std::string_view value) {
            return value == "designated" ? std::optional(false) : std::nullopt;
        };
        for (const std::string_view key : {"bus", "psv", "taxi", "hov"}) apply(key, unless_theirs);
        // Otherwise cyclists share a lane with cars.
        if (std::ssize(list("bicycle", suffixes)) > count("lanes", suffixes[0].substr(6)) &&
            std::ssize(list("bicycle", suffixes)) > (only_ ? count("lanes") : count("lanes") / 2))
            apply("bicycle", unless_theirs);
        for (const std::string_view key : {"access", "vehicle", "motor_vehicle", "motorcar"}) apply(key, admits_public);
        return closed;
    }

    int usual_count() const {
        const bool minor =
            tags_["highway"].ends_with("_link") || is_one_of(tags_["junction"], {"roundabout", "circular"});
        return only_ && rank_ >= Rank::primary && !minor ? 2 : 1;
    }

    int counted_bus_lanes(std::string_view suffix) const {
        return std::max({count("lanes:bus", suffix) + count("lanes:taxi", suffix), count("lanes:psv", suffix),
                         count("lanes:hov", suffix)});
    }

    int busways(std::string_view kind) const {
        if (tags_["busway:both"] == kind) return 2;
        if (tags_["busway"] == kind) return only_ ? 1 : 2;
        return (tags_["busway:left"] == kind ? 1 : 0) + (tags_["busway:right"] == kind ? 1 : 0);
    }

    // Of a one-way street, the lanes in which buses go the other way.
    int contraflow_lanes(size_t way) const {
        const std::string_view against = direction_suffixes[1 - way];
        if (!tag("lanes", against).empty()) return count("lanes", against);
        const bool exempt = tags_["oneway:bus"] == "no" || tags_["oneway:psv"] == "no" || tags_["oneway"] == "no";
        return std::max({counted_bus_lanes(against), busways("opposite_lane"), exempt ? 1 : 0});
    }

    std::optional<int> mapped_count(size_t way) const {
        if (const int own = whole_number(tag("lanes", direction_suffixes[way]), -1); own >= 0) return own;
        if (count("lanes") == 0) return std::nullopt;
        const int total = count("lanes") - count("lanes:both_ways");
        if (only_) return std::max(total - contraflow_lanes(way), 1);
        const auto listed = [&](size_t which) { return static_cast<int>(list("turn", list_suffix(which)).size()); };
        int other = way == 0 ? total / 2 : total - total / 2;
        // The arrows, or else the bus lanes, tell which way has the odd lane.
        if (total % 2 == 1 && counted_bus_lanes(":backward") > counted_bus_lanes(":forward")) other = total - other;
        if (listed(1 - way) > 0 && listed(1 - way) < total) other = listed(1 - way);
        if (listed(way) > 0 && listed(way) < total) other = total - listed(way);
        return std::max(total - whole_number(tag("lanes", direction_suffixes[1 - way]), other), 1);
    }

    // Only a tag that names the direction can take its last lane.
    int bus_lanes(size_t way, int all) const {
        if (const int own = counted_bus_lanes(direction_suffixes[way]); own > 0) return std::min(own, all);
        const int opposite =
            std::max(counted_bus_lanes(direction_suffixes[1 - way]), only_ ? contraflow_lanes(way) : 0);
        const int in_lists = only_ ? 0 : static_cast<int>(std::ranges::count(closed_lanes({":lanes", ""}), true));
        int taken = std::max(std::max(counted_bus_lanes(""), in_lists) - opposite, 0);
        if (only_) {
            taken = std::max(taken, busways("lane") - (counted_bus_lanes("") > 0 ? opposite : 0));
        } else {
            const int other = mapped_count(1 - way).value_or(all);
            const bool takes_odd = all > other || (all == other && way == 0);
            if (opposite == 0) taken = (taken + (takes_odd ? 1 : 0)) / 2;
            const bool on_left = (way == 0) == (drive_on_ == Side::left);
            if (tags_.first_of({on_left ? "busway:left" : "busway:right", "busway:both", "busway"}) == "lane")
                taken = std::max(taken, 1);
        }
        return std::clamp(taken, 0, std::max(all - 1, 0));
    }

    bool is_marked_for_buses(size_t way, int lane) const {
        return std::ranges::any_of(std::array{"bus", "psv"}, [&](std::string_view key) {
            const std::vector<std::string_view> values = list(key, list_suffix(way));
            return lane < std::ssize(values) && values[lane] == "designated";
        });
    }

    // If the lanes are not counted, it is beside the usual number.
    bool has_counted_bus_lane(size_t way, int all) const {
        return tags_.first_of({"lanes:hov", "lanes:taxi"}).empty() &&
               bus_lanes(way, mapped_count(way) ? all : all + 1) > 0;
    }

    // Cars cross a bus lane to turn off on its side.
    void keep_kerbside_turn(Arrows of_bus_lanes, std::vector<Arrows>& arrows) const {
        const Arrows turn = of_bus_lanes & (drive_on_ == Side::right ? arrow_right : arrow_left);
        if (arrows.empty() || turn == 0) return;
        Arrows& outer = drive_on_ == Side::right ? arrows.back() : arrows.front();
        outer = static_cast<Arrows>((outer == 0 ? arrow_through : outer) | turn);
    }

    const Tags& tags_;
    Rank rank_;
    Side drive_on_;
    std::optional<size_t> only_;
};

}  // namespace

bool has_readable_oneway(const Tags& tags) {
    const std::string_view value = tag_for_cars(tags, "oneway");
    return value.empty() || runs_as_drawn(value) || runs_against(value) || runs_both_ways(value);
}

std::array<CarLanes, 2> read_car_lanes(const Tags& tags, Rank rank, Side drive_on) {
    const LaneTags reader(tags, rank, drive_on);
    std::array<CarLanes, 2> lanes{reader.read(0), reader.read(1)};
    // It takes an access tag on the whole way to close it.
    if (lanes[0].count + lanes[1].count == 0) {
        for (const size_t way : {0U, 1U}) lanes[way].count = reader.is_open(way) ? 1 : 0;
    }
    return lanes;
}

}  // namespace borough::bake
