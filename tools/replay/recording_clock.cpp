#include "tools/replay/recording_clock.hpp"

#include <charconv>
#include <chrono>

namespace borough {
namespace {

// Takes a date and time apart, from the left.
class TimeText {
public:
    explicit TimeText(std::string_view text) : rest_(text) {}

    bool sound = true;

    bool done() const { return rest_.empty(); }
    bool at_digit() const { return !done() && rest_[0] >= '0' && rest_[0] <= '9'; }
    bool skip(std::string_view word) {
        const bool found = same_keyword(rest_.substr(0, word.size()), word);
        if (found) rest_.remove_prefix(word.size());
        return found;
    }
    bool skip_one_of(std::string_view characters) {
        const bool found = !done() && characters.find(rest_[0]) != std::string_view::npos;
        if (found) rest_.remove_prefix(1);
        return found;
    }
    int number(int digits, int highest) {
        int value = 0;
        for (int i = 0; i < digits; ++i) {
            sound = sound && at_digit();
            if (!sound) return 0;
            value = value * 10 + rest_[0] - '0';
            rest_.remove_prefix(1);
        }
        sound = sound && value <= highest;
        return value;
    }

private:
    std::string_view rest_;
};

struct Period {
    int64_t from_ms;
    int64_t length_ms;
};

std::optional<Period> parse_time(std::string_view typed) {
    TimeText text(typed);
    const int year = text.number(4, 9999);
    const int month = text.skip_one_of("-/") ? text.number(2, 12) : 0;
    const int day = text.skip_one_of("-/") ? text.number(2, 31) : 0;
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok()) return std::nullopt;
    Period period{std::chrono::sys_days(date).time_since_epoch().count() * int64_t{86'400'000}, 86'400'000};
    const auto narrow = [&](int value, int64_t length_ms) { period = {period.from_ms + value * length_ms, length_ms}; };
    if (text.skip_one_of("Tt ")) narrow(text.number(2, 23), 3'600'000);
    if (text.skip_one_of(":")) narrow(text.number(2, 59), 60'000);
    if (text.skip_one_of(":")) narrow(text.number(2, 60), 1000);
    if (period.length_ms == 1000 && text.skip_one_of(".,")) {
        while (text.at_digit()) {
            const int digit = text.number(1, 9);
            if (period.length_ms > 1) narrow(digit, period.length_ms / 10);
        }
    }
    text.skip_one_of(" ");
    if (!text.skip("z")) text.skip("utc");
    if (const int sign = text.skip_one_of("+") ? 1 : text.skip_one_of("-") ? -1 : 0; sign != 0) {
        const int hours = text.number(2, 23);
        text.skip_one_of(":");
        period.from_ms -= int64_t{sign} * (hours * 60 + (text.done() ? 0 : text.number(2, 59))) * 60'000;
    }
    return text.sound && text.done() ? std::optional(period) : std::nullopt;
}

}  // namespace

RecordingClock::RecordingClock(const Recording& recording)
    : started_ms_(std::clamp<int64_t>(recording.header().origin.started_unix_ms, 0, int64_t{1} << 48)),
      started_tick_(recording.header().origin.started_tick),
      tick_rate_(std::clamp(recording.header().setup.tick_rate, 1U, 1000U)) {}

int64_t RecordingClock::unix_ms(Tick tick) const { return started_ms_ + (tick - started_tick_) * 1000 / tick_rate_; }

int64_t RecordingClock::first_tick_from(int64_t ms) const {
    const int64_t scaled = (ms - started_ms_) * tick_rate_;
    return started_tick_ + scaled / 1000 + (scaled % 1000 > 0 ? 1 : 0);
}

Result<RecordingClock::Span> RecordingClock::parse(std::string_view typed) const {
    Tick tick = 0;
    const auto [end, error] = std::from_chars(typed.begin(), typed.end(), tick);
    if (error == std::errc{} && end == typed.end()) return Span{tick, tick};
    const std::optional<Period> period = parse_time(typed);
    if (!period) return Error{"must be a tick, or a time such as 2026-01-31T18:00:05Z, not " + in_quotes(typed)};
    return Span{first_tick_from(period->from_ms), first_tick_from(period->from_ms + period->length_ms) - 1};
}

}  // namespace borough
