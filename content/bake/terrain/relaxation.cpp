#include "content/bake/terrain/relaxation.hpp"

namespace borough::bake {
namespace {

constexpr double full_pull = 2;  // metres
constexpr int steps_for_a_stiffness = 600;

// A bound on the curvature by Gershgorin's theorem, so that a step of its inverse never overshoots.
std::vector<double> step_sizes(const GradeProblem& problem, double stiffness) {
    std::vector<double> sizes;
    sizes.reserve(problem.pulls.size());
    for (const GradePull& pull : problem.pulls) sizes.push_back(pull.weight);
    for (const auto& [terms, scale] : {std::pair(&problem.wishes, 1.0), {&problem.limits, stiffness}}) {
        for (const GradeTerm& term : *terms) {
            const double all = std::abs(term.factors[0]) + std::abs(term.factors[1]) + std::abs(term.factors[2]);
            for (size_t i = 0; i < 3; ++i)
                sizes[term.stations[i]] += scale * term.weight * std::abs(term.factors[i]) * all;
        }
    }
    for (double& size : sizes) size = 1 / size;
    return sizes;
}

void find_gradient(const GradeProblem& problem, double stiffness, const std::vector<double>& elevations,
                   std::vector<double>& gradient) {
    for (size_t i = 0; i < elevations.size(); ++i) {
        const GradePull& pull = problem.pulls[i];
        const double miss = elevations[i] - std::clamp(elevations[i], pull.lowest, pull.highest);
        gradient[i] = pull.weight * std::clamp(miss, -full_pull, full_pull);
    }
    for (const auto& [terms, scale] : {std::pair(&problem.wishes, 1.0), {&problem.limits, stiffness}}) {
        for (const GradeTerm& term : *terms) {
            const double force = scale * term.weight * term.miss(elevations);
            if (force == 0) continue;
            for (size_t i = 0; i < 3; ++i) gradient[term.stations[i]] += force * term.factors[i];
        }
    }
}

}  // namespace

// Nesterov's accelerated descent. Limits begin soft, as stiff ones let whole streets move only slowly.
void relax(const GradeProblem& problem, std::vector<double>& elevations) {
    std::vector<double> gradient(elevations.size());
    for (const double stiffness : {10.0, 60.0, 400.0, 3000.0}) {
        const std::vector<double> sizes = step_sizes(problem, stiffness);
        std::vector<double> ahead = elevations;
        for (int step = 0; step < steps_for_a_stiffness; ++step) {
            find_gradient(problem, stiffness, ahead, gradient);
            const double momentum = step / (step + 3.0);
            for (size_t i = 0; i < elevations.size(); ++i) {
                double next = ahead[i] - sizes[i] * gradient[i];
                // On flat land ripples would die away through denormal numbers, which are slow.
                if (std::abs(next) < 1e-12) next = 0;
                ahead[i] = next + momentum * (next - elevations[i]);
                elevations[i] = next;
            }
        }
    }
}

}  // namespace borough::bake
