#include "client-sdk/src/session.hpp"

#include "client-sdk/src/units.hpp"
#include "sim/core/text.hpp"

namespace borough::sdk {
namespace {

static_assert(max_message_bytes == max_game_message_bytes);

constexpr Time longest_active_frame = std::chrono::milliseconds(250);
// Any more are handed over early, and not dropped.
constexpr size_t max_held_messages = 1024;
constexpr Time longest_linger = std::chrono::milliseconds(250);

Time timeout_of(const Options& options) {
    // A handshake takes two round trips.
    const Time simulated = to_time(4 * (options.link.delay_ms + options.link.jitter_ms) / 1000);
    return std::max(to_time(options.timeout_seconds), longest_active_frame) + simulated;
}

std::vector<ServerCandidate> only_candidate(std::unique_ptr<Transport> transport) {
    const auto held = std::make_shared<std::unique_ptr<Transport>>(std::move(transport));
    return {{"the server", [held]() -> Result<std::unique_ptr<Transport>> {
                 if (!*held) return Error{"the one transport is used up"};
                 return std::move(*held);
             }}};
}

}  // namespace

Session::Session(std::vector<ServerCandidate> candidates, Options options, Bytes secret)
    : options_(std::move(options)),
      secret_(std::move(secret)),
      timeout_(timeout_of(options_)),
      connection_(std::move(candidates), timeout_),
      give_up_at_(timeout_) {
    if (options_.name.size() <= Name::capacity && is_utf8(options_.name)) return;
    end({CloseReason::refused,
         "a player's name must be UTF-8 text of at most " + std::to_string(Name::capacity) + " bytes"});
}

Session::Session(std::unique_ptr<Transport> transport, std::string name)
    : Session(only_candidate(std::move(transport)),
              {.name = std::move(name), .timeout_seconds = 10, .reconnect_seconds = 0}) {}

Session::Session(CloseReason reason, std::string message, Options options)
    : Session(std::vector<ServerCandidate>{}, std::move(options)) {
    end({reason, std::move(message)});
}

void Session::update(Time now) {
    const Time since_last_update = now_ ? now - *now_ : Time{};
    active_time_ += std::min(since_last_update, longest_active_frame);
    now_ = now;
    drawn_.is_current = latest_.is_current = false;
    acts_.clear();
    act_fields_.clear();
    messages_.clear();
    message_bytes_.clear();

    // A program may do nothing but update until it sees that it is playing, so messages wait for the update after.
    const bool was_playing = state() == State::playing;
    connection_.receive(now, [this](const TransportEvent& event) { handle(event); });
    if (!is_closed_) check_timeouts();
    if (!is_closed_ && link_ && link_->world) advance_world();
    if (was_playing || is_closed_ || held_messages_.size() > max_held_messages) release_messages();
    connection_.flush(now);
}

void Session::check_timeouts() {
    const uint64_t received = connection_.traffic().received_bytes;
    if (received != heard_bytes_) heard_at_ = active_time_;
    heard_bytes_ = received;
    const std::string& server = connection_.server();
    if (link_) {
        // A standby may be waiting.
        const Time longest_silence = connection_.candidate_count() > 1 ? timeout_ / 2 : timeout_;
        const bool expects_traffic = state() == State::playing || (is_reconnecting_ && !link_->welcome);
        if (expects_traffic && active_time_ - heard_at_ > longest_silence) {
            lose({CloseReason::connection_lost, "the connection to " + server + " was lost"});
        } else if (!link_->welcome && active_time_ >= link_->welcome_due) {
            end({CloseReason::failed, server + " did not answer as a Borough server does"});
        }
    } else if (active_time_ >= give_up_at_ || !connection_.has_candidates_left()) {
        if (const std::optional<Error> failure = connection_.dial_failure())
            return end({CloseReason::failed, failure->message});
        if (cause_.reason != CloseReason::none) return end(cause_);
        end({CloseReason::unreachable, "no answer from " + server + "; is a server running there?"});
    }
}

void Session::lose(Cause cause, Connection::Redial redial) {
    if (!give_up_at_) {
        if (to_time(options_.reconnect_seconds) == Time{}) return end(std::move(cause));
        give_up_at_ = active_time_ + to_time(options_.reconnect_seconds);
        is_reconnecting_ = true;
        log(LogLevel::warning, cause.message + "; reconnecting");
    }
    cause_ = std::move(cause);
    link_.reset();
    connection_.hang_up(*now_, redial);
}

void Session::end(Cause cause) {
    if (is_closed_) return;
    is_closed_ = true;
    cause_ = std::move(cause);
    drawn_.is_current = latest_.is_current = false;
    // Without this, the server would keep the character for its return.
    if (link_) connection_.send(Channel::control, encode(Goodbye{}));
    connection_.close();
    log(cause_.reason == CloseReason::closed_here ? LogLevel::info : LogLevel::error, cause_.message);
}

void Session::close() {
    if (!is_closed_) linger_until_ = steady_time() + longest_linger;
    end({CloseReason::closed_here, "the connection was closed from this side"});
    if (now_) connection_.flush(*now_);
}

void Session::set_input(const Input& input) {
    input_ = input;
    if (link_ && link_->world) link_->world->set_input(input);
}

void Session::set_view(const View& view) {
    watch_ = {{to_metres(view.x), to_metres(view.y)}, to_metres(view.radius), view.kbit_per_second};
}

bool Session::send(Message message) {
    if (state() != State::playing || options_.spectator || message.size() > max_message_bytes) return false;
    if (!message_rate_.allows(*now_)) return false;
    connection_.send(Channel::control, encode(GameMessage{{message.begin(), message.end()}}));
    return true;
}

State Session::state() const {
    if (is_closed_) return State::closed;
    if (shown_) return link_ && link_->world == shown_ ? State::playing : State::reconnecting;
    return link_ && link_->welcome ? State::loading : State::connecting;
}

Light Session::light(uint32_t signal) const {
    if (shown_) return shown_->light(signal);
    return world() != nullptr ? world()->light(signal, 0) : Light::red;
}

const std::string& Session::close_message() const {
    static const std::string none;
    return is_closed_ ? cause_.message : none;
}

void Session::log(LogLevel level, const std::string& text) const {
    if (options_.log) options_.log(level, text);
}

const RenderState& Session::render(CachedRenderState& cached, void (ClientWorld::*draw)(RenderState&) const) const {
    static const RenderState empty;
    if (is_closed_ || !shown_) return empty;
    if (!cached.is_current) (*shown_.*draw)(cached);
    cached.is_current = true;
    return cached;
}

Stats Session::stats() const {
    Stats stats = stats_;
    stats.bytes_sent = connection_.traffic().sent_bytes;
    stats.bytes_received = connection_.traffic().received_bytes;
    stats.round_trip_ms = std::chrono::duration<float, std::milli>(connection_.round_trip()).count();
    stats.interpolation_delay_ms = state() == State::playing ? shown_->delay_ms() : 0;
    return stats;
}

}  // namespace borough::sdk
