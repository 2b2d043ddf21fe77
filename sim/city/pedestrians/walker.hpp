#pragma once

// Following the map's walkways, which pedestrians and stray dogs have in common.

#include "sim/mechanics/locomotion.hpp"
#include "sim/mechanics/placing.hpp"

namespace borough {

struct Walker {
    Index<Walkway> way;  // none until it has found one
    Index<Walkway> next;
    Ratio side;  // where it likes to walk, from -1 at the right edge to 1 at the left
    bool cleared_to_cross = false;

    // The route: which way out to take at each of the next forks. With none left it strolls.
    std::array<uint8_t, 24> forks{};
    uint8_t fork_count = 0;
    uint8_t next_fork = 0;

    Index<Prop> prop;   // the next one in its way
    Metres look_again;  // how far along it next looks for one
    Metres furthest;    // along this walkway
    Tick moved_at = 0;  // when that last grew

    Index<Walkway> detour_from;  // the one that it left, while its navigator takes it round something

    static constexpr std::string_view label = "walker";
    static constexpr auto fields() {
        using T = Walker;
        return field_list(field("way", &T::way).working(), field("next", &T::next).working(),
                          field("side", &T::side).range(-1_x, 1_x).working(),
                          field("cleared_to_cross", &T::cleared_to_cross).working(),
                          field("forks", &T::forks).working(), field("fork_count", &T::fork_count).working(),
                          field("next_fork", &T::next_fork).working(), field("prop", &T::prop).working(),
                          field("look_again", &T::look_again).working(), field("furthest", &T::furthest).working(),
                          field("moved_at", &T::moved_at).working(), field("detour_from", &T::detour_from).working());
    }
};

enum class Stride : uint8_t {
    walking,
    strolling,  // it has just taken a fork with no route to say which
    waiting,    // at a kerb
    returning,  // to the walkways, from elsewhere or by a detour
    blocked,    // for so long that it has turned round
    nowhere,    // there is no walkway that it can reach
};

// One decision for each walker of a parallel pass. Make it outside that pass, and call finish() after it.
class Walking {
public:
    Walking(World& world, uint32_t chunks);

    // It does not turn off `goal`, so the caller sees it there however short that is.
    Stride advance(Chunk chunk, Slot slot, Speed pace, SteeringBatch& walks, Index<Walkway> goal = {}) const;
    void finish() const;
    // Starts to fetch the cells that advance() reads of it.
    void fetch_state(Slot slot) const;
    // Starts to fetch the parts of the map that those rows of a component will need, so that the waits overlap.
    void fetch_ways(const Table& component, Chunk rows) const;

    // Puts it on a walkway, with no route.
    void set_out(Slot slot, Index<Walkway> way) const;
    // After it was elsewhere by another's will.
    void forget_way(Slot slot) const { walkers[&Walker::way][walkers.row_of(slot)] = {}; }

    World& world;
    const Map& map;
    Locomotion locomotion;
    Columns<Walker> walkers;

private:
    Stride return_to_walkways(Chunk chunk, Slot slot, Speed pace) const;
    bool take_next(uint32_t row, Slot slot) const;
    bool is_obstructed(Slot slot, const Walkway& way, Offset on_way, bool is_hemmed_in) const;
    Stride begin_detour(Chunk chunk, Slot slot, Metres along, Speed pace) const;
    Stride head_for_clear_stretch(Slot slot, Speed pace) const;
    Stride follow_detour(Slot slot, Speed pace) const;
    Stride turn_back(Slot slot, Index<Walkway> way) const;

    Effects<Slot>& need_navigator_;
    Tick patience_ticks_;
};

// How far from the centre line a walker's centre may be.
inline Metres room_on(const Walkway& way) {
    constexpr Metres edge_margin = 0.32_m;
    return max(way.half_width - edge_margin, 0_m);
}

// How far along a walkway a point is, and how far to its left.
inline Offset position_on(const Map& map, const Walkway& way, Point at) {
    const Offset from_start = at - map.walk_nodes[way.from].at;
    return {dot(from_start, way.direction), cross(way.direction, from_start)};
}

// Never a crossing. None if there is none within reach on that level, or on any if none is given.
Index<Walkway> nearest_walkway(const Map& map, Point at, std::optional<Level> level, Metres reach);

// For one who is off the walkways: the nearest on its level, or on a map with height any that it can walk to.
Index<Walkway> walkway_to_rejoin(const Map& map, Point at, Level level);

}  // namespace borough
