#pragma once

// Finding elevations that keep to limits and otherwise stay near the land, as a convex problem.

#include <array>
#include <cmath>
#include <vector>

#include "content/bake/geometry/graphs.hpp"

namespace borough::bake {

// A weighted sum of elevations is to lie between two bounds. What it misses by is squared, and counts by `weight`.
struct GradeTerm {
    std::array<uint32_t, 3> stations{};
    std::array<double, 3> factors{};
    double lowest = 0;
    double highest = 0;
    double weight = 1;

    double miss(const std::vector<double>& elevations) const {
        double sum = 0;
        for (size_t i = 0; i < 3; ++i) sum += factors[i] * elevations[stations[i]];
        return sum - std::clamp(sum, lowest, highest);
    }
};

// Draws one elevation into a range, with a force that stops growing, so that it never overcomes a limit.
struct GradePull {
    double lowest = 0;
    double highest = 0;
    double weight = 1;
};

struct GradeProblem {
    std::vector<GradePull> pulls;  // one for each station
    std::vector<GradeTerm> wishes;
    std::vector<GradeTerm> limits;  // these are made far stiffer
};

// Improves a first guess.
void relax(const GradeProblem& problem, std::vector<double>& elevations);

}  // namespace borough::bake
