#include "sim/mechanics/vector/targets.hpp"

#include <hwy/targets.h>

#include "sim/core/text.hpp"

namespace borough {
namespace {

std::vector<int64_t> all_targets() {
    static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}

}  // namespace

std::vector<std::string_view> vector_targets() {
    std::vector<std::string_view> found;
    for (const int64_t target : all_targets()) found.emplace_back(hwy::TargetName(target));
    return found;
}

std::string_view current_vector_target() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

bool use_vector_target(std::string_view name) {
    for (const int64_t target : all_targets()) {
        if (!name.empty() && !same_keyword(name, hwy::TargetName(target))) continue;
        hwy::SetSupportedTargetsForTest(name.empty() ? 0 : target);
        return true;
    }
    return false;
}

}  // namespace borough
