#pragma once

// A recording's ticks as times of day.

#include "protocol/recording/recording.hpp"

namespace borough {

class RecordingClock {
public:
    explicit RecordingClock(const Recording& recording);

    // Such as "2026-01-31T18:00:00.033Z".
    std::string utc(Tick tick) const { return utc_text(unix_ms(tick)); }

    // A tick's number, or a time such as "2026-01-31T18:00:05Z", which is UTC unless it has an offset. A time stands
    // for the ticks from `first` to `last`: those of its whole minute if it has no seconds, and so on.
    struct Span {
        int64_t first = 0;
        int64_t last = 0;
    };
    Result<Span> parse(std::string_view typed) const;

private:
    int64_t unix_ms(Tick tick) const;
    int64_t first_tick_from(int64_t ms) const;

    int64_t started_ms_;
    int64_t started_tick_;
    int64_t tick_rate_;
};

}  // namespace borough
