#pragma once

// Logs go to standard error from a thread of their own. When that falls behind the oldest lines are dropped, so a
// slow reader cannot stall a tick. Any thread may log. Pass outside text through in_quotes() first.

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace borough {

enum class LogLevel : uint8_t { debug, info, warning, error, off };

// The default is `info`.
void set_log_level(LogLevel level);
// From now on each line is a JSON object with `time`, `level` and `message`.
void use_json_logs();
// Why the program is ending. It is written at once, whatever the level.
void log_fatal(std::string_view text);
void log_line(LogLevel level, std::string_view text);
// Returns once every line so far is written.
void drain_log();

std::string with_decimals(double number, int decimals);

// Text and numbers run together. A fraction gets two decimals.
template <class... Parts>
std::string joined(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<class T>(const T& part) {
        if constexpr (std::is_floating_point_v<T>) {
            text += with_decimals(part, 2);
        } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

void log_debug(const auto&... parts) { log_line(LogLevel::debug, joined(parts...)); }
void log_info(const auto&... parts) { log_line(LogLevel::info, joined(parts...)); }
void log_warning(const auto&... parts) { log_line(LogLevel::warning, joined(parts...)); }
void log_error(const auto&... parts) { log_line(LogLevel::error, joined(parts...)); }

}  // namespace borough
