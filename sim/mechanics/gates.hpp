#pragma once

// Gates open for people and cars, and are walls to everything else.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class GateActivity : uint8_t { closed, open };
constexpr auto choices(GateActivity) { return names("closed", "open"); }

// One stands in each of the map's gateways.
struct Gate {
    bool open = false;
    GateActivity activity = GateActivity::closed;  // the same, as clients see it
    Tick closes_at = 0;

    static constexpr std::string_view label = "gate";
    static constexpr auto fields() {
        return field_list(field("open", &Gate::open).working().traced_as("open"),
                          field("activity", &Gate::activity).working().in_spare(Spare::activity),
                          field("closes_at", &Gate::closes_at).working());
    }
};

// Row N is the map's gateway N, which stands open for good if its gate is removed.
struct GatePost {
    EntityId gate;

    static constexpr std::string_view label = "gate_posts";
    static constexpr auto fields() { return field_list(field("gate", &GatePost::gate)); }
};

struct GateTuning {
    Metres reach = 3_m;
    Seconds delay = 1_s;  // from when the last has gone
    Metres height = 3_m;  // in a map with height, where rays may pass over

    static constexpr std::string_view label = "tuning.gate";
    static constexpr auto fields() {
        return field_list(field("reach", &GateTuning::reach).range(0.5_m, 50_m),
                          field("delay", &GateTuning::delay).range(0_s, 3600_s),
                          field("height", &GateTuning::height).range(0.1_m, 100_m));
    }
};

// The map's walls together with the gates that are closed now. Make it outside parallel code.
class Barriers {
public:
    explicit Barriers(const World& world);

    const Map& map() const { return world_.map(); }

    // Whether the straight line crosses a closed gate.
    bool gate_between(Point from, Point to, Level level) const { return first_gate(from, to, level).has_value(); }
    // Whether it crosses a wall or a closed gate. Props do not count.
    bool stand_between(Point from, Point to, Level level) const;
    // How far a shot gets along the line.
    Point ray_end(Point from, Point to, Level level) const;
    bool can_see(Point from, Point to, Level level) const { return ray_end(from, to, level) == to; }

    // For a map with height: the first solid or closed gate on a ray in space. A gate's hit has no triangle.
    std::optional<RayHit> cast(const Point3& from, const Point3& to) const;

private:
    template <class F>
    void for_each_closed_gate(Point from, Point to, F visit) const;
    std::optional<Point> first_gate(Point from, Point to, Level level) const;

    const World& world_;
    const BoxIndex& gateways_;
};

// The `gates` system, which comes after bodies and vehicles have moved.
void register_gates(Registry& registry);

}  // namespace borough
