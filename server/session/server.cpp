#include "server/session/server.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "protocol/secure/exchange.hpp"
#include "server/session/checks.hpp"
#include "server/session/players.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {

TransportLimits transport_limits(const ServerSettings& settings) {
    return {.max_peers = settings.max_clients + spare_connections,
            .max_message_bytes = max_hello_bytes,
            .max_received_bytes = 4 * max_hello_bytes};
}

Server::Server(World& world, const Setup& setup, Transport& transport, const ServerSettings& settings)
    : world_(world),
      setup_(setup),
      transport_(transport),
      players_(std::make_unique<Players>(world, transport, settings)) {
    add_role(player_role, *players_);
    add_role(spectator_role, *players_);
}

Server::~Server() = default;

void Server::poll(Time now) {
    transport_.receive(now, [&](const TransportEvent& event) { handle(event, now); });
    std::erase_if(hello_due_, [&](const auto& waiting) {
        if (now < waiting.second) return false;
        refuse(waiting.first, {Goodbye::Reason::misbehaviour, "no Hello arrived in time"}, now);
        return true;
    });
    pump_and_flush(now);
}

void Server::tick(Time now, bool with_snapshots) {
    size_t part = 0;
    lap_(std::nullopt);
    players_->add_arrivals(arrivals_);
    arrivals_.move_into(inputs_, setup_, world_.tick() + 1);
    step(world_, inputs_, [&](size_t) { lap_(part++); });
    const uint64_t hash = hash_of(world_);
    lap_(part++);
    for (TickObserver* observer : observers_) observer->after_tick(world_, inputs_, hash);
    lap_(part++);
    players_->after_tick(hash, with_snapshots);
    lap_(part++);
    pump_and_flush(now);
    lap_(part);
}

bool Server::wind_down(Time now) {
    bool done = true;
    for (const auto& [role, handler] : roles_) done = handler->wind_down(now) && done;
    return done;
}

void Server::stop(Time now, const Goodbye& goodbye) {
    farewell_ = goodbye;
    pump_and_flush(now);
    for (const auto& [peer, handler] : handlers_) say_goodbye(transport_, peer, goodbye);
    hello_due_.clear();
    transport_.flush(now);
}

bool Server::submit(Command command) {
    if (arrivals_.commands.size() >= max_submitted_commands) return false;
    arrivals_.commands.push_back(std::move(command));
    return true;
}

void Server::submit_all(std::vector<Command> commands) {
    std::ranges::move(commands, std::back_inserter(arrivals_.commands));
}

size_t Server::expel(std::string_view account, const Goodbye& goodbye) {
    return std::erase_if(admitted_, [&](const auto& admitted) {
        if (admitted.second.account != account || admitted.second.role == replica_role) return false;
        say_goodbye(transport_, admitted.first, goodbye);
        std::exchange(handlers_[admitted.first], nullptr)->expelled(admitted.first);
        return true;
    });
}

std::vector<Admitted> Server::admitted() const {
    std::vector<Admitted> all;
    all.reserve(admitted_.size());
    for (const auto& [peer, who] : admitted_) all.push_back(who);
    return all;
}

std::vector<std::string> Server::tick_parts() const {
    std::vector<std::string> parts;
    for (const SystemInfo& system : world_.registry().systems()) parts.push_back(system.name);
    for (const std::string own : {"hash", "history", "snapshots", "sending"}) {
        const bool is_taken_by_game = std::ranges::count(parts, own) != 0;
        parts.push_back(is_taken_by_game ? "borough_" + own : own);
    }
    return parts;
}

size_t Server::connections() const { return handlers_.size(); }

ServerCounts Server::counts() const {
    ServerCounts counts = players_->counts();
    counts.refusals = std::accumulate(admission_.refusals().begin(), admission_.refusals().end(), uint64_t{0});
    return counts;
}

void Server::handle(const TransportEvent& event, Time now) {
    if (event.kind == TransportEvent::Kind::connected) {
        handlers_[event.peer] = nullptr;
        if (farewell_) return say_goodbye(transport_, event.peer, *farewell_);
        hello_due_[event.peer] = now + hello_timeout;
        return;
    }
    const auto found = handlers_.find(event.peer);
    if (found == handlers_.end()) return;
    RoleHandler* handler = found->second;
    if (event.kind == TransportEvent::Kind::disconnected) {
        handlers_.erase(found);
        hello_due_.erase(event.peer);
        admitted_.erase(event.peer);
        if (handler != nullptr) handler->disconnected(event.peer);
    } else if (handler != nullptr) {
        handler->receive(event.peer, event.channel, event.bytes, now);
    } else if (event.channel == Channel::control && hello_due_.erase(event.peer) != 0) {
        if (const std::optional<Goodbye> refusal = greet(event.peer, event.bytes, now))
            refuse(event.peer, *refusal, now);
    }
}

std::optional<Goodbye> Server::greet(PeerId peer, ByteView bytes, Time now) {
    if (knock_version(bytes)) return Goodbye{Goodbye::Reason::token, "this server has no key, so it takes no token"};
    const std::optional<Hello> hello = read_hello(bytes);
    if (!hello) return Goodbye{Goodbye::Reason::protocol, "the first message is not a Hello of Borough's protocol"};
    if (std::optional<Goodbye> refusal = check_protocol(*hello)) return refusal;
    const Identity* identity = transport_.identity_of(peer);
    if (std::optional<Goodbye> refusal = admission_.check(*hello, identity)) return refusal;
    const auto role =
        std::find_if(roles_.begin(), roles_.end(), [&](const auto& known) { return known.first == hello->role; });
    if (role == roles_.end())
        return Goodbye{Goodbye::Reason::role, "this server has no role " + in_quotes(hello->role)};
    if (!role->second->takes_other_rules(*hello)) {
        if (std::optional<Goodbye> refusal = check_rules(world_.registry().rules(), hello->rules)) return refusal;
    }
    if (std::optional<Goodbye> refusal = role->second->admit(peer, *hello, now)) return refusal;
    handlers_[peer] = role->second;
    const bool named = identity != nullptr && !identity->name.empty();
    admitted_[peer] = {hello->role, account_of(*hello, identity), named ? identity->name : hello->name,
                       transport_.address_of(peer)};
    return std::nullopt;
}

void Server::refuse(PeerId peer, const Goodbye& goodbye, Time now) {
    admission_.note_refusal(transport_.address_of(peer), goodbye, now);
    say_goodbye(transport_, peer, goodbye);
}

void Server::pump_and_flush(Time now) {
    for (const auto& [role, handler] : roles_) handler->pump(now);
    transport_.flush(now);
}

}  // namespace borough
