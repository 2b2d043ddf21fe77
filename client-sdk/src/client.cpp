#include "borough/client.hpp"

#include "client-sdk/src/map_queries.hpp"
#include "client-sdk/src/session.hpp"

namespace borough::sdk {

Client::Client(std::string_view addresses, const Options& options) : session_(open_session(addresses, options)) {}
Client::Client(Client&& other) noexcept = default;

Client::~Client() {
    if (!session_) return;
    // If memory has run out, the server finds out by its timeout.
    try {
        session_->close();
        session_->linger();
    } catch (const std::exception&) {
        return;
    }
}

Client& Client::operator=(Client&& other) noexcept {
    Client old(std::move(other));
    session_.swap(old.session_);
    return *this;
}

void Client::update() { session_->update(steady_time()); }
void Client::set_input(const Input& input) { session_->set_input(input); }
void Client::set_view(const View& view) { session_->set_view(view); }
bool Client::send(Message message) { return session_->send(message); }
void Client::close() { session_->close(); }

State Client::state() const { return session_->state(); }
CloseReason Client::close_reason() const { return session_->close_reason(); }
const std::string& Client::close_message() const { return session_->close_message(); }
Stats Client::stats() const { return session_->stats(); }

std::span<const Entity> Client::entities() const { return session_->entities(); }
std::span<const Entity> Client::latest_entities() const { return session_->latest_entities(); }
const Entity* Client::self() const { return session_->self(); }
const Entity* Client::vehicle() const { return session_->vehicle(); }
bool Client::is_driving() const { return session_->is_driving(); }
std::span<const Entity> Client::occupants() const { return session_->occupants(); }
std::span<const Entity> Client::revealed() const { return session_->revealed(); }
std::optional<StaminaStatus> Client::stamina() const { return session_->stamina(); }
std::span<const AbilityStatus> Client::abilities() const { return session_->abilities(); }
std::span<const HeldWeapon> Client::arsenal() const { return session_->arsenal(); }
std::span<const Act> Client::acts() const { return session_->acts(); }
std::span<const Message> Client::messages() const { return session_->messages(); }

uint32_t Client::tick() const { return session_->tick(); }
uint64_t Client::world_hash() const { return session_->world_hash(); }
double Client::drawn_tick() const { return session_->drawn_tick(); }
uint32_t Client::tick_rate() const { return session_->tick_rate(); }

std::span<const Prefab> Client::prefabs() const {
    return session_->world() ? session_->world()->prefabs : std::span<const Prefab>{};
}

std::span<const std::string_view> Client::weapons() const {
    return session_->world() ? session_->world()->weapons : std::span<const std::string_view>{};
}

MapInfo Client::map() const { return session_->world() ? session_->world()->map_info() : MapInfo{}; }

std::span<const Feature> Client::features(Layer layer) const {
    return session_->world() ? session_->world()->scenery.features(layer) : std::span<const Feature>{};
}

Light Client::light(uint32_t signal) const { return session_->light(signal); }

std::optional<float> Client::ground_elevation(Position3 place) const {
    const Map* known = session_->map();
    return known != nullptr ? ground_elevation_on(*known, place) : std::nullopt;
}

std::optional<SolidHit> Client::cast_ray(Position3 from, Position3 to) const {
    const Map* known = session_->map();
    return known != nullptr ? cast_ray_on(*known, from, to) : std::nullopt;
}

}  // namespace borough::sdk
