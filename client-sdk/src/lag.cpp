#include "client-sdk/src/lag.hpp"

#include <algorithm>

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
    if (samples_.empty()) {
        value_ = lag;
        followed_at_ = now;
    }
    samples_.push_back({now, lag});
    while (samples_.front().time < now - lag_window_seconds * second_) samples_.pop_front();
    const auto [best, worst] =
        std::minmax_element(samples_.begin(), samples_.end(), [](Sample a, Sample b) { return a.lag < b.lag; });
    wanted_ = std::min(worst->lag, best->lag + widest_spread_seconds * second_);
}

double WorstLag::follow(double now) {
    const double passed = std::max(now - followed_at_, 0.0);
    followed_at_ = now;
    const double gap = wanted_ - value_;
    const bool jumps = gap > jump_up_seconds * second_ || gap < -jump_down_seconds * second_;
    value_ += jumps ? gap : std::clamp(gap, -fall_rate * passed, rise_rate * passed);
    return value_;
}

}  // namespace borough::sdk
