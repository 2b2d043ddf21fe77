#include "client-sdk/src/lag.hpp"

#include <algorithm>
#include <functional>

namespace borough::sdk {
namespace {

constexpr double lag_window_seconds = 3;
// A lag this far above the best is a stall, which no buffer should try to cover.
constexpr double widest_spread_seconds = 0.25;
constexpr double jump_up_seconds = 0.1;
constexpr double jump_down_seconds = 0.5;
// As shares of the time that passes.
constexpr double rise_rate = 0.2;
constexpr double fall_rate = 0.05;

}  // namespace

void WorstLag::add(double now, double lag) {
    if (worst_.empty()) {
        value_ = lag;
        followed_at_ = now;
    }
    // Adds the sample to a sliding window, and gives the window's extreme.
    const auto slide = [&](std::deque<Sample>& candidates, auto beats) {
        while (!candidates.empty() && !beats(candidates.back().lag, lag)) candidates.pop_back();
        candidates.push_back({now, lag});
        while (candidates.front().time < now - lag_window_seconds * tick_rate_) candidates.pop_front();
        return candidates.front().lag;
    };
    const double worst = slide(worst_, std::greater());
    const double best = slide(best_, std::less());
    wanted_ = std::min(worst, best + widest_spread_seconds * tick_rate_);
}

double WorstLag::follow(double now) {
    const double passed = std::max(now - followed_at_, 0.0);
    followed_at_ = now;
    const double gap = wanted_ - value_;
    const bool jumps = gap > jump_up_seconds * tick_rate_ || gap < -jump_down_seconds * tick_rate_;
    value_ += jumps ? gap : std::clamp(gap, -fall_rate * passed, rise_rate * passed);
    return value_;
}

}  // namespace borough::sdk
