#pragma once

#include <algorithm>

#include "protocol/transport/transport.hpp"

namespace borough {

// So many a second, of which some seconds' worth may come at once, as they do after a stall.
class RateLimit {
public:
    RateLimit(uint32_t per_second, Time burst) : cost_(Time(std::chrono::seconds(1)) / per_second), burst_(burst) {}

    bool allows(Time now) {
        const Time paid_until = std::max(paid_until_, now) + cost_;
        if (paid_until > now + burst_) return false;
        paid_until_ = paid_until;
        return true;
    }

private:
    Time cost_;
    Time burst_;
    Time paid_until_ = Time::min();
};

}  // namespace borough
