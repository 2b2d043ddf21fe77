#include "server/host/players.hpp"

#include <utility>

#include "protocol/schema/map_blob.hpp"
#include "server/admission/checks.hpp"
#include "server/ops/log.hpp"
#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

Avatar avatar_of(const World& world, EntityId entity) {
    if (!world.has<Body>(entity)) return {};
    const Body body = world.get<Body>(entity);
    if (!world.has<Character>(entity) || body.kind == BodyKind::driven || body.indoors) return {entity};
    const Character character = world.get<Character>(entity);
    // Inputs do not move one who is dead, asleep or on a task, so there is nothing to predict.
    if (character.flying || world.cache<Claims>().taken(entity.slot)) return {entity};
    const PersonTuning tuning = world.single<PersonTuning>();
    return {entity, Gait{body.radius, character.agility, character.jump_speed, tuning.walk, tuning.run, tuning.sprint}};
}

std::string why_join_failed(const World& world) {
    // Joins are a tick's last commands.
    std::string cause;
    for (const Act& act : world.acts()) {
        if (const std::optional<Refused> refused = act.as<Refused>()) cause = joined(": ", refused->reason.view());
    }
    return "the world has no place for another player" + cause;
}

}  // namespace

void say_goodbye(Transport& transport, PeerId peer, const Goodbye& goodbye) {
    transport.send(peer, Channel::control, encode(goodbye));
    transport.disconnect(peer);
}

Players::Players(const World& world, Transport& transport, const ServerSettings& settings)
    : world_(world),
      transport_(transport),
      max_clients_(settings.max_clients),
      stream_settings_{settings.view_radius, settings.kbit_per_client, world.tick_rate()},
      packed_map_(std::make_shared<const Bytes>(pack_map(world.map()))),
      scene_(world) {
    const Columns<const Player> earlier = world.table<Player>();
    leavers_.assign(earlier[&Player::id], earlier[&Player::id] + earlier.size());
    if (!leavers_.empty()) last_player_ = leavers_.back();
}

Welcome Players::welcome() const {
    Welcome made{.rules = world_.registry().rules(),
                 .tick_rate = world_.tick_rate(),
                 .view_radius = stream_settings_.view_radius,
                 .map_hash = world_.map().hash(),
                 .map_bytes = world_.map().bytes().size(),
                 .activities = {scene_.activities().begin(), scene_.activities().end()}};
    const Columns<const Prefab> prefabs = world_.table<Prefab>();
    for (uint32_t row = 0; row < prefabs.size(); ++row) {
        const Prefab prefab = prefabs.get(row);
        made.prefabs.push_back({std::string(prefab.name.view()), std::string(prefab.kind.view())});
    }
    return made;
}

std::optional<Goodbye> Players::admit(PeerId peer, const Hello& hello, Time now) {
    if (std::optional<Goodbye> refusal = check_name(hello.name)) return refusal;
    if (sessions_.size() >= max_clients_) {
        return Goodbye{Goodbye::Reason::full, joined("the server is full: its limit is ", max_clients_, " players")};
    }
    const auto phase = static_cast<uint32_t>(sessions_.size());
    sessions_.emplace(peer, Session{hello.name, Stream(stream_settings_, phase), now + join_timeout});
    loading_.push_back(peer);
    transport_.send(peer, Channel::control, encode(welcome()));
    return std::nullopt;
}

void Players::receive(PeerId peer, Channel channel, ByteView bytes, Time now) {
    const auto found = sessions_.find(peer);
    if (found == sessions_.end()) return;
    Session& session = found->second;
    if (now - session.second_began >= std::chrono::seconds(1)) {
        session.second_began = now;
        session.heard = {};
    }
    if (channel != Channel::datagram) {
        if (++session.heard[0] <= max_messages_per_second) return take_message(peer, session, bytes);
        ++counts_.bad_messages;
        return expel(peer, {Goodbye::Reason::misbehaviour,
                            joined("more than ", max_messages_per_second, " messages arrived in a second")});
    }
    const std::optional<InputsDatagram> inputs =
        ++session.heard[1] <= max_datagrams_per_second ? read_inputs(bytes) : std::nullopt;
    if (!inputs) {
        ++counts_.bad_messages;
    } else if (session.phase == Phase::playing) {
        session.inputs.add(*inputs, world_.tick());
        session.stream.acknowledge(inputs->acks);
    }
}

void Players::take_message(PeerId peer, Session& session, ByteView bytes) {
    const std::optional<SessionMessage> message = read_session_message(bytes);
    if (!message) {
        ++counts_.bad_messages;
        return expel(peer, {Goodbye::Reason::misbehaviour, "a message was damaged"});
    }
    if (std::holds_alternative<MapRequest>(*message) && !session.map) {
        session.map.emplace().add(std::string(map_blob_kind), packed_map_);
        if (std::find(loading_.begin(), loading_.end(), peer) == loading_.end()) loading_.push_back(peer);
    } else if (std::holds_alternative<JoinRequest>(*message) && session.phase == Phase::loading) {
        session.phase = Phase::joining;
    }
}

void Players::expel(PeerId peer, const Goodbye& goodbye) {
    log_info("dropped ", transport_.address_of(peer), ": ", goodbye.text);
    say_goodbye(transport_, peer, goodbye);
    disconnected(peer);
}

void Players::disconnected(PeerId peer) {
    const auto found = sessions_.find(peer);
    if (found == sessions_.end()) return;
    if (found->second.phase == Phase::playing) {
        log_debug("player ", found->second.player, " left");
        leavers_.push_back(found->second.player);
    }
    sessions_.erase(found);
}

void Players::pump(Time now) {
    std::erase_if(loading_, [&](PeerId peer) {
        const auto found = sessions_.find(peer);
        if (found == sessions_.end()) return true;
        Session& session = found->second;
        if (session.map) session.map->pump(transport_, peer);
        if (session.phase != Phase::loading) return !session.map || session.map->idle();
        if (now >= session.join_due) expel(peer, {Goodbye::Reason::misbehaviour, "no Join arrived in time"});
        return false;
    });
}

void Players::add_inputs(TickInputs& inputs) {
    for (const uint32_t player : leavers_) inputs.commands.push_back(leave_command(player));
    leavers_.clear();
    for (auto& [peer, session] : sessions_) {
        if (session.phase == Phase::joining) {
            session.player = ++last_player_;
            inputs.commands.push_back(join_command(session.player, session.name));
        } else if (const std::optional<PlayerInput> input = session.inputs.take(session.player, world_.tick() + 1)) {
            inputs.players.push_back(*input);
        }
    }
}

void Players::after_tick(bool with_snapshots) {
    bool scene_is_ready = false;
    for (auto next = sessions_.begin(); next != sessions_.end();) {
        auto& [peer, session] = *next++;
        if (session.phase == Phase::loading) continue;
        const uint32_t row = player_row(world_, session.player);
        if (row == no_row) {
            expel(peer, {Goodbye::Reason::full, why_join_failed(world_)});
            continue;
        }
        if (session.phase == Phase::joining) {
            session.phase = Phase::playing;
            ++counts_.joins;
            log_debug("player ", session.player, " ", in_quotes(session.name), " joined from ",
                      transport_.address_of(peer));
        }
        if (!with_snapshots) continue;
        if (!std::exchange(scene_is_ready, true)) scene_.begin_snapshot();
        send_snapshot(peer, session, row);
    }
}

void Players::send_snapshot(PeerId peer, Session& session, uint32_t row) {
    const Columns<const Player> players = world_.table<Player>();
    const Avatar avatar = avatar_of(world_, players[&Player::entity][row]);
    if (session.told != avatar) transport_.send(peer, Channel::control, encode(avatar));
    session.told = avatar;

    OwnState own{players[&Player::sequence][row], session.inputs.newest()};
    if (avatar.entity) own.motion = motion_of(world_.table<Body>(), avatar.entity.slot);
    session.stream.send(scene_, own, transport_.max_datagram_bytes(peer), scratch_, stream_counts_,
                        [&](ByteView datagram) { transport_.send(peer, Channel::datagram, datagram); });
}

ServerCounts Players::counts() const {
    ServerCounts counts = counts_;
    for (const auto& [peer, session] : sessions_) counts.players += session.phase == Phase::playing ? 1 : 0;
    counts.snapshots = stream_counts_.snapshots;
    counts.records = stream_counts_.records;
    counts.deferred_records = stream_counts_.deferred;
    return counts;
}

}  // namespace borough
