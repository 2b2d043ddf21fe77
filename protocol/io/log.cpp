#include "protocol/io/log.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>
#include <cstdio>

#include "protocol/io/json.hpp"

namespace borough {
namespace {

constexpr size_t queued_log_lines = 4096;

struct LogState {
    std::mutex mutex;
    LogLevel level = LogLevel::info;
    bool json = false;
    // Made for the first line. Destroying the pool writes what is queued.
    std::shared_ptr<spdlog::async_logger> logger;
    std::shared_ptr<spdlog::details::thread_pool> pool;
};

LogState& log_state() {
    static LogState state;
    return state;
}

void start_logger(LogState& state) {
    state.pool = std::make_shared<spdlog::details::thread_pool>(queued_log_lines, 1);
    state.logger =
        std::make_shared<spdlog::async_logger>("borough", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(),
                                               state.pool, spdlog::async_overflow_policy::overrun_oldest);
    if (state.json) {
        // spdlog fills in the time and the level, and neither needs escaping.
        state.logger->set_pattern(R"({"time": "%Y-%m-%dT%H:%M:%S.%eZ", "level": "%l", "message": %v})",
                                  spdlog::pattern_time_type::utc);
    } else {
        state.logger->set_pattern("%H:%M:%S.%e %^%l%$: %v");
    }
    state.logger->set_level(spdlog::level::debug);
}

// The sinks share a mutex that is a static of spdlog's. Made before the state, it is destroyed after it.
[[maybe_unused]] const std::mutex& console_lock = spdlog::details::console_mutex::mutex();

}  // namespace

void set_log_level(LogLevel level) {
    const std::scoped_lock lock(log_state().mutex);
    log_state().level = level;
}

void log_line(LogLevel level, std::string_view text) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    LogState& state = log_state();
    const std::scoped_lock lock(state.mutex);
    if (level < state.level || level == LogLevel::off) return;
    const std::string message = state.json ? Json(text).text() : std::string(text);
    if (!state.logger) start_logger(state);
    state.logger->log(levels[static_cast<size_t>(level)], spdlog::string_view_t(message));
}

void use_json_logs() {
    drain_log();
    const std::scoped_lock lock(log_state().mutex);
    log_state().json = true;
}

void log_fatal(std::string_view text) {
    if (log_state().json) {
        set_log_level(LogLevel::error);
        log_line(LogLevel::error, text);
    }
    drain_log();
    if (!log_state().json) std::fprintf(stderr, "error: %.*s\n", static_cast<int>(text.size()), text.data());
}

void drain_log() {
    LogState& state = log_state();
    const std::scoped_lock lock(state.mutex);
    state.pool.reset();
    state.logger.reset();
}

std::string with_decimals(double number, int decimals) {
    std::array<char, 352> digits{};
    std::snprintf(digits.data(), digits.size(), "%.*f", decimals, number);
    return digits.data();
}

}  // namespace borough
