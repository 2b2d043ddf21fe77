#pragma once

#include <deque>

namespace borough::sdk {

// Follows the worst of the recent lags, smoothly, so that a clock set by it is seldom early and never jerks.
// Times and lags are in ticks.
class WorstLag {
public:
    explicit WorstLag(double tick_rate) : tick_rate_(tick_rate) {}

    void add(double now, double lag);
    // Needs a sample first.
    double follow(double now);

private:
    struct Sample {
        double time;
        double lag;
    };

    double tick_rate_;
    // The samples that no later one beats, oldest first.
    std::deque<Sample> worst_;
    std::deque<Sample> best_;
    double wanted_ = 0;
    double value_ = 0;
    double followed_at_ = 0;
};

}  // namespace borough::sdk
