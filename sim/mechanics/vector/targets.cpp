#include "sim/mechanics/vector/targets.hpp"

#include <hwy/targets.h>

#include "sim/core/text.hpp"

namespace borough {
namespace {

// A build with one target does not link Highway's library.
#ifdef HWY_COMPILE_ONLY_STATIC
std::vector<int64_t> enabled_targets() { return {HWY_STATIC_TARGET}; }
void enable_only(int64_t) {}
#else
std::vector<int64_t> enabled_targets() { return hwy::SupportedAndGeneratedTargets(); }
void enable_only(int64_t target) { hwy::SetSupportedTargetsForTest(target); }
#endif

std::vector<int64_t> all_targets() {
    static const std::vector<int64_t> targets = enabled_targets();
    return targets;
}

}  // namespace

std::vector<std::string_view> vector_targets() {
    std::vector<std::string_view> found;
    for (const int64_t target : all_targets()) found.emplace_back(hwy::TargetName(target));
    return found;
}

std::string_view current_vector_target() { return hwy::TargetName(enabled_targets().front()); }

bool use_vector_target(std::string_view name) {
    for (const int64_t target : all_targets()) {
        if (!name.empty() && !same_keyword(name, hwy::TargetName(target))) continue;
        enable_only(name.empty() ? 0 : target);
        return true;
    }
    return false;
}

}  // namespace borough
