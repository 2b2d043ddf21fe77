#include "tools/replay/recording_clock.hpp"

#include <chrono>
#include <regex>

#include "protocol/io/text.hpp"

namespace borough {
namespace {

// The matcher recurses for each character.
constexpr size_t max_time_bytes = 256;

struct Period {
    int64_t from_ms;
    int64_t length_ms;
};

std::optional<Period> parse_time(std::string_view typed) {
    static const std::regex pattern(R"((\d{4})[-/](\d\d)[-/](\d\d))"
                                    R"((?:[T ]([01]\d|2[0-3])(?::([0-5]\d)(?::([0-5]\d|60)(?:[.,](\d{0,3})\d*)?)?)?)?)"
                                    R"( ?(?:Z|UTC)?(?:([+-])([01]\d|2[0-3]):?([0-5]\d)?)?)",
                                    std::regex::icase);
    enum Group : uint8_t { year = 1, month, day, hour, minute, second, fraction, sign, offset_hours, offset_minutes };
    std::match_results<std::string_view::const_iterator> groups;
    if (typed.size() > max_time_bytes || !std::regex_match(typed.begin(), typed.end(), groups, pattern))
        return std::nullopt;
    const auto number = [&](Group group) { return groups[group].matched ? std::stoi(groups[group]) : 0; };
    const std::chrono::year_month_day date = std::chrono::year(number(year)) / number(month) / number(day);
    if (!date.ok()) return std::nullopt;

    Period period{std::chrono::sys_days(date).time_since_epoch().count() * int64_t{86'400'000}, 86'400'000};
    const auto narrow = [&](int value, int64_t length_ms) { period = {period.from_ms + value * length_ms, length_ms}; };
    if (groups[hour].matched) narrow(number(hour), 3'600'000);
    if (groups[minute].matched) narrow(number(minute), 60'000);
    if (groups[second].matched) narrow(number(second), 1000);
    for (const char digit : groups[fraction].str()) narrow(digit - '0', period.length_ms / 10);
    const int64_t offset_ms = (number(offset_hours) * 60 + number(offset_minutes)) * int64_t{60'000};
    period.from_ms += groups[sign] == "-" ? offset_ms : -offset_ms;
    return period;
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
    if (const std::optional<Tick> tick = to_number<Tick>(typed)) return Span{*tick, *tick};
    const std::optional<Period> period = parse_time(typed);
    if (!period) return Error{"must be a tick, or a time such as 2026-01-31T18:00:05Z, not " + in_quotes(typed)};
    return Span{first_tick_from(period->from_ms), first_tick_from(period->from_ms + period->length_ms) - 1};
}

}  // namespace borough
