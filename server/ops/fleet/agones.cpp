#include "server/ops/fleet/agones.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "protocol/io/json.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/text.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

constexpr uint16_t usual_sidecar_port = 9358;
constexpr std::chrono::milliseconds sidecar_retry{200};
constexpr std::chrono::milliseconds health_interval{1000};
constexpr int shutdown_attempts = 5;

}  // namespace

Result<uint16_t> agones_port() {
    const char* set = std::getenv("AGONES_SDK_HTTP_PORT");
    if (set == nullptr) return uint16_t{usual_sidecar_port};
    if (const uint16_t port = to_number<uint16_t>(set).value_or(0); port != 0) return uint16_t{port};
    return Error{"AGONES_SDK_HTTP_PORT must be a port, not " + in_quotes(set)};
}

Agones::Agones(uint16_t sidecar_port, uint32_t capacity)
    : url_(joined("http://127.0.0.1:", sidecar_port)), capacity_(capacity), worker_([this] { return report(); }) {}

void Agones::beat(uint32_t players) {
    players_ = players;
    has_beaten_ = true;
}

std::optional<std::string> Agones::tell(const char* method, const std::string& path, const std::string& json) {
    const Result<std::string> answer = client_.call(method, url_ + path, json);
    if (answer) return *answer;
    const std::string& failure = answer.error().message;
    if (std::exchange(last_failures_[path], failure) != failure) log_warning("Agones: ", failure);
    return std::nullopt;
}

void Agones::notice_allocation() {
    const std::optional<std::string> answer = tell("GET", "/gameserver");
    if (!answer) return;
    const nlohmann::json game_server = nlohmann::json::parse(*answer, nullptr, false);
    const nlohmann::json::json_pointer state("/status/state");
    is_allocated_ = game_server.contains(state) && game_server.at(state) == "Allocated";
    if (is_allocated_) log_info("Agones has allocated this server");
}

std::chrono::milliseconds Agones::report() {
    if (!ready_) {
        ready_ = tell("POST", "/ready").has_value();
        if (!ready_) return sidecar_retry;
        log_info("told Agones that this server is ready");
    }
    if (has_beaten_.exchange(false)) tell("POST", "/health");
    // The gateway takes 64-bit numbers as strings.
    const uint32_t players = players_;
    const Json counter = JsonObject().set("count", std::to_string(players)).set("capacity", std::to_string(capacity_));
    if (told_players_ != players && tell("PATCH", "/v1beta1/counters/players", counter.text())) told_players_ = players;
    if (!is_allocated_) notice_allocation();
    return health_interval;
}

void Agones::shut_down() {
    worker_.stop();
    for (int attempt = 1; !tell("POST", "/shutdown") && attempt < shutdown_attempts; ++attempt) {
        std::this_thread::sleep_for(sidecar_retry);
    }
}

}  // namespace borough
