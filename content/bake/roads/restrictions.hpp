#pragma once

// Turn restrictions, from the streets of the layout to the roads of the plan.

#include "content/bake/roads/road_plan.hpp"

namespace borough::bake {

void place_turn_rules(const Layout& layout, RoadPlan& plan);

// By the rules at the node that `from` arrives at.
bool rules_allow(const RoadPlan& plan, Arm from, Arm to);

// The drives that the restrictions through other streets forbid.
class ForbiddenPaths {
public:
    using Path = std::vector<Arm>;  // roads, each by the end that it is entered at

    explicit ForbiddenPaths(const RoadPlan& plan);

    // Drives on through a junction. Gives the last roads that begin a forbidden path, or just `to` if there are none,
    // and nothing if the drive is forbidden.
    std::optional<Path> progress(Path driven, const Path& through, Arm to) const;
    // Each progress that a car on that road may have made.
    const std::set<Path>& beginnings_on(Arm road) const;

private:
    void add(const RoadPlan& plan, const ViaRule& rule);
    void forbid(Path path, Arm last);
    bool drive_on(Path& driven, Arm next) const;

    std::set<Path> forbidden_;
    std::map<Arm, std::set<Path>> beginnings_;  // by their last road
};

}  // namespace borough::bake
