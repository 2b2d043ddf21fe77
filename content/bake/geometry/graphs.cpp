#include "content/bake/geometry/graphs.hpp"

namespace borough::bake {

// Kosaraju's algorithm, with no recursion.
std::vector<uint32_t> strong_components(const Links& next) {
    Links previous(next.size());
    std::vector<uint32_t> finished;
    std::vector<uint32_t> tried(next.size(), nothing);
    std::vector<uint32_t> stack;
    const auto enter = [&](uint32_t node) {
        if (tried[node] != nothing) return;
        tried[node] = 0;
        stack.push_back(node);
    };
    for (uint32_t root = 0; root < next.size(); ++root) {
        for (enter(root); !stack.empty();) {
            const uint32_t node = stack.back();
            if (tried[node] < next[node].size()) {
                const uint32_t to = next[node][tried[node]++];
                previous[to].push_back(node);
                enter(to);
            } else {
                finished.push_back(node);
                stack.pop_back();
            }
        }
    }
    std::vector<uint32_t> component(next.size(), nothing);
    std::reverse(finished.begin(), finished.end());
    for (const uint32_t root : finished) {
        for (stack.push_back(root); !stack.empty();) {
            const uint32_t node = stack.back();
            stack.pop_back();
            if (component[node] != nothing) continue;
            component[node] = root;
            stack.insert(stack.end(), previous[node].begin(), previous[node].end());
        }
    }
    return component;
}

Ranking rank_groups(const std::vector<uint32_t>& group, const std::vector<double>& weight) {
    std::vector<double> total(group.size());
    std::vector<uint32_t> order;
    for (uint32_t i = 0; i < group.size(); ++i) {
        total[group[i]] += weight[i];
        if (group[i] == i) order.push_back(i);
    }
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return total[a] > total[b]; });
    Ranking ranking{std::vector<uint32_t>(group.size()), {}};
    for (const uint32_t name : order) {
        ranking.rank[name] = count_of(ranking.weight);
        ranking.weight.push_back(total[name]);
    }
    for (uint32_t i = 0; i < group.size(); ++i) ranking.rank[i] = ranking.rank[group[i]];
    return ranking;
}

}  // namespace borough::bake
