#include "client-sdk/src/session.hpp"

#include "client-sdk/src/maps.hpp"
#include "sim/core/text.hpp"

namespace borough::sdk {
namespace {

constexpr Time welcome_timeout = std::chrono::seconds(20);

CloseReason close_reason_of(Goodbye::Reason reason) {
    switch (reason) {
        case Goodbye::Reason::shutdown: return CloseReason::server_shutdown;
        case Goodbye::Reason::full: return CloseReason::server_full;
        case Goodbye::Reason::protocol: return CloseReason::incompatible;
        default: return CloseReason::refused;
    }
}

}  // namespace

Session::Session(std::unique_ptr<Transport> transport, std::string name, std::string server)
    : transport_(std::move(transport)), name_(std::move(name)), server_(std::move(server)) {
    if (name_.size() > Name::capacity || !is_utf8(name_)) {
        end(CloseReason::refused,
            "a player's name must be UTF-8 text of at most " + std::to_string(Name::capacity) + " bytes");
        transport_.reset();
    }
}

void Session::update(Time now) {
    if (!transport_) return;
    now_ = now;
    drawn_.is_current = latest_.is_current = false;
    transport_->receive(now, [this](const TransportEvent& event) { handle(event); });
    if (peer_ != 0 && !welcome_ && now >= welcome_due_)
        end(CloseReason::failed, server_ + " did not answer as a Borough server does");
    if (play_ && state() != State::closed) {
        if (const auto inputs = play_->advance(now, input_, jump_waiting_))
            transport_->send(peer_, Channel::datagram, encode(*inputs));
    }
    transport_->flush(now);
}

void Session::set_input(const Input& input) {
    input_ = input;
    jump_waiting_ = (jump_waiting_ || input.jump) && state() == State::playing;
}

void Session::close() {
    end(CloseReason::closed_here, "the connection was closed from this side");
    if (transport_) transport_->flush(now_);
}

void Session::end(CloseReason reason, std::string message) {
    if (state() == State::closed) return;
    close_reason_ = reason;
    close_message_ = std::move(message);
    transport_->disconnect(peer_);
}

State Session::state() const {
    if (close_reason_ != CloseReason::none) return State::closed;
    if (!welcome_) return State::connecting;
    return play_ && play_->has_begun() ? State::playing : State::loading;
}

void Session::handle(const TransportEvent& event) {
    if (state() == State::closed) return transport_->disconnect(event.peer);
    if (event.kind == TransportEvent::Kind::connected) {
        peer_ = event.peer;
        welcome_due_ = now_ + welcome_timeout;
        transport_->send(peer_, Channel::control, encode(Hello{.name = name_}));
    } else if (event.kind == TransportEvent::Kind::disconnected) {
        if (peer_ == 0)
            return end(CloseReason::unreachable, "no answer from " + server_ + "; is a server running there?");
        end(CloseReason::connection_lost, "the connection to " + server_ + " was lost");
    } else if (event.channel == Channel::control) {
        take_message(event.bytes);
    } else if (event.channel == Channel::bulk) {
        take_chunk(event.bytes);
    } else if (play_) {
        play_->take_snapshot(event.bytes, now_, transport_->round_trip(peer_), stats_);
    }
}

void Session::take_message(ByteView bytes) {
    std::optional<SessionMessage> message = read_session_message(bytes);
    if (!message) return end(CloseReason::failed, server_ + " sent a message that is not of Borough's protocol");
    if (auto* goodbye = std::get_if<Goodbye>(&*message))
        return end(close_reason_of(goodbye->reason), std::move(goodbye->text));
    if (auto* welcome = std::get_if<Welcome>(&*message); welcome != nullptr && !welcome_)
        return take_welcome(std::move(*welcome));
    if (const auto* avatar = std::get_if<Avatar>(&*message); avatar != nullptr && play_) play_->set_avatar(*avatar);
}

void Session::take_welcome(Welcome welcome) {
    if (welcome.protocol < oldest_protocol || welcome.protocol > newest_protocol) {
        return end(CloseReason::incompatible, "the server chose protocol version " + std::to_string(welcome.protocol) +
                                                  ", which this client does not speak");
    }
    welcome_ = std::move(welcome);
    if (std::shared_ptr<const Map> map = shared_map(*welcome_)) return join(std::move(map));
    transport_->send(peer_, Channel::control, encode(MapRequest{}));
}

void Session::take_chunk(ByteView bytes) {
    const Result<std::optional<Blob>> blob = blobs_.accept(bytes);
    if (!blob) return end(CloseReason::failed, blob.error().message);
    if (!*blob || (*blob)->kind != map_blob_kind || !welcome_ || play_) return;
    Result<std::shared_ptr<const Map>> map = adopt_map(*welcome_, (*blob)->bytes);
    if (!map) return end(CloseReason::failed, map.error().message);
    join(std::move(*map));
}

void Session::join(std::shared_ptr<const Map> map) {
    play_.emplace(*welcome_, std::move(map), now_);
    transport_->send(peer_, Channel::control, encode(JoinRequest{}));
}

std::span<const Entity> Session::listed(Listing& listing, void (Play::*list)(std::vector<Entity>&) const) const {
    if (state() != State::playing) return {};
    if (!listing.is_current) {
        listing.entities.clear();
        (*play_.*list)(listing.entities);
        listing.is_current = true;
    }
    return listing.entities;
}

std::span<const Entity> Session::entities() const { return listed(drawn_, &Play::list_drawn); }

std::span<const Entity> Session::latest_entities() const { return listed(latest_, &Play::list_latest); }

const Entity* Session::self() const {
    for (const Entity& entity : entities()) {
        if (entity.id == play_->own_id()) return &entity;
    }
    return nullptr;
}

Stats Session::stats() const {
    Stats stats = stats_;
    if (!transport_) return stats;
    stats.bytes_sent = transport_->traffic().sent_bytes;
    stats.bytes_received = transport_->traffic().received_bytes;
    stats.round_trip_ms = std::chrono::duration<float, std::milli>(transport_->round_trip(peer_)).count();
    stats.interpolation_delay_ms = state() == State::playing ? play_->delay_ms() : 0;
    return stats;
}

}  // namespace borough::sdk
