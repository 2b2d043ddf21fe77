#pragma once

// What is mapped beside the roads, and so how much room there is to widen them. It knows only the ground.

#include "content/bake/geometry/shapes.hpp"
#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

// A rectangle beside a road.
struct Plot {
    LinePose kerb;  // in the middle of its inner side
    int side = 1;   // it lies to the left of that
    double half_length = 0;
    double depth = 0;

    Vec at(double along, double out) const {
        return kerb.at + kerb.direction * along + left_of(kerb.direction) * (side * out);
    }
    Vec centre() const { return at(0, depth / 2); }
    Plot deeper(double by) const { return {kerb, side, half_length, depth + by}; }
    Bounds bounds(double margin) const { return Bounds::around(centre(), std::hypot(half_length, depth / 2) + margin); }
    bool touches(const Segment& segment, double margin) const;
    bool touches(const Segments& segments, double margin) const;
};

Plot plot_beside(const Road& road, double along, int side, double half_length, double depth);

// What stands on the ground, other than roads.
class Obstructions {
public:
    explicit Obstructions(const Layout& layout);

    // `margin` is for a pavement behind it. Mapped things may be cut back by up to `cut`.
    bool leave_room_for(const Plot& plot, double margin, double cut) const;

private:
    Segments fixed_;
    Segments yielding_;
    Layer covered_;
    Bounds bounds_;
};

class Roadside {
public:
    Roadside(const Layout& layout, const RoadPlan& plan);

    // What the source says of that side of the road there.
    Kerbside tags_at(const Plot& plot) const;
    // `is_mapped` if the source says that it is there, so that the buildings must be wrong.
    bool has_room(const Plot& plot, uint32_t road, double pavement, bool is_mapped) const;
    bool is_claimed(const Plot& plot, uint32_t road, double margin) const;
    void claim(const Plot& plot, uint32_t road);

private:
    const Layout& layout_;
    const RoadPlan& plan_;
    Obstructions obstructions_;
    Segments streets_;
    Segments roads_;
    Segments turns_;
    Segments claimed_;  // the outlines of plots, by road
};

}  // namespace borough::bake
