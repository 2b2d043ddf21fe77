#include "server/session/players.hpp"

#include <utility>

#include "protocol/io/log.hpp"
#include "protocol/messages/compact_datagrams.hpp"
#include "protocol/messages/map_blob.hpp"
#include "sim/core/prefetch.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

bool decode_inputs(ByteView bytes, bool is_compact, InputsDatagram& inputs) {
    if (is_compact) return read_compact_inputs(bytes, inputs);
    std::optional<InputsDatagram> read = read_inputs(bytes);
    if (read) inputs = std::move(*read);
    return read.has_value();
}

}  // namespace

void say_goodbye(Transport& transport, PeerId peer, const Goodbye& goodbye) {
    transport.send(peer, Channel::control, encode(goodbye));
    transport.disconnect(peer);
}

Players::Players(const World& world, Transport& transport, const ServerSettings& settings)
    : world_(world),
      transport_(transport),
      settings_(settings),
      packed_map_(std::make_shared<const Bytes>(pack_map(world.map()))),
      replication_(world),
      roster_(world) {
    welcome_ = describe_world();
}

void Players::receive(PeerId peer, Channel channel, ByteView bytes, Time now) {
    const auto found = sessions_.find(peer);
    if (found == sessions_.end()) return;
    PlayerSession& session = found->second;
    if (channel != Channel::datagram) {
        if (session.messages.allows(now)) return take_message(peer, session, bytes, now);
        ++counts_.bad_messages;
        return expel(peer, {Goodbye::Reason::misbehaviour,
                            joined("more than ", max_messages_per_second, " messages a second arrived")});
    }
    if (!session.datagrams.allows(now) || !decode_inputs(bytes, session.is_compact, inputs_)) {
        ++counts_.bad_messages;
    } else if (session.phase == Phase::playing) {
        if (!session.is_spectator) session.inputs.add(inputs_, world_.tick());
        session.replicator.acknowledge(inputs_.acks);
    }
}

void Players::take_message(PeerId peer, PlayerSession& session, ByteView bytes, Time now) {
    const std::optional<SessionMessage> message = read_session_message(bytes);
    if (!message) {
        ++counts_.bad_messages;
        return expel(peer, {Goodbye::Reason::misbehaviour, "a message was damaged or too long"});
    }
    if (std::holds_alternative<MapRequest>(*message) && !session.map) {
        session.map.emplace().add(map_blob_kind, packed_map_);
        if (std::ranges::find(waiting_, peer) == waiting_.end()) waiting_.push_back(peer);
    } else if (std::holds_alternative<JoinRequest>(*message) && session.phase == Phase::loading) {
        apply(peer, session, now);
    } else if (const auto* watch = std::get_if<Watch>(&*message)) {
        session.replicator.watch(*watch);
    } else if (const auto* game = std::get_if<GameMessage>(&*message)) {
        if (session.phase == Phase::playing && !session.is_spectator && hooks_.message)
            hooks_.message(session.player, game->bytes);
    } else if (std::holds_alternative<Goodbye>(*message)) {
        end(peer, Departure::for_good);
        transport_.disconnect(peer);
    }
}

bool Players::send(uint32_t player, ByteView message) {
    if (message.size() > max_game_message_bytes) return false;
    if (player_row(world_, player) == no_row) {
        log_debug("a message for player ", player, " is dropped, as the world has no such player");
        return false;
    }
    Bytes encoded = encode(GameMessage{{message.begin(), message.end()}});
    const auto found = peer_of_player_.find(player);
    // A client takes messages from the moment that it sends its Join.
    if (found == peer_of_player_.end() || sessions_.at(found->second).phase == Phase::loading)
        return hold(player, std::move(encoded));
    return transport_.send(found->second, Channel::control, encoded);
}

bool Players::hold(uint32_t player, Bytes message) {
    HeldMessages& held = held_[player];
    if (held.encoded.size() < max_held_messages) {
        held.encoded.push_back(std::move(message));
        return true;
    }
    if (!std::exchange(held.has_overflowed, true)) {
        log_warning(max_held_messages, " messages are waiting for player ", player,
                    " to connect, which is the limit; more are dropped until it does");
    }
    return false;
}

void Players::send_held(PeerId peer, uint32_t player) {
    const auto held = held_.extract(player);
    if (!held) return;
    for (const Bytes& message : held.mapped().encoded) transport_.send(peer, Channel::control, message);
}

void Players::kick(uint32_t player, std::string why) {
    const auto found = peer_of_player_.find(player);
    if (found != peer_of_player_.end()) return expel(found->second, {Goodbye::Reason::kicked, std::move(why)});
    if (player_row(world_, player) != no_row) roster_.remove(player);
}

void Players::expel(PeerId peer, const Goodbye& goodbye, Departure departure) {
    log_info("dropped ", transport_.address_of(peer), ": ", in_quotes(goodbye.text));
    say_goodbye(transport_, peer, goodbye);
    end(peer, departure);
}

void Players::end(PeerId peer, Departure departure) {
    const auto found = sessions_.find(peer);
    if (found == sessions_.end()) return;
    const uint32_t player = found->second.player;
    if (player == 0) {
        --(found->second.is_spectator ? spectators_ : newcomers_);
    } else {
        log_debug("player ", player, departure == Departure::for_good ? " left" : " lost its connection");
        peer_of_player_.erase(player);
        departure == Departure::for_good ? roster_.remove(player) : roster_.lose(player);
    }
    const PlayerSession& session = found->second;
    peer_of_claim_.erase({session.is_spectator, session.applicant.account, session.credentials});
    sessions_.erase(found);
}

void Players::add_arrivals(Arrivals& arrivals) {
    for (const uint32_t player : roster_.take_leavers()) {
        if (player_row(world_, player) == no_row) continue;
        held_.erase(player);
        arrivals.leavers.push_back(player);
    }
    for (auto& [peer, session] : sessions_) {
        has_joiners_ = has_joiners_ || session.phase == Phase::joining;
        if (session.is_spectator) continue;
        if (session.phase == Phase::joining && session.player == 0) {
            add_join(session, arrivals);
            peer_of_player_[session.player] = peer;
        } else if (const std::optional<PlayerInput> input = session.inputs.take(session.player, world_.tick() + 1)) {
            arrivals.players.push_back(*input);
        }
    }
}

void Players::after_tick(uint64_t hash, bool with_snapshots) {
    if (sessions_.empty()) return;
    if (std::exchange(has_joiners_, false)) finish_joins();
    in_order_.clear();
    for (auto& [peer, session] : sessions_) {
        if (session.phase == Phase::playing)
            in_order_.push_back({{session.replicator.place_in_order(), peer}, &session});
    }
    replication_.begin_tick(hash, with_snapshots);
    std::ranges::sort(in_order_, {}, &Ordered::place);
    replication_.serve_clients(static_cast<uint32_t>(in_order_.size()), transport_,
                               [&](Chunk run, ReplicationWorker& worker) { serve(run, worker, with_snapshots); });
}

void Players::serve(Chunk run, ReplicationWorker& worker, bool with_snapshots) const {
    const Columns<const Player> players = world_.table<Player>();
    for (uint32_t i = run.begin; i < run.end; ++i) {
        if (i + 2 < run.end) prefetch_bytes(in_order_[i + 2].session, sizeof(PlayerSession));
        if (with_snapshots && i + 1 < run.end) in_order_[i + 1].session->replicator.prefetch();
        PlayerSession& session = *in_order_[i].session;
        const uint32_t row = player_row(world_, session.player);
        const EntityId entity = row == no_row ? EntityId{} : players[&Player::entity][row];
        const OwnState own{row == no_row ? 0 : players[&Player::sequence][row], session.inputs.newest()};
        if (with_snapshots) session.replicator.send_snapshot(worker, entity, own);
        session.replicator.send_acts(worker, entity);
    }
}

ServerCounts Players::counts() const {
    ServerCounts counts = counts_;
    for (const auto& [peer, session] : sessions_) {
        if (session.phase == Phase::playing) ++(session.is_spectator ? counts.spectators : counts.players);
    }
    const EncoderCounts encoded = replication_.counts();
    counts.snapshots = encoded.snapshots;
    counts.records = encoded.records;
    counts.deferred_records = encoded.deferred;
    counts.dropped_acts = encoded.dropped_acts;
    counts.failed_tries = encoded.failed_tries;
    return counts;
}

}  // namespace borough
